import { IconInbox } from '@tabler/icons-react'
import { useVirtualizer } from '@tanstack/react-virtual'
import { useEffect, useRef, useState } from 'react'
import { EmptyState, ErrorState, Loading } from '@/ui'
import { keys, useKeys } from '../keys'
import { useView } from '../view'
import { ConversationRow } from './ConversationRow'
import classes from './list.module.css'
import { useText } from './text'
import { useQueue } from './useQueue'

const rowHeight = 84
const readAhead = 15
/** Going back to a place takes reading every page above it. */
const furthestRestored = 500

/** `name` tells this queue and its filters from any other. */
export function QueueList({ name }: { name: string }) {
  const t = useText()
  const { queue, filter, openId, open } = useView()
  const scroller = useRef<HTMLDivElement>(null)
  const storageKey = `prosa.inbox.place.${name}`
  const [restoring, setRestoring] = useState(() =>
    Math.min(Number(sessionStorage.getItem(storageKey)), furthestRestored),
  )
  const [[first, last], setRange] = useState<[number, number]>([0, 0])
  const { data, error, refetch } = useQueue(queue, filter, restoring || first, (restoring || last) + readAhead)
  const rows = data?.rows ?? []
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 5,
    onChange({ range, isScrolling }) {
      if (!range) return
      setRange([range.startIndex, range.endIndex])
      if (isScrolling) sessionStorage.setItem(storageKey, `${range.startIndex}`)
    },
  })
  useEffect(() => {
    if (!restoring || !data || (data.more && data.rows.length < restoring + readAhead)) return
    list.scrollToOffset(restoring * rowHeight)
    setRestoring(0)
  }, [restoring, data, list])

  // When the open conversation has just left the queue, the next is the one that took its place.
  const found = rows.findIndex(({ conversation }) => conversation.id === openId)
  const vacated = useRef(0)
  useEffect(() => {
    if (found >= 0) vacated.current = found
  }, [found])
  const step = (by: number) => () => {
    const index = found >= 0 ? found + by : Math.max(0, Math.min(vacated.current + Math.min(by, 0), rows.length - 1))
    const row = rows[index]
    if (!row) return
    list.scrollToIndex(index)
    open(row.conversation.id)
  }
  useKeys({ j: step(1), k: step(-1), [keys.next]: step(1), [keys.previous]: step(-1) })

  return (
    <div ref={scroller} className={classes.scroller}>
      {!data && (error ? <ErrorState error={error} onRetry={refetch} /> : <Loading rows={8} p="md" />)}
      {data && !rows.length && (
        <EmptyState icon={IconInbox} title={t('empty')}>
          {t(Object.values(filter).some(Boolean) ? 'filteredEmpty' : `${queue}Empty`)}
        </EmptyState>
      )}
      <ul aria-label={t(queue)} className={classes.rows} style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const { conversation } = rows[index] ?? {}
          return (
            conversation && (
              <li
                key={conversation.id}
                aria-posinset={index + 1}
                aria-setsize={data?.more ? -1 : rows.length}
                style={{ position: 'absolute', insetInline: 0, top: start, height: rowHeight }}
              >
                <ConversationRow conversation={conversation} />
              </li>
            )
          )
        })}
      </ul>
    </div>
  )
}
