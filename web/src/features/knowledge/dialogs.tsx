import { Button, Group, Modal, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { request, useAction } from '@/api'
import { Form, useCommonText } from '@/ui'
import { useText } from './text'
import type { Source } from './uploads'

type Closable = { onClose(): void }

export function AddPage({ onClose }: Closable) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({ initialValues: { url: '' }, validate: { url: isNotEmpty(common('required')) } })
  const add = useAction(
    (url: string) =>
      request('post', '/knowledge/sources', { body: { url: url.includes('://') ? url : `https://${url}` } }),
    { form, refresh: ['/knowledge/sources'], onSuccess: onClose },
  )
  return (
    <Modal opened onClose={onClose} title={t('addPage')}>
      <Form form={form} onSubmit={({ url }) => add.mutate(url.trim())}>
        <TextInput
          label={t('address')}
          description={t('addressHint')}
          placeholder="https://"
          type="url"
          data-autofocus
          {...form.getInputProps('url')}
        />
        <Buttons action={common('add')} pending={add.isPending} onClose={onClose} />
      </Form>
    </Modal>
  )
}

export function Rename({ source: { id, name }, onClose }: Closable & { source: Source }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({ initialValues: { name } })
  const save = useAction(
    (body: typeof form.values) => request('patch', '/knowledge/sources/{id}', { path: { id }, body }),
    {
      form,
      refresh: ['/knowledge/sources'],
      onSuccess: onClose,
    },
  )
  return (
    <Modal opened onClose={onClose} title={t('rename')}>
      <Form form={form} onSubmit={save.mutate}>
        <TextInput
          label={common('name')}
          description={t('nameHint')}
          maxLength={240}
          data-autofocus
          {...form.getInputProps('name')}
        />
        <Buttons action={common('save')} pending={save.isPending} onClose={onClose} />
      </Form>
    </Modal>
  )
}

function Buttons({ action, pending, onClose }: Closable & { action: string; pending: boolean }) {
  const common = useCommonText()
  return (
    <Group justify="flex-end" gap="xs">
      <Button variant="default" onClick={onClose}>
        {common('cancel')}
      </Button>
      <Button type="submit" loading={pending}>
        {action}
      </Button>
    </Group>
  )
}
