import { Button, PasswordInput, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { Navigate } from '@tanstack/react-router'
import { type Body, Problem, request, useAction, useGet } from '@/api'
import { AnchorLink, Form, useCommonText } from '@/ui'
import { AuthLayout } from './AuthLayout'
import { LinkPage } from './LinkPage'
import { checks, destination, useToken } from './shared'
import { useText } from './text'

export function SignIn() {
  const token = useToken()
  const status = useGet('/auth/status')
  if (token) return <LinkPage />
  if (status.isLoading) return null
  // People who joined by invitation can sign in before there is an operator, so setup links back here.
  const fresh = status.data?.has_operator === false && !location.search
  return fresh ? <Navigate to="/setup" replace /> : <PasswordForm />
}

function PasswordForm() {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: { email: '', password: '' },
    validate: { email: checks.email, password: checks.filled },
  })
  const signIn = useAction(
    (body: Body<'post', '/auth/sign-in'>) =>
      request('post', '/auth/sign-in', { body }).catch((error: Problem) => {
        throw error.status === 401 ? Problem.about('password', t('wrongPassword')) : error
      }),
    { form, onSuccess: () => location.assign(destination()) },
  )
  return (
    <AuthLayout title={t('welcomeBack')} lead={t('signInLead')}>
      <Form form={form} onSubmit={signIn.mutate}>
        <TextInput
          size="md"
          type="email"
          autoComplete="username"
          autoFocus
          label={common('email')}
          {...form.getInputProps('email')}
        />
        <PasswordInput
          size="md"
          autoComplete="current-password"
          label={t('password')}
          {...form.getInputProps('password')}
        />
        <Button type="submit" size="md" mt="xs" loading={signIn.isPending || signIn.isSuccess}>
          {t('signIn')}
        </Button>
      </Form>
      <AnchorLink to="/forgot" mx="auto">
        {t('forgotLink')}
      </AnchorLink>
    </AuthLayout>
  )
}
