import { Button, Checkbox, Select, SimpleGrid, Text, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { refresh, request, useAction } from '@/api'
import { checks } from '@/features/auth/shared'
import { IssuedLink } from '@/features/settings/IssuedLink'
import { ZoneSelect } from '@/features/settings/parts'
import { currentLanguage, languages } from '@/i18n'
import { enterTenant, useSession } from '@/shell/session'
import { CopyField, Dialog, FormDialog, useCommonText } from '@/ui'
import { useText } from './text'

export function CreateDialog({ onClose }: { onClose(): void }) {
  const t = useText()
  const common = useCommonText()
  const { user } = useSession()
  const form = useForm({
    initialValues: {
      name: '',
      owner_email: '',
      time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      locale: currentLanguage(),
      join: !user.memberships.length,
    },
    validate: { name: isNotEmpty(common('required')), owner_email: (email) => (email ? checks.email(email) : null) },
  })
  const create = useAction((body: typeof form.values) => request('post', '/tenants', { body }), {
    form,
    refresh: ['/overview'],
  })
  if (create.data) {
    const { id, name, invitation, api_key } = create.data
    return (
      <Dialog title={t('created', { name })} onClose={() => refresh('/me').then(onClose)}>
        {invitation && <IssuedLink issued={invitation} />}
        <CopyField label={t('firstKey')} description={t('firstKeyHint')} value={api_key} />
        {form.values.join && <Button onClick={() => enterTenant(id)}>{t('enterNamed', { name })}</Button>}
      </Dialog>
    )
  }
  return (
    <FormDialog title={t('create')} form={form} action={create} submit={t('submit')} onClose={onClose}>
      <TextInput label={common('name')} maxLength={200} {...form.getInputProps('name')} />
      <TextInput
        type="email"
        label={t('ownerEmail')}
        description={t('ownerHint')}
        {...form.getInputProps('owner_email')}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs">
        <ZoneSelect label={t('zone')} {...form.getInputProps('time_zone')} />
        <Select
          label={t('language')}
          data={Object.entries(languages).map(([value, label]) => ({ value, label }))}
          {...form.getInputProps('locale')}
        />
      </SimpleGrid>
      <Checkbox label={t('join')} {...form.getInputProps('join', { type: 'checkbox' })} />
    </FormDialog>
  )
}

type Props = { tenant: { id: string; name: string }; onClose(): void }

export function RenameDialog({ tenant: { id, name }, onClose }: Props) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({ initialValues: { name }, validate: { name: isNotEmpty(common('required')) } })
  const rename = useAction((body: typeof form.values) => request('patch', '/tenants/{id}', { path: { id }, body }), {
    form,
    refresh: ['/overview', '/me', '/tenant'],
    onSuccess: onClose,
  })
  return (
    <FormDialog title={t('rename')} form={form} action={rename} submit={common('save')} onClose={onClose}>
      <TextInput label={common('name')} maxLength={200} {...form.getInputProps('name')} />
    </FormDialog>
  )
}

export function DeleteDialog({ tenant: { id, name }, onClose }: Props) {
  const t = useText()
  const current = useSession().tenant?.tenant_id === id
  const form = useForm({
    initialValues: { name: '' },
    validate: { name: (typed) => (typed.trim() === name.trim() ? null : t('wrongName')) },
  })
  const remove = useAction((_: typeof form.values) => request('delete', '/tenants/{id}', { path: { id } }), {
    refresh: ['/overview', '/me'],
    done: t('deleted'),
    onSuccess: () => (current ? location.reload() : onClose()),
  })
  return (
    <FormDialog
      title={t('deleteTitle', { name })}
      form={form}
      action={remove}
      submit={t('deleteAction')}
      danger
      onClose={onClose}
    >
      <Text c="dimmed">{t('deleteBody')}</Text>
      <TextInput label={t('typeName')} autoComplete="off" {...form.getInputProps('name')} />
    </FormDialog>
  )
}
