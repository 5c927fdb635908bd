import { VisuallyHidden } from '@mantine/core'
import { useDocumentVisibility } from '@mantine/hooks'
import { IconArrowDown } from '@tabler/icons-react'
import { useVirtualizer } from '@tanstack/react-virtual'
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react'
import { request, useLive } from '@/api'
import { ErrorState, Loading } from '@/ui'
import { Wall } from '@/whatsapp'
import { IconButton } from '../IconButton'
import { beat } from '../live/pulse'
import type { Conversation } from '../types'
import { ActivityLine, DayLine } from './lines'
import { MessageView } from './MessageView'
import { useText } from './text'
import classes from './thread.module.css'
import { keepPlace, type useThread } from './useThread'

type Props = { thread: ReturnType<typeof useThread>; conversation: Conversation; onTrace(turnId: string): void }

const readAhead = 20
const nearEnd = 80

export function Thread(props: Props) {
  const { data, error, refetch } = props.thread.pages
  return (
    <Wall className={classes.wall} p={0} data-screen>
      {data ? <Entries {...props} /> : error ? <ErrorState error={error} onRetry={refetch} /> : <Loading p="xl" />}
      <Announcer id={props.conversation.id} />
    </Wall>
  )
}

/** Reads out what the customer writes. The list itself cannot, for its rows come and go with the scrolling. */
function Announcer({ id }: { id: string }) {
  const t = useText()
  const [said, setSaid] = useState('')
  useLive('message.created', ({ conversation_id, message }) => {
    if (conversation_id === id && message.author === 'customer') setSaid(message.content?.text ?? '…')
  })
  return <VisuallyHidden aria-live="polite">{said && `${t('customer')}: ${said}`}</VisuallyHidden>
}

function useMarkRead({ id, unread, last_seq }: Conversation, atEnd: boolean) {
  const seen = useDocumentVisibility() === 'visible' && atEnd && unread > 0
  const marked = useRef(0)
  useEffect(() => {
    if (!seen || marked.current === last_seq) return
    marked.current = last_seq
    // If it fails the conversation stays unread, which is safe and plain to see.
    request('post', '/conversations/{id}/read', { path: { id }, body: { seq: last_seq } }).then(beat, () => {})
  }, [id, seen, last_seq])
}

function Entries({ thread, conversation, onTrace }: Props) {
  const t = useText()
  const { entries, pages, ends, placeKey } = thread
  const { hasNextPage, hasPreviousPage, isFetching, isError, fetchNextPage, fetchPreviousPage } = pages
  const scroller = useRef<HTMLDivElement>(null)
  const [placed, setPlaced] = useState(false)
  // It lags a render, so that the arrival of the last page is not taken for a new message.
  const [following, setFollowing] = useState(!hasPreviousPage)
  useEffect(() => setFollowing(!hasPreviousPage), [hasPreviousPage])

  const list = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => entries[index]?.key ?? index, [entries]),
    estimateSize: () => 64,
    overscan: 6,
    paddingStart: 8,
    paddingEnd: 12,
    anchorTo: 'end',
    followOnAppend: following,
    scrollEndThreshold: nearEnd,
  })

  useLayoutEffect(() => {
    if (placed) return
    const index = thread.seq ? entries.findIndex(({ seq }) => seq === thread.seq) : -1
    if (index < 0) list.scrollToEnd()
    else list.scrollToIndex(index, { align: thread.seq === thread.found ? 'center' : 'start' })
    const frame = requestAnimationFrame(() => setPlaced(true))
    return () => cancelAnimationFrame(frame)
  }, [placed, entries, list, thread.seq, thread.found])

  const endsAtFirst = useRef(ends)
  useEffect(() => {
    if (ends !== endsAtFirst.current) list.scrollToEnd()
  }, [ends, list])

  const items = list.getVirtualItems()
  const { startIndex = 0, endIndex = 0 } = list.range ?? {}
  const atEnd = !hasPreviousPage && endIndex >= entries.length - 1
  const top = entries[startIndex]?.seq
  const [older, newer] = [startIndex < readAhead, endIndex > entries.length - readAhead]
  useEffect(() => {
    if (!placed || isFetching) return
    const read = older && hasNextPage ? fetchNextPage : newer && hasPreviousPage ? fetchPreviousPage : undefined
    const timer = setTimeout(() => read?.(), isError ? 5000 : 0)
    return () => clearTimeout(timer)
  }, [placed, isFetching, isError, older, newer, hasNextPage, hasPreviousPage, fetchNextPage, fetchPreviousPage])
  useEffect(() => {
    if (placed) keepPlace(placeKey, atEnd ? undefined : top)
  }, [placed, placeKey, atEnd, top])
  useMarkRead(conversation, placed && atEnd)

  // The composer and its cards grow over the thread, which should then keep its end in view.
  const height = list.scrollRect?.height
  const wasAtEnd = useRef(false)
  useLayoutEffect(() => {
    if (height && wasAtEnd.current) list.scrollToEnd()
  }, [height, list])
  useEffect(() => {
    wasAtEnd.current = placed && atEnd
  })

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section ref={scroller} className={classes.scroller} aria-label={t('messages')} tabIndex={0}>
        <ol className={classes.entries} style={{ height: list.getTotalSize() }}>
          {items.map(({ index, key, start }) => {
            const entry = entries[index]
            return (
              entry && (
                <li key={key} ref={list.measureElement} data-index={index} style={{ top: start }}>
                  {entry.day && <DayLine at={entry.at} />}
                  {entry.activity ? (
                    <ActivityLine activity={entry.activity} />
                  ) : (
                    <MessageView
                      message={entry.message}
                      follows={entry.follows}
                      resent={entry.resent}
                      found={entry.seq === thread.found}
                      channelId={conversation.channel_id}
                      onTrace={onTrace}
                    />
                  )}
                </li>
              )
            )
          })}
        </ol>
      </section>
      {placed && !atEnd && (
        <div className={classes.latest}>
          <IconButton icon={IconArrowDown} label={t('latest')} variant="default" radius="xl" onClick={thread.toEnd} />
        </div>
      )}
    </>
  )
}
