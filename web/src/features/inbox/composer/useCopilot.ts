import { useSessionStorage } from '@mantine/hooks'
import { request, useAction, useGet } from '@/api'
import type { Receipt } from './send'

const refresh = ['/conversations/{id}/suggestions' as const]

/** A conversation's latest suggestion, while any of it is still of use, and what can be done with it. */
export function useCopilot(conversationId: string, onSent: (receipt: Receipt) => void) {
  const path = { id: conversationId }
  const latest = useGet('/conversations/{id}/suggestions', { path, query: { limit: 1 }, staleTime: 0 }).data?.items[0]
  // One that is stale or sent can no longer be dismissed in the API, but its drafts still can be put away.
  const [hidden, hide] = useSessionStorage<string>({ key: `prosa.inbox.hidden.${conversationId}` })
  const id = latest?.id ?? ''
  const useful = latest?.state === 'open' || latest?.state === 'stale' || latest?.drafts.some(({ sent }) => !sent)
  const suggestion = useful && latest?.state !== 'dismissed' && id !== hidden ? latest : undefined

  const ask = useAction(
    (instruction?: string) => request('post', '/conversations/{id}/suggestions', { path, body: { instruction } }),
    { refresh, quiet: true },
  )
  const accept = useAction(() => request('post', '/suggestions/{id}/accept', { path: { id }, body: {} }), {
    refresh,
    onSuccess: onSent,
  })
  const sendDraft = useAction(
    (index: number) => request('post', '/suggestions/{id}/drafts/{index}/send', { path: { id, index } }),
    { refresh, onSuccess: onSent },
  )
  const record = useAction(() => request('post', '/suggestions/{id}/dismiss', { path: { id } }), { refresh })
  return {
    suggestion,
    /** Its text can be sent or edited. */
    usable: suggestion?.state === 'open' && !!suggestion.text && !ask.isPending,
    ask,
    accept,
    sendDraft,
    dismiss() {
      hide(id)
      if (suggestion?.state === 'open') record.mutate()
    },
  }
}

export type Copilot = ReturnType<typeof useCopilot>
