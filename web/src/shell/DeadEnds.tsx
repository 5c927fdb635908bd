import { Center } from '@mantine/core'
import { IconBuildingStore, IconLock, IconMapQuestion } from '@tabler/icons-react'
import type { ErrorComponentProps } from '@tanstack/react-router'
import type { ComponentProps } from 'react'
import { ButtonLink } from '@/ui/links'
import { useTitle } from '@/ui/Page'
import { EmptyState, ErrorState } from '@/ui/states'
import { useSession } from './session'
import { useText } from './text'

function DeadEnd({ to = '/', label, ...state }: ComponentProps<typeof EmptyState> & { to?: string; label?: string }) {
  useTitle(state.title)
  return (
    <Center mih="85%">
      <EmptyState {...state} action={label && <ButtonLink to={to}>{label}</ButtonLink>} />
    </Center>
  )
}

export function NotFound() {
  const t = useText()
  return (
    <DeadEnd icon={IconMapQuestion} title={t('notFound')} label={t('home')}>
      {t('notFoundBody')}
    </DeadEnd>
  )
}

export function Forbidden() {
  const t = useText()
  return (
    <DeadEnd icon={IconLock} title={t('forbidden')} label={t('home')}>
      {t('forbiddenBody')}
    </DeadEnd>
  )
}

export function NoTenant() {
  const t = useText()
  const { operator, email } = useSession().user
  return (
    <DeadEnd icon={IconBuildingStore} title={t('noTenant')} to="/operator" label={operator ? t('manageTenants') : ''}>
      {operator ? t('noTenantOperator') : t('noTenantBody', { email })}
    </DeadEnd>
  )
}

/** Reloading also mends a tab that asks for the files of a version since replaced. */
export const Crashed = ({ error }: ErrorComponentProps) => (
  <Center mih="85%">
    <ErrorState error={error} onRetry={() => location.reload()} />
  </Center>
)
