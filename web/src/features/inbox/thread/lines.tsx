import { useFormat } from '@/i18n/format'
import type { Activity } from '../types'
import { reasonName } from '../words'
import { useText } from './text'
import classes from './thread.module.css'

export function DayLine({ at }: { at: string }) {
  const t = useText()
  const format = useFormat()
  const day = format.date(at)
  const recent = { [format.date(Date.now())]: t('today'), [format.date(Date.now() - 86_400_000)]: t('yesterday') }
  return <div className={classes.day}>{recent[day] ?? day}</div>
}

export function ActivityLine({ activity }: { activity: Activity }) {
  const t = useText()
  const format = useFormat()
  const { kind, by, at, assignee, snoozed_until, status_name, reason } = activity
  const what = t(kind, {
    who: by ? by.name || t(by.author) : 'Prosa',
    whom: assignee?.name ?? '',
    until: snoozed_until ? format.dateTime(snoozed_until) : '',
  })
  const why = kind === 'handed_over' && reason && reasonName(reason)
  return <div className={classes.activity}>{[what, why, status_name, format.time(at)].filter(Boolean).join(' · ')}</div>
}
