import { useGet } from '@/api'
import { StatusBadge } from '@/ui'
import { useText } from './text'

export const useAlerts = (id: string) => useGet('/alerts').data?.items.filter(({ channel_id }) => channel_id === id)

export function Standing({ id }: { id: string }) {
  const t = useText()
  const alerts = useAlerts(id)
  if (!alerts) return null
  return <StatusBadge tone={alerts.length ? 'bad' : 'good'}>{t(alerts.length ? 'troubled' : 'connected')}</StatusBadge>
}
