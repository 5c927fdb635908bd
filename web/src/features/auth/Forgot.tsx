import { Alert, Button, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconMailCheck } from '@tabler/icons-react'
import { request, useAction, useGet } from '@/api'
import { AnchorLink, Form, useCommonText } from '@/ui'
import { AuthLayout } from './AuthLayout'
import { checks } from './shared'
import { useText } from './text'

export function Forgot() {
  const t = useText()
  const common = useCommonText()
  const status = useGet('/auth/status')
  const form = useForm({ initialValues: { email: '' }, validate: { email: checks.email } })
  const send = useAction((body: typeof form.values) => request('post', '/auth/forgot', { body }), { form })
  if (status.isLoading) return null
  const mails = status.data?.sends_mail !== false
  return (
    <AuthLayout title={t('forgot')} lead={t(mails ? 'forgotLead' : 'noMail')}>
      {send.isSuccess && (
        <Alert color="green" icon={<IconMailCheck />}>
          {t('sent', { email: send.variables.email })}
        </Alert>
      )}
      {mails && !send.isSuccess && (
        <Form form={form} onSubmit={send.mutate}>
          <TextInput size="md" type="email" autoFocus label={common('email')} {...form.getInputProps('email')} />
          <Button type="submit" size="md" loading={send.isPending}>
            {t('sendLink')}
          </Button>
        </Form>
      )}
      <AnchorLink to="/sign-in" mr="auto">
        {t('backToSignIn')}
      </AnchorLink>
    </AuthLayout>
  )
}
