import { Button, Divider, PasswordInput, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useNavigate } from '@tanstack/react-router'
import { Problem, request, useAction } from '@/api'
import { AnchorLink, CopyField, Form, useCommonText } from '@/ui'
import { AuthLayout } from './AuthLayout'
import { LinkPage } from './LinkPage'
import { checks, useToken } from './shared'
import { useText } from './text'

export const Setup = () => (useToken() ? <LinkPage /> : <TokenForm />)

/** Trades the installation's token for a setup link, and opens it. */
function TokenForm() {
  const t = useText()
  const common = useCommonText()
  const navigate = useNavigate()
  const form = useForm({
    initialValues: { email: '', token: '' },
    validate: { email: checks.email, token: checks.filled },
  })
  const issue = useAction(
    ({ email, token }: typeof form.values) =>
      request('post', '/operators', { body: { email }, bearer: token.trim() }).catch((error: Problem) => {
        throw [401, 403].includes(error.status) ? Problem.about('token', t('wrongToken')) : error
      }),
    { form, onSuccess: ({ url = '' }) => navigate({ to: '/setup', hash: url.split('#')[1] }) },
  )
  return (
    <AuthLayout title={t('setup')} lead={t('setupLead')}>
      <Form form={form} onSubmit={issue.mutate}>
        <TextInput size="md" type="email" autoFocus label={common('email')} {...form.getInputProps('email')} />
        <PasswordInput
          size="md"
          autoComplete="one-time-code"
          label={t('operatorToken')}
          description={t('operatorTokenHint')}
          {...form.getInputProps('token')}
        />
        <Button type="submit" size="md" loading={issue.isPending}>
          {t('continue')}
        </Button>
      </Form>
      <Divider my="xs" />
      <CopyField label={t('setupCommand')} value={`prosa operator ${form.values.email || 'ana@example.com'}`} />
      <AnchorLink to="/sign-in" search={{ next: '/' }} mr="auto">
        {t('haveAccount')}
      </AnchorLink>
    </AuthLayout>
  )
}
