import { useQuery } from '@tanstack/react-query'
import { Problem, type Schemas, useAction } from '@/api'
import type { Tap } from '@/whatsapp'

export type Screen = { shop: string; status: string; typing: boolean; messages: Schemas['InboxMessage'][] }
export type Action = { text: string } | { tap: Tap } | { pay: string }

/** Calls the demo with the token in the link that it printed. */
async function call<Reply>(path: string, body?: object) {
  const response = await fetch(`/demo${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { Authorization: `Bearer ${location.hash.slice(1)}` },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Problem(0)
  })
  if (!response.ok) throw new Problem(response.status, { detail: await response.text() })
  return (await response.json()) as Reply
}

export function useDemo() {
  const screen = useQuery({
    queryKey: ['/demo/chat'],
    queryFn: () => call<Screen>('/chat'),
    refetchInterval: ({ state }) => (state.data?.typing ? 250 : state.data && 1000),
  })
  const act = useAction((action: Action) => call('/chat', action), { onSuccess: () => screen.refetch() })
  const openPanel = useAction(() => call<string>('/panel-link', {}), {
    onSuccess: (link) => window.open(link, '_blank', 'noreferrer'),
  })
  return { screen, act, openPanel }
}
