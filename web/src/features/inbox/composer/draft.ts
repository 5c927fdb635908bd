import { useMemo, useSyncExternalStore } from 'react'
import { useSession } from '@/shell/session'

/** What is being written in a conversation. A note and a reply never share their text. */
export type Draft = {
  reply?: string
  note?: string
  noting?: boolean
  /** The reply's Idempotency-Key, from its first send until one is confirmed. */
  key?: string
  /** The suggestion that the reply began as. */
  suggestionId?: string
}

function watch(notify: () => void) {
  addEventListener('storage', notify)
  return () => removeEventListener('storage', notify)
}

const parse = (stored: string | null): Draft => JSON.parse(stored ?? '{}')

/** The user's draft, kept in this browser as it is typed and shared by its tabs. */
export function useDraft(conversationId: string) {
  const name = `prosa.draft.${useSession().user.id}.${conversationId}`
  const stored = useSyncExternalStore(watch, () => localStorage.getItem(name))
  function change(part: Draft | ((draft: Draft) => Draft)) {
    const old = parse(localStorage.getItem(name))
    const draft = { ...old, ...(typeof part === 'function' ? part(old) : part) }
    if (!draft.reply) draft.key = draft.suggestionId = undefined
    if (Object.values(draft).some(Boolean)) localStorage.setItem(name, JSON.stringify(draft))
    else localStorage.removeItem(name)
    dispatchEvent(new Event('storage')) // the browser tells only the other tabs
  }
  return [useMemo(() => parse(stored), [stored]), change] as const
}
