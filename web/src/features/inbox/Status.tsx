import { useFormat } from '@/i18n/format'
import { useSession } from '@/shell/session'
import { StatusBadge } from '@/ui'
import { useText } from './text'
import type { Summary } from './types'

const tones = { bot: 'accent', waiting: 'warning', human: 'info', resolved: 'good' } as const

/** Who has a conversation. */
export function Status({ conversation: { status, status_name, assignee, snoozed_until } }: { conversation: Summary }) {
  const t = useText()
  const format = useFormat()
  const { user } = useSession()
  if (snoozed_until) {
    return <StatusBadge tone="neutral">{t('snoozedUntil', { when: format.dateTime(snoozed_until) })}</StatusBadge>
  }
  const holder = assignee && (assignee.id === user.id ? t('withYou') : t('with', { name: assignee.name }))
  return (
    <StatusBadge tone={tones[status]}>{[status_name, holder].filter(Boolean).join(' · ') || t(status)}</StatusBadge>
  )
}
