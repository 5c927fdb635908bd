import { useInfiniteQuery } from '@tanstack/react-query'
import { useMemo, useState } from 'react'
import { request, useLive } from '@/api'
import type { Activity, Message } from '../types'
import { entriesOf } from './entries'

/** Remembers the message at the top of a thread. With none, it opens at its end. */
export function keepPlace(placeKey: string, seq?: number) {
  if (seq) sessionStorage.setItem(placeKey, `${seq}`)
  else sessionStorage.removeItem(placeKey)
}

type News = { messages: Record<string, Message>; activities: Activity[] }
const noNews: News = { messages: {}, activities: [] }

/**
 * A stretch of a conversation that slides as it is scrolled, opened at the message `found` if given.
 * Live events are laid over the pages, so none causes a read or is lost to one under way.
 */
export function useThread(id: string, found?: number) {
  const placeKey = `prosa.inbox.place.${id}.${found ?? 0}`
  const [start, setStart] = useState(() => ({
    found,
    seq: Number(sessionStorage.getItem(placeKey)) || found,
    opening: 0,
  }))
  if (found !== start.found) setStart(found ? { found, seq: found, opening: start.opening + 1 } : { ...start, found })

  const pages = useInfiniteQuery({
    queryKey: ['thread', id, start.seq],
    queryFn: ({ pageParam: cursor, signal }) =>
      request('get', '/conversations/{id}/messages', {
        path: { id },
        query: { limit: 100, cursor, around: cursor ? undefined : start.seq },
        signal,
      }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    getPreviousPageParam: (page) => page.previous_cursor,
    maxPages: 6,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  })

  const [news, setNews] = useState(noNews)
  const hear = ({ conversation_id, message }: { conversation_id: string; message: Message }) =>
    conversation_id === id && setNews((old) => ({ ...old, messages: { ...old.messages, [message.id]: message } }))
  useLive('message.created', hear)
  useLive('message.updated', hear)
  useLive('note.created', hear)
  useLive('conversation.updated', ({ conversation_id, activity }) => {
    if (conversation_id === id && activity) setNews((old) => ({ ...old, activities: [...old.activities, activity] }))
  })
  useLive('reset', () => setNews(noNews))

  const { data, hasNextPage: hasOlder, hasPreviousPage: hasNewer } = pages
  const entries = useMemo(() => {
    if (!data) return []
    const read = data.pages.flatMap((page) => page.items)
    const inStretch = (seq: number) =>
      (!hasOlder || seq >= (read.at(-1)?.seq ?? 0)) && (!hasNewer || seq <= (read[0]?.seq ?? 0))
    return entriesOf(
      [...read, ...Object.values(news.messages).filter(({ seq }) => inStretch(seq))],
      [...data.pages.flatMap((page) => page.activities), ...news.activities.filter((one) => inStretch(one.after_seq))],
    )
  }, [data, news, hasOlder, hasNewer])

  const [ends, setEnds] = useState(0)
  const toEnd = () => {
    keepPlace(placeKey)
    if (hasNewer) setStart({ found, seq: undefined, opening: start.opening + 1 })
    else setEnds((count) => count + 1)
  }
  return {
    ...start,
    placeKey,
    pages,
    entries,
    /** Rises each time that the thread should scroll to its end. */
    ends,
    toEnd,
    /** Shows what was just sent, unless the stream has been quicker. */
    sent(messages: Message[]) {
      const byId = Object.fromEntries(messages.map((message) => [message.id, message]))
      setNews((old) => ({ ...old, messages: { ...byId, ...old.messages } }))
      toEnd()
    },
  }
}
