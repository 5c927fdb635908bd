import { Problem, request, useAction } from '@/api'
import type { Message } from '../types'
import { useDraft } from './draft'
import { keyHeader, keySpent, newKey, sendMessage } from './send'

/** What was typed while `sent` was on its way. */
const after = (sent: string, now = '') => (now.startsWith(sent) ? now.slice(sent.length).trimStart() : now)

/** A conversation's draft, and sending it. It stays in place until the API confirms it. */
export function useWriting(id: string, onSent: (messages: Message[]) => void) {
  const [draft, change] = useDraft(id)

  /** A suggestion is accepted once, which makes it its own key. Gives nothing if it has gone stale meanwhile. */
  async function accept(id: string, text: string) {
    const receipt = await request('post', '/suggestions/{id}/accept', { path: { id }, body: { text } }).catch(
      (error) => {
        if (error.status !== 409) throw error
      },
    )
    if (!receipt?.repeated || receipt.messages[0]?.element?.text?.trim() === text.trim()) return receipt
    change({ suggestionId: undefined })
    throw new Problem(422, { detail: keyHeader })
  }
  async function deliver(text: string) {
    const accepted = draft.suggestionId && (await accept(draft.suggestionId, text))
    if (accepted) return accepted
    const key = draft.key ?? newKey()
    change({ key, suggestionId: undefined })
    return sendMessage({ conversation_id: id, text }, key).catch((error) => {
      if (keySpent(error)) change({ key: undefined })
      throw error
    })
  }
  const reply = useAction(deliver, {
    quiet: true,
    onSuccess({ messages }, text) {
      change((now) => ({ reply: after(text, now.reply), key: undefined, suggestionId: undefined }))
      onSent(messages)
    },
  })
  const note = useAction(
    (text: string) => request('post', '/conversations/{id}/notes', { path: { id }, body: { text } }),
    {
      onSuccess(message, text) {
        change((now) => ({ note: after(text, now.note) }))
        onSent([message])
      },
    },
  )

  const [text = '', action] = draft.noting ? [draft.note, note] : [draft.reply, reply]
  return {
    draft,
    change,
    text,
    type: (typed: string) => change(draft.noting ? { note: typed } : { reply: typed }),
    busy: action.isPending,
    error: draft.noting ? null : reply.error,
    submit: () => text.trim() && !action.isPending && action.mutate(text),
  }
}
