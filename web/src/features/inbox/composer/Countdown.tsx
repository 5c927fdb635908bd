import { IconHourglassHigh } from '@tabler/icons-react'
import { useFormat } from '@/i18n/format'
import { useNow } from '@/ui'
import classes from './composer.module.css'
import { useText } from './text'

/** What is left of the 24-hour window. */
export function Countdown({ until }: { until: string }) {
  const t = useText()
  const format = useFormat()
  const minutes = Math.min(Math.ceil((Date.parse(until) - useNow()) / 60_000), 24 * 60)
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60]
  const time = hours ? `${hours} h${rest ? ` ${rest} min` : ''}` : `${rest} min`
  return (
    <span
      role="timer"
      className={classes.countdown}
      data-soon={minutes < 60 || undefined}
      title={t('windowHint', { when: format.dateTime(until) })}
    >
      <IconHourglassHigh size={13} />
      {t('windowLeft', { time })}
    </span>
  )
}
