import { Button, NativeSelect, NumberInput, TextInput } from '@mantine/core'
import { isInRange, isNotEmpty, useForm } from '@mantine/form'
import { request, type Schemas, useAction } from '@/api'
import { Form, Section, useCommonText, useUnsavedGuard } from '@/ui'
import { useText } from './text'

const limits = { min: 1, max: 100 }

export function Images({ saved, providers }: { saved: Schemas['ImageSettings']; providers: Schemas['Provider'][] }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: { provider_id: '', ...saved },
    validate: { model: isNotEmpty(common('required')), daily_limit: isInRange(limits, t('limitRange', limits)) },
  })
  const save = useAction(
    (values: typeof form.values) =>
      request('put', '/image-settings', { body: { ...values, provider_id: values.provider_id || undefined } }),
    { form, refresh: ['/image-settings'], done: common('saved'), onSuccess: (_, values) => form.resetDirty(values) },
  )
  useUnsavedGuard(form.isDirty)
  const submit = (
    <Button type="submit" variant="default" loading={save.isPending}>
      {common('save')}
    </Button>
  )
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('images')} description={t('imagesLead')} footer={submit}>
        <NativeSelect
          label={t('provider')}
          data={[
            { value: '', label: t('agentsOwn') },
            ...providers.map(({ id, name }) => ({ value: id, label: name })),
          ]}
          {...form.getInputProps('provider_id')}
        />
        <TextInput
          label={t('model')}
          description={t('modelHint')}
          spellCheck={false}
          {...form.getInputProps('model')}
        />
        <NumberInput
          label={t('limit')}
          description={t('limitHint')}
          allowDecimal={false}
          allowNegative={false}
          hideControls
          styles={{ wrapper: { maxWidth: '7rem' } }}
          {...form.getInputProps('daily_limit')}
        />
      </Section>
    </Form>
  )
}
