import { CloseButton, Text } from '@mantine/core'
import { IconAlertTriangle } from '@tabler/icons-react'
import { request, useAction, useGet } from '@/api'
import { AnchorLink } from '@/ui'
import { useSession } from './session'
import classes from './shell.module.css'
import { useText } from './text'

const numbersPage: string = '/settings/channels'
const aboutNumbers = ['number_paused', 'sends_refused', 'account'] as const

/** The newest open alert, above every screen. */
export function AlertsBanner() {
  const t = useText()
  const { can } = useSession()
  const [alert, ...others] = useGet('/alerts', { refetchInterval: 30_000 }).data?.items ?? []
  const dismiss = useAction((id: string) => request('delete', '/alerts/{id}', { path: { id } }), {
    refresh: ['/alerts'],
  })
  if (!alert) return null
  const kind = aboutNumbers.find((known) => known === alert.kind)
  return (
    <section aria-label={t('alerts')} aria-live="polite" className={classes.alert}>
      <IconAlertTriangle size={18} />
      <Text flex={1} miw={0}>
        <b>{t(kind ?? 'otherAlert')}</b> {alert.message}{' '}
        {kind && can('admin') && (
          <AnchorLink to={numbersPage} c="inherit" fw={600}>
            {t('fix')}
          </AnchorLink>
        )}
      </Text>
      {others.length > 0 && <Text size="xs">{t('moreAlerts', { count: others.length })}</Text>}
      {can('admin') && <CloseButton c="inherit" aria-label={t('dismiss')} onClick={() => dismiss.mutate(alert.id)} />}
    </section>
  )
}
