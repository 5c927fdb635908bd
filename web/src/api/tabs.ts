import { currentTenant } from './tenant'

/**
 * Over HTTP/1.1 a browser opens six connections to a host, and a stream takes one for good. So of a
 * tenant's tabs only the visible ones `hold` a stream, or else the last that was seen, for the alerts.
 * Returns the function that withdraws this tab.
 */
export function takeTurns(hold: () => void, release: () => void) {
  const tabs = new BroadcastChannel(`prosa.stream.${currentTenant()}`)
  const ended = new AbortController()
  let hiddenAt = Math.random() // orders the tabs that were opened in the background
  const rank = () => (document.hidden ? hiddenAt : Number.POSITIVE_INFINITY)
  const claim = () => {
    hold()
    tabs.postMessage(rank())
  }
  // Outranked by all, so that the others claim it.
  const leave = () => tabs.postMessage(-1)
  const onVisibility = () => {
    hiddenAt = Date.now()
    claim()
  }

  tabs.onmessage = ({ data: other }: MessageEvent<number>) => {
    if (other > rank()) release()
    else if (other < rank()) claim()
  }
  const withdraw = () => {
    if (ended.signal.aborted) return
    ended.abort()
    release()
    leave()
    tabs.close()
  }
  document.addEventListener('visibilitychange', onVisibility, { signal: ended.signal })
  window.addEventListener('pagehide', ({ persisted }) => (persisted ? leave() : withdraw()), { signal: ended.signal })
  claim()
  return withdraw
}
