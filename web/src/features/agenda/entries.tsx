import type { CSSProperties } from 'react'
import classes from './agenda.module.css'
import type { Draft } from './BookingDialog'
import type { Booking, Business, TimeOff } from './business'
import { useText } from './text'
import { wallOf } from './time'

/** What the grid and the list both draw. */
export type Shown = {
  business: Business
  dates: string[]
  now: string
  bookings: Booking[]
  timeOff: TimeOff[]
  onOpen(draft: Draft): void
  onUnblock(off: TimeOff): void
}

type Entry = { business: Business; style?: CSSProperties; onClick(): void }

const joined = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ')

export function BookingEntry({ booking, business, ...button }: Entry & { booking: Booking }) {
  const t = useText()
  const [start, end] = [booking.starts_at, booking.ends_at].map((at) => wallOf(at, business.zone).slice(11))
  const customer = booking.customer_name || booking.phone || t('customer')
  const about = joined(booking.simulated && t('simulated'), booking.service_name, booking.staff_name)
  return (
    <button
      type="button"
      className={classes.entry}
      data-kind={booking.simulated ? 'simulated' : 'booking'}
      title={joined(`${start}–${end}`, customer, about)}
      {...button}
    >
      <span>
        <time>{start}</time> <b>{customer}</b>
      </span>
      <span>{about}</span>
    </button>
  )
}

export function TimeOffEntry({ off, business, times, ...button }: Entry & { off: TimeOff; times?: string }) {
  const t = useText()
  return (
    <button type="button" className={classes.entry} data-kind="off" {...button}>
      <span>
        {times} <b>{t('blocked')}</b>
      </span>
      <span>{joined(off.reason, business.staff.find(({ id }) => id === off.staff_id)?.name)}</span>
    </button>
  )
}
