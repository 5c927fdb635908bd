import { useEffect, useEffectEvent, useSyncExternalStore } from 'react'
import { apiUrl } from './client'
import { queryClient, refresh } from './hooks'
import { takeTurns } from './tabs'
import type { Schemas } from './types'

type About = { conversation_id: string; channel_id: string; contact_id: string; phone?: string }
type AboutMessage = About & { message: Schemas['InboxMessage'] }

/** The data of each type of event, which the OpenAPI document cannot describe. */
export interface LiveEvents {
  'message.created': AboutMessage
  'message.updated': AboutMessage
  'note.created': AboutMessage
  'conversation.updated': About & {
    status: string
    previous_status: string
    status_name?: string
    reason?: string
    reason_detail?: string
    tags: string[]
    assignee_id?: string
    activity?: Schemas['InboxActivity']
  }
  'conversation.read': About & { read_seq: number }
  'conversation.deleted': About
  'contact.updated': { contact_id: string }
  'suggestion.updated': About & { suggestion_id: string }
  'approval.updated': About & { approval_id: string; state: Schemas['Approval']['state'] }
  'consent.updated': { consent_id: string; state: Schemas['AssistantConsent']['state'] }
  /** Events were missed. Every query is already being read again. */
  reset: object
}

const reopenAfter = 3000
const relay = new EventTarget()
const types = new Set(['reset', 'resumed'])
let source: EventSource | undefined
let reopening: number | undefined
let withdraw: (() => void) | undefined
let listeners = 0
let lastId = ''
let status: 'live' | 'connecting' | 'reconnecting' = 'connecting'

function setStatus(next: typeof status) {
  status = next
  relay.dispatchEvent(new Event('status'))
}

function receive(event: MessageEvent<string>) {
  lastId = event.lastEventId
  if (event.type === 'reset') queryClient.invalidateQueries()
  relay.dispatchEvent(new CustomEvent(event.type, { detail: JSON.parse(event.data) }))
}

function open() {
  source = new EventSource(apiUrl('/stream', { last_event_id: lastId }))
  for (const type of types) source.addEventListener(type, receive)
  source.onopen = () => setStatus('live')
  source.onerror = () => {
    setStatus('reconnecting')
    // The browser reconnects by itself, except after a refusal such as a proxy's 502 or an ended session.
    if (source?.readyState !== EventSource.CLOSED) return
    refresh('/tenant') // whose 401 leads to sign-in
    reopening = window.setTimeout(open, reopenAfter)
  }
}

function close() {
  clearTimeout(reopening)
  source?.close()
  source = undefined
  lastId = '' // the next stream starts with a reset, and so replays no old alert
  setStatus('connecting')
}

function listen(type: string, listener: (event: Event) => void) {
  types.add(type)
  relay.addEventListener(type, listener)
  if (listeners++ === 0) withdraw = takeTurns(() => source ?? open(), close)
  source?.addEventListener(type, receive)
  return () => {
    relay.removeEventListener(type, listener)
    if (--listeners === 0) withdraw?.()
  }
}

/** Calls `handle` with each event of a type in the tenant. All callers share one connection. */
export function useLive<Type extends keyof LiveEvents>(type: Type, handle: (data: LiveEvents[Type]) => void) {
  const onEvent = useEffectEvent(handle)
  useEffect(() => listen(type, (event) => onEvent((event as CustomEvent).detail)), [type])
}

const watchStatus = (notify: () => void) => listen('status', notify)

export const useLiveStatus = () => useSyncExternalStore(watchStatus, () => status)
