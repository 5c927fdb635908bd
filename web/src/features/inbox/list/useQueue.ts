import { useQuery } from '@tanstack/react-query'
import { useEffect, useRef } from 'react'
import { queryClient, request } from '@/api'
import { currentPulse, usePulse } from '../live/pulse'
import type { Summary } from '../types'
import type { Filter, Queue } from '../view'

/** `cursor`, on the last row of a page, reads on from there. */
export type Row = { conversation: Summary; pulse: number; cursor?: string }
type Rows = { rows: Row[]; more: boolean; pulse: number }

const none: Rows = { rows: [], more: true, pulse: 0 }

/** A number that grows down the queue. */
function placeIn(queue: Queue, { waiting_since, snoozed_until, last_message_at = '' }: Summary) {
  if (queue === 'waiting') return Date.parse(waiting_since ?? '')
  return queue === 'snoozed' ? Date.parse(snoozed_until ?? '') : -Date.parse(last_message_at)
}

/** Reads the page that holds a row, and puts it in place of what was known of that stretch. */
async function readAt(index: number, known: Rows, queue: Queue, filter: Filter, signal: AbortSignal): Promise<Rows> {
  const start = known.rows.slice(0, index).findLastIndex((row) => row.cursor) + 1
  const pulse = currentPulse()
  const query = { ...filter, queue, cursor: known.rows[start - 1]?.cursor }
  const { items, next_cursor } = await request('get', '/conversations', { query, signal })
  const last = items.at(-1)
  const page = items.map((conversation) => ({
    conversation,
    pulse,
    cursor: (conversation === last && next_cursor) || undefined,
  }))
  const read = new Set(items.map(({ id }) => id))
  const elsewhere = ({ conversation }: Row) => !read.has(conversation.id)
  const beyond = ({ conversation }: Row) => next_cursor && last && placeIn(queue, conversation) >= placeIn(queue, last)
  const rest = known.rows.slice(start).filter(elsewhere).filter(beyond)
  return {
    rows: [...known.rows.slice(0, start).filter(elsewhere), ...page, ...rest],
    more: rest.length ? known.more : !!next_cursor,
    pulse,
  }
}

/**
 * A live queue, of which rows `first` to `last` are in view. Only those are read again when it
 * changes, and others as they come into view, so the cost does not grow with the scrolling.
 */
export function useQueue(queue: Queue, filter: Filter, first: number, last: number) {
  const pulse = usePulse()
  const wanted = useRef(0)
  const queryKey = ['queue', queue, filter]
  const { data, error, isFetching, refetch } = useQuery({
    queryKey,
    queryFn: ({ signal }) => readAt(wanted.current, queryClient.getQueryData(queryKey) ?? none, queue, filter, signal),
    staleTime: Number.POSITIVE_INFINITY,
    refetchInterval: ({ state }) => state.status === 'error' && 5000,
  })
  useEffect(() => {
    if (!data || isFetching || error) return
    const { rows, more } = data
    const stale = rows.slice(first, last + 1).findIndex((row) => row.pulse < pulse)
    if (stale >= 0) wanted.current = first + stale
    else if (last >= rows.length - 1 && (more || data.pulse < pulse)) wanted.current = rows.length
    else return
    refetch()
  }, [data, error, isFetching, refetch, pulse, first, last])
  return { data, error, refetch }
}
