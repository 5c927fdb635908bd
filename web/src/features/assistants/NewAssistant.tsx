import { Alert, Checkbox, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { request, useAction } from '@/api'
import { Choices, Dialog, FormDialog, SecretOnce, useCommonText } from '@/ui'
import { Connect } from './Connect'
import { useText } from './text'

const reaches = ['read', 'inbox', 'full'] as const
type Reach = (typeof reaches)[number]

export function NewAssistant({ onClose }: { onClose(): void }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: { name: '', reach: 'inbox' as Reach, autonomous: false },
    validate: { name: isNotEmpty(common('required')) },
  })
  const create = useAction(
    ({ name, reach, autonomous }: typeof form.values) =>
      request('post', '/api-keys', {
        body: {
          name,
          assistant: true,
          autonomous: autonomous && reach !== 'read',
          scopes: reach === 'inbox' ? ['read', 'inbox'] : [reach],
        },
      }),
    { form, refresh: ['/api-keys'] },
  )
  if (create.data) {
    return (
      <Dialog title={t('created')} size="lg" onClose={onClose}>
        <SecretOnce label={t('key')} value={create.data.api_key} />
        <Connect apiKey={create.data.api_key} />
      </Dialog>
    )
  }
  const acts = form.values.reach !== 'read'
  return (
    <FormDialog title={t('create')} form={form} action={create} submit={t('submit')} onClose={onClose}>
      <TextInput
        label={common('name')}
        description={t('nameHint')}
        placeholder={t('nameExample')}
        maxLength={200}
        {...form.getInputProps('name')}
      />
      <Choices
        label={t('reach')}
        cols={1}
        options={reaches.map((value) => ({ value, label: t(value), description: t(`${value}Hint`) }))}
        {...form.getInputProps('reach')}
      />
      {acts && <Checkbox label={t('autonomy')} {...form.getInputProps('autonomous', { type: 'checkbox' })} />}
      {acts && form.values.autonomous && <Alert color="yellow">{t('autonomyWarning')}</Alert>}
    </FormDialog>
  )
}
