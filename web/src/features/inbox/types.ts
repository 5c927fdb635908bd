import type { Reply, Schemas } from '@/api'

export type Summary = Schemas['InboxSummary']
export type Conversation = Reply<'get', '/conversations/{id}'>
export type Message = Schemas['InboxMessage']
export type Activity = Schemas['InboxActivity']
