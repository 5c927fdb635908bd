import { defineText } from '@/i18n'

export const useText = defineText({
  title: ['Privacidade', 'Privacy'],
  lead: [
    'Por quanto tempo os dados ficam aqui, e como levá-los ou apagá-los.',
    'How long data stays here, and how to take it or erase it.',
  ],

  retention: ['Por quanto tempo guardar', 'How long to keep'],
  retentionLead: [
    'O que passa do prazo é apagado para sempre. Contatos, memória e relatórios ficam.',
    'What is past its time is erased for good. Contacts, memory and reports stay.',
  ],
  message_days: ['Mensagens e arquivos', 'Messages and files'],
  message_daysHint: ['Inclui as notas da equipe.', 'The team’s notes too.'],
  trace_days: ['Detalhes das respostas', 'Replies’ traces'],
  trace_daysHint: ['O que aparece em “Por que esta resposta”.', 'What “Why this reply” shows.'],
  forever: ['Para sempre', 'For ever'],
  asMessages: ['Tanto quanto as mensagens', 'As long as messages'],
  days_one: ['{{count}} dia', '{{count}} day'],
  days_other: ['{{count}} dias', '{{count}} days'],
  years_one: ['{{count}} ano', '{{count}} year'],
  years_other: ['{{count}} anos', '{{count}} years'],
  shortenTitle: ['Apagar o que já passou do prazo?', 'Erase what is already past its time?'],
  message_daysLost: [
    'Mensagens e arquivos com mais de {{period}} começam a ser apagados agora, para sempre.',
    'Messages and files older than {{period}} begin to be erased now, for good.',
  ],
  trace_daysLost: [
    'Os detalhes das respostas com mais de {{period}} começam a ser apagados agora, para sempre.',
    'Traces older than {{period}} begin to be erased now, for good.',
  ],
  shorten: ['Salvar e apagar', 'Save and erase'],

  requests: ['Pedidos de clientes', 'Customers’ requests'],
  requestsLead: [
    'Quando alguém pedir uma cópia ou a exclusão dos seus dados (LGPD), abra o contato dessa pessoa.',
    'When someone asks for a copy or the erasure of their data (LGPD), open their contact.',
  ],
  openContacts: ['Abrir contatos', 'Open contacts'],

  export: ['Exportar tudo', 'Export everything'],
  exportLead: [
    'Um arquivo zip com contatos, conversas, arquivos, agentes e configurações. Senhas e chaves ficam de fora.',
    'A zip with contacts, conversations, files, agents and settings. Passwords and keys are left out.',
  ],
  download: ['Baixar o zip', 'Download the zip'],

  close: ['Encerrar a conta', 'Close the account'],
  closeLead: [
    'Apaga a empresa e tudo o que ela tem, para sempre. Exporte antes o que quiser guardar.',
    'Erases the business and all that it has, for good. First export what you want to keep.',
  ],
  closeTitle: ['Encerrar a conta de {{name}}?', 'Close the account of {{name}}?'],
  closeBody: [
    'Os agentes param de responder na hora. Conversas, contatos e arquivos são apagados, assim como o acesso de quem não está em outra empresa. Não dá para desfazer.',
    'Agents stop answering at once. Conversations, contacts and files are erased, as is the sign-in of anyone who is in no other business. This cannot be undone.',
  ],
  typeName: ['Digite o nome da empresa para confirmar', "Type the business's name to confirm"],
  wrongName: ['O nome não confere', 'That is not its name'],
  closeAction: ['Encerrar para sempre', 'Close for good'],
  ownersOnly: [
    'Só um proprietário pode exportar tudo ou encerrar a conta.',
    'Only an owner can export everything or close the account.',
  ],
})
