import { Alert, Anchor, Button, Group, PasswordInput, Radio } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { IconAlertTriangle, IconCheck } from '@tabler/icons-react'
import { request, useAction } from '@/api'
import { confirm, Form, Section, StatusBadge, useCommonText, useUnsavedGuard } from '@/ui'
import { useText } from './text'

const engines = {
  tavily: { name: 'Tavily', keys: 'https://app.tavily.com' },
  brave: { name: 'Brave', keys: 'https://api-dashboard.search.brave.com' },
}
type Engine = keyof typeof engines

export function WebSearch({ saved }: { saved: Engine | null }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: { engine: saved ?? 'tavily', api_key: '' },
    validate: { api_key: isNotEmpty(common('required')) },
  })
  const test = useAction(() => request('post', '/web-search/test'))
  const save = useAction((body: typeof form.values) => request('put', '/web-search', { body }), {
    form,
    refresh: ['/web-search'],
    onSuccess() {
      form.setFieldValue('api_key', '')
      test.mutate()
    },
  })
  const remove = useAction(() => request('delete', '/web-search'), {
    refresh: ['/web-search'],
    done: t('removed'),
    onSuccess: test.reset,
  })
  const askToRemove = async () => {
    const question = { title: t('removeTitle'), body: t('removeBody'), action: t('remove'), danger: true }
    if (await confirm(question)) remove.mutate()
  }
  useUnsavedGuard(() => form.getValues().api_key !== '')

  const chosen = engines[form.values.engine]
  const status = (
    <StatusBadge tone={saved ? 'good' : 'neutral'}>
      {saved ? t('hasKey', { engine: engines[saved].name }) : t('noKey')}
    </StatusBadge>
  )
  const buttons = (
    <Group gap="xs" justify="flex-end">
      {saved && (
        <>
          <Button variant="subtle" color="red" loading={remove.isPending} onClick={askToRemove}>
            {t('remove')}
          </Button>
          <Button variant="default" loading={test.isPending} onClick={() => test.mutate()}>
            {t('test')}
          </Button>
        </>
      )}
      <Button type="submit" loading={save.isPending}>
        {t('saveAndTest')}
      </Button>
    </Group>
  )
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('search')} description={t('searchLead')} actions={status} footer={buttons}>
        <Radio.Group label={t('engine')} {...form.getInputProps('engine')}>
          <Group mt={6}>
            {Object.entries(engines).map(([value, { name }]) => (
              <Radio key={value} value={value} label={name} />
            ))}
          </Group>
        </Radio.Group>
        <PasswordInput
          label={t(saved ? 'newKey' : 'key')}
          description={
            <>
              {t('keyHint')}{' '}
              <Anchor href={chosen.keys} target="_blank" rel="noreferrer" inherit underline="always">
                {t('getKey', { engine: chosen.name })}
              </Anchor>
            </>
          }
          autoComplete="new-password"
          {...form.getInputProps('api_key')}
        />
        {test.data?.ok && <Alert color="green" icon={<IconCheck />} title={t('works')} />}
        {test.data?.error && (
          <Alert color="red" icon={<IconAlertTriangle />} title={t('failed')}>
            {test.data.error}
          </Alert>
        )}
      </Section>
    </Form>
  )
}
