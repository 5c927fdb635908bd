import { useThrottledCallback } from '@mantine/hooks'
import { useRef } from 'react'
import { type Body, queryClient, queryFor, request, useAction, useGet, useLive } from '@/api'
import { beat } from './live/pulse'
import type { Conversation } from './types'

const rereadEvery = 700

/** Reads the open conversation, and keeps it, its suggestions and its approvals current. */
export function useConversation(id: string) {
  const conversation = useGet('/conversations/{id}', { path: { id }, staleTime: 0 })
  const changed = useRef(new Set<string>())
  const reread = useThrottledCallback(() => {
    for (const path of changed.current) queryClient.invalidateQueries({ queryKey: [path] })
    changed.current.clear()
  }, rereadEvery)
  const mark = (...paths: string[]) => {
    for (const path of ['/conversations/{id}', ...paths]) changed.current.add(path)
    reread()
  }
  const rereads =
    (...paths: string[]) =>
    (event: { conversation_id: string }) =>
      event.conversation_id === id && mark(...paths)
  useLive('conversation.updated', rereads())
  useLive('conversation.deleted', rereads())
  useLive('message.created', rereads('/conversations/{id}/suggestions'))
  useLive('suggestion.updated', rereads('/conversations/{id}/suggestions'))
  useLive('approval.updated', rereads('/approvals'))
  useLive('contact.updated', (event) => event.contact_id === conversation.data?.contact.id && mark('/contacts/{id}'))
  return conversation
}

/** Shows a conversation as a change has left it, without waiting for the stream. */
export function show(conversation: Conversation) {
  queryClient.setQueryData(queryFor('/conversations/{id}', { path: { id: conversation.id } }).queryKey, conversation)
  beat()
}

/** What an attendant does to a conversation. */
export function useDesk(id: string) {
  const path = { id }
  const action = useAction((change: () => Promise<Conversation>) => change(), { onSuccess: show })
  const run = (change: () => Promise<Conversation>, then?: () => void) => action.mutate(change, { onSuccess: then })
  return {
    busy: action.isPending,
    claim: () => run(() => request('post', '/conversations/{id}/claim', { path })),
    update: (body: Body<'patch', '/conversations/{id}'>) =>
      run(() => request('patch', '/conversations/{id}', { path, body })),
    assign: (body: Body<'put', '/conversations/{id}/assignee'>, then?: () => void) =>
      run(() => request('put', '/conversations/{id}/assignee', { path, body }), then),
    unassign: () => run(() => request('delete', '/conversations/{id}/assignee', { path })),
    snooze: (until: Date, then: () => void) =>
      run(() => request('put', '/conversations/{id}/snooze', { path, body: { until: until.toISOString() } }), then),
    wake: () => run(() => request('delete', '/conversations/{id}/snooze', { path })),
    pin: (name: string, on: boolean) =>
      run(() => request('put', '/conversations/{id}/switches/{name}', { path: { id, name }, body: { on } })),
    unpin: (name: string) =>
      run(() => request('delete', '/conversations/{id}/switches/{name}', { path: { id, name } })),
  }
}
