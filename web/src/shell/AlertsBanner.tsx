import { CloseButton, Text } from '@mantine/core'
import { IconAlertTriangle } from '@tabler/icons-react'
import { request, type Schemas, useAction, useGet } from '@/api'
import { AnchorLink } from '@/ui'
import { useSession } from './session'
import classes from './shell.module.css'
import { useText } from './text'

const mendable = ['number_paused', 'sends_refused', 'account', 'provider_failing', 'server_failing'] as const
const limitsPage: string = '/settings/limits'
/** The API words these in English, and the usage page has the same figures. */
export const aboutLimits = ['budget_near', 'budget_spent', 'storage_near', 'storage_full'] as const

function pageOf({ provider_id, server_id }: Schemas['Alert']): string {
  if (provider_id) return `/settings/providers/${provider_id}`
  return server_id ? `/mcp-servers/${server_id}` : '/settings/channels'
}

/** A suspension, or else the newest open alert, above every screen. */
export function AlertsBanner() {
  const t = useText()
  const { can } = useSession()
  const alerts = useGet('/alerts', { refetchInterval: 30_000 }).data?.items ?? []
  const suspension = alerts.find(({ kind }) => kind === 'suspended')
  const [alert, ...others] = suspension ? [suspension] : alerts
  const dismiss = useAction((id: string) => request('delete', '/alerts/{id}', { path: { id } }), {
    refresh: ['/alerts'],
  })
  if (!alert) return null
  const kind = mendable.find((known) => known === alert.kind)
  const limit = aboutLimits.find((known) => known === alert.kind)
  return (
    <section aria-label={t('alerts')} aria-live="polite" className={classes.alert}>
      <IconAlertTriangle size={18} />
      <Text flex={1} miw={0}>
        <b>{t(kind ?? limit ?? (suspension ? 'suspended' : 'otherAlert'))}</b> {!limit && alert.message}{' '}
        {(kind || limit) && can('admin') && (
          <AnchorLink to={limit ? limitsPage : pageOf(alert)} c="inherit" fw={600}>
            {t(limit ? 'seeUse' : 'fix')}
          </AnchorLink>
        )}
      </Text>
      {others.length > 0 && <Text size="xs">{t('moreAlerts', { count: others.length })}</Text>}
      {can('admin') && !suspension && (
        <CloseButton c="inherit" aria-label={t('dismiss')} onClick={() => dismiss.mutate(alert.id)} />
      )}
    </section>
  )
}
