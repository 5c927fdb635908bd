import { Card } from '@mantine/core'
import type { CSSProperties, MouseEvent } from 'react'
import { useLanguage } from '@/i18n'
import classes from './agenda.module.css'
import type { Staff } from './business'
import { BookingEntry, type Shown, TimeOffEntry } from './entries'
import { useText } from './text'
import { clockOf, inLanes, intersect, nameDate, openOn, type Span, spansOn } from './time'

const pixelsPerMinute = 1.1

/** A column for each day of a week, or for each member of staff on one day. */
export function Grid({
  business,
  dates,
  now,
  bookings,
  timeOff,
  member,
  onOpen,
  onUnblock,
}: Shown & { member?: Staff }) {
  const t = useText()
  const language = useLanguage()
  const { zone, hours, staff } = business
  const byStaff = dates.length === 1 && !member && staff.length > 0
  const columns = dates.flatMap((date) =>
    (byStaff ? staff : [member]).map((who, index) => {
      // Those of someone who has left the staff go in the first column.
      const here = (id?: string) =>
        !byStaff || id === who?.id || (index === 0 && !staff.some((other) => other.id === id))
      const own = who ? [who] : staff
      const open = openOn(date, hours)
      return {
        date,
        who,
        open: own.length ? own.flatMap((one) => intersect(open, openOn(date, one.hours))) : open,
        off: timeOff
          .filter(({ staff_id }) => !staff_id || here(staff_id))
          .flatMap((off) => spansOn(date, off, zone).map((span) => ({ ...span, off }))),
        booked: bookings
          .filter(({ staff_id }) => here(staff_id))
          .flatMap((booking) => spansOn(date, booking, zone).map((span) => ({ ...span, booking }))),
      }
    }),
  )
  const used = columns.flatMap(({ open, booked }) => [...open, ...booked])
  const top = Math.floor(Math.min(9 * 60, ...used.map(({ from }) => from)) / 60) * 60
  const bottom = Math.ceil(Math.max(18 * 60, ...used.map(({ to }) => to)) / 60) * 60
  const place = ({ from, to, lane = 0, lanes = 1 }: Span & { lane?: number; lanes?: number }): CSSProperties => ({
    top: (from - top) * pixelsPerMinute,
    height: (to - from) * pixelsPerMinute,
    left: `${(100 * lane) / lanes}%`,
    width: `${100 / lanes}%`,
  })
  const minute = Number(now.slice(11, 13)) * 60 + Number(now.slice(14))
  const pick = (date: string, who?: Staff) => (event: MouseEvent) => {
    if ((event.target as Element).closest('button')) return
    const at = top + (event.clientY - event.currentTarget.getBoundingClientRect().top) / pixelsPerMinute
    onOpen({ date, time: clockOf(Math.floor(at / 30) * 30), staff_id: who?.id })
  }
  const sizes = { '--columns': columns.length, '--hour': `${60 * pixelsPerMinute}px` } as CSSProperties
  return (
    <Card
      component="section"
      padding={0}
      aria-label={t('calendar')}
      className={classes.grid}
      style={sizes}
      tabIndex={0}
    >
      <div className={classes.hours} aria-hidden>
        <div className={classes.head} />
        {Array.from({ length: (bottom - top) / 60 }, (_, hour) => (
          <span key={hour}>{clockOf(top + hour * 60)}</span>
        ))}
      </div>
      {columns.map(({ date, who, open, off, booked }) => {
        const today = now.startsWith(date)
        const blocks = off.flatMap((block) =>
          intersect([block], [{ from: top, to: bottom }]).map((span) => ({ ...block, ...span })),
        )
        return (
          <div key={date + who?.id} className={classes.column}>
            <h3 className={classes.head} data-today={(today && !byStaff) || undefined}>
              {byStaff ? who?.name : nameDate(date, language, { weekday: 'short' })}
              {!byStaff && <b>{Number(date.slice(8))}</b>}
            </h3>
            {/* biome-ignore lint/a11y: a shortcut for the mouse; the keyboard has the New booking button */}
            <div className={classes.day} style={{ height: (bottom - top) * pixelsPerMinute }} onClick={pick(date, who)}>
              {open.map((span, index) => (
                <div key={index} className={classes.open} style={place(span)} />
              ))}
              {inLanes([...blocks, ...booked]).map((item) =>
                'off' in item ? (
                  <TimeOffEntry
                    key={item.off.id}
                    off={item.off}
                    business={business}
                    style={place(item)}
                    onClick={() => onUnblock(item.off)}
                  />
                ) : (
                  <BookingEntry
                    key={item.booking.id}
                    booking={item.booking}
                    business={business}
                    style={place(item)}
                    onClick={() => onOpen({ date, booking: item.booking })}
                  />
                ),
              )}
              {today && minute >= top && minute < bottom && (
                <div className={classes.now} style={{ top: (minute - top) * pixelsPerMinute }} />
              )}
            </div>
          </div>
        )
      })}
    </Card>
  )
}
