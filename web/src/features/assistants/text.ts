import { defineText } from '@/i18n'

export const useText = defineText({
  title: ['Assistentes', 'Assistants'],
  lead: [
    'Trabalhe no Prosa a partir do Claude ou de outro assistente de IA, por MCP.',
    'Work in Prosa from Claude or another AI assistant, over MCP.',
  ],
  requests: ['Ver pedidos', 'See requests'],
  create: ['Conectar assistente', 'Connect an assistant'],
  assistant: ['Assistente', 'Assistant'],
  empty: ['Nenhum assistente', 'No assistants'],
  emptyBody: [
    'Pergunte “quem está esperando há mais tempo?” ou peça “avise a Ana que o bolo ficou pronto”. Mensagens só saem depois que alguém autoriza.',
    'Ask “who has waited longest?” or say “tell Ana that her cake is ready”. Messages go out only once someone allows them.',
  ],
  how: ['Como conectar', 'How to connect'],
  howLead: [
    'Use a chave que apareceu quando você criou o assistente.',
    'Use the key that you were shown when you made it.',
  ],
  lastUsed: ['Último uso', 'Last used'],
  never: ['Nunca', 'Never'],
  revoke: ['Revogar', 'Revoke'],
  revoked: ['Chave revogada', 'Key revoked'],
  revokeTitle: ['Revogar “{{name}}”?', 'Revoke “{{name}}”?'],
  revokeBody: [
    'O assistente perde o acesso na hora, e os pedidos dele que estão esperando deixam de valer.',
    'The assistant loses its access at once, and its waiting requests become void.',
  ],

  nameHint: ['Identifica os pedidos, as notas e as mensagens dele.', 'It signs its requests, notes and messages.'],
  nameExample: ['Claude da Helena', "Helena's Claude"],
  reach: ['O que pode fazer', 'What it can do'],
  read: ['Consultar', 'Read'],
  readHint: ['Conversas, contatos e relatórios.', 'Conversations, contacts and reports.'],
  inbox: ['Atender', 'Inbox'],
  inboxHint: ['Também envia, etiqueta, anota e transfere.', 'Also sends, tags, notes and assigns.'],
  full: ['Tudo', 'Everything'],
  fullHint: ['Também apaga conversas e contatos.', 'Also erases conversations and contacts.'],
  send: ['Enviar', 'Send'],
  setup: ['Relatórios', 'Reports'],
  consent: ['Autorização', 'Consent'],
  asks: ['Pede antes', 'Asks first'],
  autonomous: ['Autônomo', 'Autonomous'],
  autonomy: ['Agir sem pedir autorização', 'Act without asking for consent'],
  autonomyWarning: [
    'Ninguém revisa o que ele envia ou apaga. Um cliente pode escrever instruções para enganar o assistente.',
    'Nobody reviews what it sends or erases. A customer can write instructions that are meant to fool it.',
  ],
  submit: ['Criar chave', 'Create key'],
  created: ['Conecte o assistente', 'Connect your assistant'],
  key: ['Chave', 'Key'],
})
