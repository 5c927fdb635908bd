import { useSyncExternalStore } from 'react'
import { queryClient } from '@/api'

// However busy the stream, the queues are read again at most once in this time.
const period = 1500

const watchers = new Set<() => void>()
let pulse = 0
let last = 0
let due = false

/** Says that the queues have changed. */
export function beat() {
  if (due) return
  due = true
  setTimeout(
    () => {
      due = false
      last = Date.now()
      pulse++
      for (const notify of watchers) notify()
      queryClient.invalidateQueries({ queryKey: ['/inbox/counts'] }, { cancelRefetch: false })
    },
    Math.max(100, last + period - Date.now()),
  )
}

function watch(notify: () => void) {
  watchers.add(notify)
  return () => watchers.delete(notify)
}

export const currentPulse = () => pulse

/** A number that rises when the queues have changed. What was read at a lower one may be stale. */
export const usePulse = () => useSyncExternalStore(watch, currentPulse)
