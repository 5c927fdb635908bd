import { Button, PasswordInput, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useQuery } from '@tanstack/react-query'
import { type Reply, request, useAction } from '@/api'
import { currentLanguage } from '@/i18n'
import { enterTenant } from '@/shell/session'
import { ButtonLink, Form, Loaded, useCommonText } from '@/ui'
import { AuthLayout } from './AuthLayout'
import { checks, useToken } from './shared'
import { useText } from './text'

type Offer = Reply<'post', '/auth/inspect'>

/** Redeems a one-time link of any kind. It takes a click, so that a mail scanner's visit spends nothing. */
export function LinkPage() {
  const t = useText()
  const token = useToken()
  const offer = useQuery({
    queryKey: ['/auth/inspect', token],
    queryFn: () => request('post', '/auth/inspect', { body: { token } }),
    staleTime: Number.POSITIVE_INFINITY,
  })
  if (offer.data) return <Redeem key={token} token={token} offer={offer.data} />
  if (offer.error?.status === 404 || offer.error?.status === 422) {
    return (
      <AuthLayout title={t('spent')} lead={t('spentLead')}>
        <ButtonLink to="/sign-in" size="md" variant="default">
          {t('backToSignIn')}
        </ButtonLink>
      </AuthLayout>
    )
  }
  return (
    <AuthLayout title={t('opening')}>
      <Loaded query={offer}>{() => null}</Loaded>
    </AuthLayout>
  )
}

function useWording({ kind, tenant_name: tenant = 'Prosa', role = 'attendant' }: Offer) {
  const t = useText()
  const common = useCommonText()
  return {
    invite: { title: t('invite', { tenant }), lead: t('inviteLead', { role: common(role) }), action: t('accept') },
    reset: { title: t('reset'), lead: t('resetLead'), action: t('saveAndEnter') },
    setup: { title: t('setup'), lead: t('setupLead'), action: t('saveAndEnter') },
    'sign-in': { title: t('welcomeBack'), lead: t('oneTimeLead'), action: t('signIn') },
  }[kind]
}

function Redeem({ token, offer }: { token: string; offer: Offer }) {
  const t = useText()
  const common = useCommonText()
  const { title, lead, action } = useWording(offer)
  const form = useForm({
    initialValues: { name: '', current_password: '', password: '' },
    validate: {
      name: offer.needs_name ? checks.filled : undefined,
      current_password: offer.needs_current_password ? checks.filled : undefined,
      password: offer.needs_password ? checks.newPassword : undefined,
    },
  })
  const redeem = useAction(
    (values: typeof form.values) =>
      request('post', '/auth/redeem', { body: { ...values, token, locale: currentLanguage() } }),
    {
      form,
      onSuccess({ memberships }) {
        const joined = memberships.find(({ tenant_name }) => tenant_name === offer.tenant_name)
        if (joined) enterTenant(joined.tenant_id)
        else location.replace('/')
      },
    },
  )
  return (
    <AuthLayout title={title} lead={lead}>
      <Form form={form} onSubmit={redeem.mutate}>
        <TextInput
          size="md"
          variant="filled"
          readOnly
          autoComplete="username"
          label={common('email')}
          value={offer.email}
        />
        {offer.needs_name && (
          <TextInput size="md" autoFocus autoComplete="name" label={t('yourName')} {...form.getInputProps('name')} />
        )}
        {offer.needs_current_password && (
          <PasswordInput
            size="md"
            autoComplete="current-password"
            label={t('currentPassword')}
            {...form.getInputProps('current_password')}
          />
        )}
        {offer.needs_password && (
          <PasswordInput
            size="md"
            autoComplete="new-password"
            label={t(offer.needs_name ? 'password' : 'newPassword')}
            description={t('passwordRule')}
            {...form.getInputProps('password')}
          />
        )}
        <Button type="submit" size="md" mt="xs" loading={redeem.isPending || redeem.isSuccess}>
          {action}
        </Button>
      </Form>
    </AuthLayout>
  )
}
