import { Badge } from '@mantine/core'
import { type ReactNode, useSyncExternalStore } from 'react'
import { useFormat } from '@/i18n/format'
import classes from './ui.module.css'

const colors = { good: 'green', warning: 'yellow', bad: 'red', info: 'blue', accent: 'brand', neutral: 'gray' }
export type Tone = keyof typeof colors

/** A state, in a word and a colour. */
export const StatusBadge = ({ tone, children }: { tone: Tone; children: ReactNode }) => (
  <Badge color={colors[tone]} leftSection={<span className={classes.dot} />} miw="max-content">
    {children}
  </Badge>
)

const clock = new EventTarget()
let now = Date.now()
setInterval(() => {
  now = Date.now()
  clock.dispatchEvent(new Event('tick'))
}, 10_000)

function watchClock(notify: () => void) {
  clock.addEventListener('tick', notify)
  return () => clock.removeEventListener('tick', notify)
}

/** The time, from one clock that ticks every ten seconds. */
export const useNow = () => useSyncExternalStore(watchClock, () => now)

/** "5 min ago", kept current, with the full date on hover. */
export function RelativeTime({ at }: { at: string }) {
  const format = useFormat()
  return (
    <time dateTime={at} title={format.dateTime(at)} className={classes.figure}>
      {format.relative(at, useNow())}
    </time>
  )
}

/** An amount in whole units, as the API gives it: 55.9 is R$ 55,90. */
export function Money({ amount, currency }: { amount: number; currency?: string }) {
  return <span className={classes.figure}>{useFormat().money(amount, currency)}</span>
}
