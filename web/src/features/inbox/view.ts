import { useNavigate, useParams, useSearch } from '@tanstack/react-router'

export const queues = ['waiting', 'mine', 'bot', 'human', 'snoozed', 'resolved', 'all'] as const
export type Queue = (typeof queues)[number]

const filters = ['channel_id', 'assignee_id', 'tag', 'status'] as const
export type Filter = Partial<Record<(typeof filters)[number], string>>

/** What the inbox shows. It is all in the address, so a reload or a link brings it back. */
export type View = Filter & {
  queue?: Queue
  q?: string
  /** The conversation that `q` keeps to. */
  within?: string
  /** The seq of the message to open the thread at. */
  at?: number
}

export function readView(search: Record<string, unknown>): View {
  const texts = [...filters, 'q', 'within'].map((key) => [key, `${search[key] ?? ''}`.slice(0, 200) || undefined])
  return {
    ...Object.fromEntries(texts),
    queue: queues.find((queue) => queue === search.queue),
    at: Number.isInteger(search.at) && Number(search.at) > 0 ? Number(search.at) : undefined,
  }
}

export function useView() {
  const view: View = useSearch({ from: '/shell/inbox' })
  const { id } = useParams({ strict: false })
  const navigate = useNavigate()
  const go = (to: string | undefined, search: View, replace = false) =>
    to
      ? navigate({ to: '/inbox/$id', params: { id: to }, search, replace })
      : navigate({ to: '/inbox', search, replace })
  return {
    view,
    queue: view.queue ?? 'waiting',
    filter: Object.fromEntries(filters.map((key) => [key, view[key]])) as Filter,
    openId: id,
    change: (part: View) => go(id, { ...view, ...part }, true),
    /** Opens a conversation, or with none goes back to the list. */
    open: (to?: string, part?: View) => go(to, { ...view, at: undefined, ...part }),
  }
}
