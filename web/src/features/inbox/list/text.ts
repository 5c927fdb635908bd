import { defineText } from '@/i18n'

export const useText = defineText({
  conversations: ['Conversas', 'Conversations'],
  queues: ['Filas', 'Queues'],
  otherQueues: ['Outras filas', 'Other queues'],
  waiting: ['Esperando', 'Waiting'],
  mine: ['Minhas', 'Mine'],
  bot: ['IA', 'AI'],
  human: ['Com a equipe', 'With the team'],
  snoozed: ['Adiadas', 'Snoozed'],
  resolved: ['Resolvidas', 'Resolved'],
  all: ['Todas', 'All'],

  empty: ['Nada nesta fila', 'Nothing in this queue'],
  waitingEmpty: [
    'Ninguém está esperando. Quando a IA pedir ajuda, a conversa aparece aqui.',
    'Nobody is waiting. When the AI asks for help, the conversation shows up here.',
  ],
  mineEmpty: [
    'Assuma uma conversa, ou responda a uma, e ela fica aqui.',
    'Take over or answer one, and it stays here.',
  ],
  botEmpty: ['Aqui você acompanha o que a IA está atendendo.', 'Here you follow what the AI is handling.'],
  humanEmpty: ['Aqui ficam as conversas que alguém assumiu.', 'Conversations that someone took over stay here.'],
  snoozedEmpty: [
    'Adie uma conversa e ela espera aqui até a hora marcada.',
    'Snooze one, and it waits here until its time.',
  ],
  resolvedEmpty: [
    'As resolvidas ficam aqui até o cliente escrever de novo.',
    'Resolved ones stay here until the customer writes.',
  ],
  allEmpty: [
    'A primeira mensagem ao seu número abre uma conversa.',
    'The first message to your number opens a conversation.',
  ],
  filteredEmpty: [
    'Nenhuma conversa desta fila passa pelos filtros.',
    'None of this queue’s conversations pass the filters.',
  ],

  search: ['Buscar nome, telefone ou mensagem', 'Search name, phone or message'],
  searchWithin: ['Buscar nesta conversa', 'Search this conversation'],
  clearSearch: ['Limpar a busca', 'Clear the search'],
  messages: ['Mensagens', 'Messages'],
  noResults: ['Nada encontrado', 'Nothing found'],
  noResultsBody: [
    'Tente menos palavras, ou parte do nome ou do telefone.',
    'Try fewer words, or part of the name or phone.',
  ],
  indexing: ['Algumas mensagens ainda estão entrando na busca.', 'Some messages are still being added to the search.'],
  note: ['Nota', 'Note'],

  filters: ['Filtros', 'Filters'],
  clearFilters: ['Limpar os filtros', 'Clear the filters'],
  any: ['Qualquer', 'Any'],
  channel_id: ['Número', 'Number'],
  assignee_id: ['Responsável', 'Assignee'],
  tag: ['Etiqueta', 'Tag'],
  status: ['Status', 'Status'],

  start: ['Nova conversa', 'New conversation'],
  alerts: ['Avisos', 'Alerts'],
  sound: ['Tocar um som', 'Play a sound'],
  desktop: ['Avisar na área de trabalho', 'Show desktop alerts'],
  alertsHint: [
    'Quando uma conversa entra na fila ou um cliente seu escreve, em qualquer tela do Prosa.',
    'When a conversation enters the queue or a customer of yours writes, on any of Prosa’s screens.',
  ],
  blocked: [
    'O navegador bloqueou os avisos. Libere-os nas permissões deste site.',
    'The browser blocked alerts. Allow them in this site’s permissions.',
  ],
  shortcuts: ['Atalhos de teclado', 'Keyboard shortcuts'],

  draft: ['Rascunho', 'Draft'],
  unread_one: ['{{count}} não lida', '{{count}} unread'],
  unread_other: ['{{count}} não lidas', '{{count}} unread'],
})
