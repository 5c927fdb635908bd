import type { Activity, Message } from '../types'

/** A line of the thread. `day` is set on the first of each day. */
export type Entry = { key: string; seq: number; at: string; day?: boolean } & (
  | { message: Message; follows?: boolean; resent?: boolean; activity?: never }
  | { activity: Activity; message?: never }
)

export const abandoned = ({ state }: Message) => state === 'failed' || state === 'cancelled' || state === 'draft'

const rank = ({ message }: Entry) => (message ? (message.part ?? 0) : Number.MAX_SAFE_INTEGER)
const voice = (message?: Message) =>
  message && `${message.author} ${message.sender} ${message.turn_id} ${message.state === 'note'}`

/** Puts messages and activities in reading order. Of two that are the same, the later given wins. */
export function entriesOf(messages: Message[], activities: Activity[]) {
  const all: Entry[] = [
    ...messages.map((message) => ({ key: message.id, seq: message.seq, at: message.created_at, message })),
    ...activities.map((activity) => ({
      key: `${activity.kind} ${Date.parse(activity.at)}`,
      seq: activity.after_seq,
      at: activity.at,
      activity,
    })),
  ]
  const entries = [...new Map(all.map((entry) => [entry.key, entry])).values()].sort(
    (a, b) => a.seq - b.seq || rank(a) - rank(b) || Date.parse(a.at) - Date.parse(b.at),
  )
  const unsent = new Map<string, { resent?: boolean }>()
  let lastDay = ''
  for (const [index, entry] of entries.entries()) {
    const day = new Date(entry.at).toDateString()
    entry.day = day !== lastDay
    lastDay = day
    if (!entry.message) continue
    entry.follows = !entry.day && voice(entries[index - 1]?.message) === voice(entry.message)
    if (!entry.message.element || !(unsent.size || abandoned(entry.message))) continue
    // The API does not link a copy to its original, but their elements are equal.
    const element = JSON.stringify(entry.message.element)
    const original = unsent.get(element)
    if (original) original.resent = true
    if (abandoned(entry.message)) unsent.set(element, entry)
  }
  return entries
}
