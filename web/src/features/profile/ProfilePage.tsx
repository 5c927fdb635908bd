import { Button, PasswordInput, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { request, useAction } from '@/api'
import { useSession } from '@/shell/session'
import { Form, Page, PageHeader, Section, useCommonText, useUnsavedGuard } from '@/ui'
import { useText } from './text'

export function ProfilePage() {
  const t = useText()
  return (
    <Page width="narrow">
      <PageHeader title={t('title')} description={t('lead')} />
      <Identity />
      <Password />
    </Page>
  )
}

function Identity() {
  const t = useText()
  const common = useCommonText()
  const { user } = useSession()
  const form = useForm({ initialValues: { name: user.name }, validate: { name: isNotEmpty(common('required')) } })
  const save = useAction((body: typeof form.values) => request('patch', '/me', { body }), {
    form,
    refresh: ['/me'],
    done: common('saved'),
    onSuccess: (_, saved) => form.resetDirty(saved),
  })
  useUnsavedGuard(form.isDirty)
  const submit = (
    <Button type="submit" loading={save.isPending}>
      {common('save')}
    </Button>
  )
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('identity')} description={t('identityLead')} footer={submit}>
        <TextInput label={common('name')} autoComplete="name" {...form.getInputProps('name')} />
        <TextInput label={common('email')} variant="filled" readOnly value={user.email} />
      </Section>
    </Form>
  )
}

function Password() {
  const t = useText()
  const { user } = useSession()
  const form = useForm({ initialValues: { current_password: '', password: '' } })
  const change = useAction((body: typeof form.values) => request('post', '/me/password', { body }), {
    form,
    refresh: ['/me'],
    done: t('changed'),
    onSuccess: form.reset,
  })
  const submit = (
    <Button type="submit" variant="default" loading={change.isPending}>
      {t('change')}
    </Button>
  )
  return (
    <Form form={form} onSubmit={change.mutate}>
      <Section title={t('password')} description={t('passwordLead')} footer={submit}>
        {user.has_password && (
          <PasswordInput
            label={t('current')}
            autoComplete="current-password"
            {...form.getInputProps('current_password')}
          />
        )}
        <PasswordInput
          label={t('next')}
          description={t('rule')}
          autoComplete="new-password"
          {...form.getInputProps('password')}
        />
      </Section>
    </Form>
  )
}
