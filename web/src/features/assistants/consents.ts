import { type Schemas, useAll } from '@/api'
import { nameOf } from '@/features/contacts/names'
import { defineText } from '@/i18n'

export type Consent = Schemas['AssistantConsent']

/** The oldest comes first, so a new one never slides under a pointer that is on its way to Allow. */
export function usePending() {
  const query = useAll('/consents')
  return { ...query, data: query.data?.toReversed() }
}

const useText = defineText({
  send_message: ['Enviar uma mensagem para {{contact}}', 'Send a message to {{contact}}'],
  assign_conversation: [
    'Passar a conversa de {{contact}} para {{assignee}}',
    'Assign the conversation with {{contact}} to {{assignee}}',
  ],
  answer_question: ['Responder ao agente que atende {{contact}}', 'Answer the agent that is talking to {{contact}}'],
  erase_conversation: ['Apagar a conversa de {{contact}}', 'Erase the conversation with {{contact}}'],
  erase_contact: ['Apagar {{contact}} e todas as suas conversas', 'Erase {{contact}} and all their conversations'],
  bot: ['Devolver ao agente a conversa de {{contact}}', 'Hand the conversation with {{contact}} back to the agent'],
  waiting: ['Pôr na fila a conversa de {{contact}}', 'Put the conversation with {{contact}} in the queue'],
  human: ['Passar à equipe a conversa de {{contact}}', 'Give the conversation with {{contact}} to the team'],
  resolved: ['Resolver a conversa de {{contact}}', 'Resolve the conversation with {{contact}}'],
  erased: ['um contato apagado', 'an erased contact'],
})

/** Says in a line what a consent asks for. */
export function useHeadline() {
  const t = useText()
  return ({ tool, contact, preview, state }: Consent) =>
    t(tool === 'set_status' ? (preview.status ?? 'human') : tool, {
      contact: state !== 'pending' && !contact.name && !contact.phone ? t('erased') : nameOf(contact),
      assignee: preview.assignee ?? '',
    })
}
