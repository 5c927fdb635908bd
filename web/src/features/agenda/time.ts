// The calendar is drawn on the business's clock, wherever the browser is. A "wall" time is
// what that clock shows, as in 2027-03-11T14:30, and a "date" is its first ten characters.
import type { Schemas } from '@/api'

const clocks = new Map<string, Intl.DateTimeFormat>()

export function wallOf(at: string | number, timeZone: string) {
  const clock =
    clocks.get(timeZone) ?? new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' })
  clocks.set(timeZone, clock)
  return clock.format(new Date(at)).replace(' ', 'T')
}

export function instantOf(wall: string, zone: string) {
  const wanted = Date.parse(`${wall}Z`)
  const closer = (guess: number) => guess + wanted - Date.parse(`${wallOf(guess, zone)}Z`)
  // The first guess may be on the other side of a change of the clocks.
  return new Date(closer(closer(wanted))).toISOString()
}

export const addDays = (date: string, days: number) =>
  new Date(Date.parse(date) + days * 864e5).toISOString().slice(0, 10)

const weekdays = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const

/** 0 is Monday. */
export const weekdayOf = (date: string) => (new Date(date).getUTCDay() + 6) % 7

export const nameDate = (date: string, language: string, options: Intl.DateTimeFormatOptions) =>
  new Date(date).toLocaleDateString(language, { ...options, timeZone: 'UTC' })

const minutesOf = (clock: string) => Date.parse(`1970-01-01T${clock.padStart(5, '0')}Z`) / 60_000

export const clockOf = (minutes: number) => new Date(minutes * 60_000).toISOString().slice(11, 16)

/** Minutes from a date's midnight. */
export type Span = { from: number; to: number }

const withinDay = ({ from, to }: Span): Span[] => {
  const span = { from: Math.max(from, 0), to: Math.min(to, 1440) }
  return span.from < span.to ? [span] : []
}

/** The part of a booking or of time off that falls on a date: one span, or none. */
export function spansOn(date: string, { starts_at, ends_at }: { starts_at: string; ends_at: string }, zone: string) {
  const since = (at: string) => (Date.parse(`${wallOf(at, zone)}Z`) - Date.parse(date)) / 60_000
  // When the clocks go back, a booking can end at the time at which it began.
  return withinDay({ from: since(starts_at), to: Math.max(since(ends_at), since(starts_at) + 5) })
}

/** When hours are open on a date. Yesterday's range may run into it. */
export function openOn(date: string, { weekly, holidays }: Schemas['Hours']) {
  const ranges = weekly?.length ? weekly : [{ days: [...weekdays], from: '00:00', to: '24:00' }]
  return [-1, 0].flatMap((shift) => {
    const day = addDays(date, shift)
    if (holidays?.some((holiday) => day.endsWith(holiday))) return []
    return ranges
      .filter(({ days }) => days.some((name) => name === weekdays[weekdayOf(day)]))
      .flatMap((range) => {
        const [from, to] = [minutesOf(range.from), minutesOf(range.to)]
        return withinDay({ from: from + shift * 1440, to: to + (to > from ? shift : shift + 1) * 1440 })
      })
  })
}

export const intersect = (some: Span[], others: Span[]) =>
  some.flatMap((a) => others.flatMap((b) => withinDay({ from: Math.max(a.from, b.from), to: Math.min(a.to, b.to) })))

/** Puts overlapping spans side by side: each gets a `lane`, out of the `lanes` of its cluster. */
export function inLanes<Item extends Span>(items: Item[]) {
  const clusters: { ends: number[]; placed: (Item & { lane: number })[] }[] = []
  for (const item of [...items].sort((a, b) => a.from - b.from)) {
    let cluster = clusters.at(-1)
    if (!cluster?.ends.some((end) => end > item.from)) {
      cluster = { ends: [], placed: [] }
      clusters.push(cluster)
    }
    const lane = [...cluster.ends, 0].findIndex((end) => end <= item.from)
    cluster.ends[lane] = item.to
    cluster.placed.push({ ...item, lane })
  }
  return clusters.flatMap(({ ends, placed }) => placed.map((item) => ({ ...item, lanes: ends.length })))
}

/** A line for each range, as in "Mon, Tue 09:00–18:00". */
export function describeHours({ weekly = [] }: Schemas['Hours'], language: string) {
  const aMonday = '2024-01-01'
  return weekly.map(({ days, from, to }) => {
    const names = weekdays.flatMap((day, index) =>
      days.includes(day) ? nameDate(addDays(aMonday, index), language, { weekday: 'short' }) : [],
    )
    return `${names.join(', ')} ${from}–${to}`
  })
}
