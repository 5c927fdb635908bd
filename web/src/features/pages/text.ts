import { defineText } from '@/i18n'

export const useText = defineText({
  title: ['Páginas', 'Pages'],
  lead: [
    'Orçamentos e resumos que os agentes enviaram por link. Quem tem o link pode ler, até ele expirar.',
    'Quotes and summaries that agents sent as links. Whoever has a link can read its page, until it expires.',
  ],
  page: ['Página', 'Page'],
  published: ['Publicada', 'Published'],
  until: ['Vale até', 'Valid until'],
  state: ['Situação', 'State'],
  actions: ['Ações', 'Actions'],
  live: ['No ar', 'Live'],
  expired: ['Expirada', 'Expired'],
  revoked: ['Revogada', 'Revoked'],
  revoke: ['Revogar', 'Revoke'],
  revokeTitle: ['Revogar “{{title}}”?', 'Revoke “{{title}}”?'],
  revokeBody: [
    'O link para de funcionar agora, inclusive para o cliente. Não dá para desfazer.',
    'Its link stops working now, for the customer too. This cannot be undone.',
  ],
  wasRevoked: ['Página revogada', 'Page revoked'],
  empty: ['Nenhuma página publicada', 'No pages published'],
  emptyBody: [
    'O que não cabe em uma mensagem vira uma página fácil de ler no celular e de imprimir.',
    'What does not fit in a message becomes a page that is easy to read on a phone, and to print.',
  ],
  stepOn: ['Ligue a ferramenta Páginas em um agente.', 'Switch the Pages tool on for an agent.'],
  stepTell: [
    'Diga nas instruções quando usá-la, como “envie orçamentos como página”.',
    'Say in its instructions when to use it, such as “send quotes as a page”.',
  ],
})
