import { defineText } from '@/i18n'

export const useText = defineText({
  contacts: ['Contatos', 'Contacts'],
  contact: ['Contato', 'Contact'],
  about: ['Quem já conversou com você no WhatsApp.', 'Everyone who has talked with you on WhatsApp.'],
  search: ['Buscar por nome ou telefone', 'Search by name or phone'],
  unnamed: ['Sem nome', 'No name'],
  phone: ['Telefone', 'Phone'],
  noPhone: ['Telefone não informado', 'Phone not shared'],
  since: ['Desde', 'Since'],
  optedOut: ['Sem marketing', 'No marketing'],
  optOut: ['Não enviar marketing nem lembretes', 'Send no marketing or follow-ups'],
  newField: ['Nome do novo campo', 'The new field’s name'],
  addField: ['Adicionar campo', 'Add a field'],
  saved: ['Salvo', 'Saved'],
  conversations: ['Conversas', 'Conversations'],
  empty: ['Nenhum contato ainda', 'No contacts yet'],
  emptyBody: [
    'Um contato nasce quando alguém escreve para o seu número, ou quando você inicia uma conversa.',
    'A contact is made when someone writes to your number, or when you start a conversation.',
  ],
  noResults: ['Ninguém com esse nome ou telefone', 'Nobody has that name or phone'],
  delete: ['Excluir contato', 'Delete contact'],
  deleteTitle: ['Excluir {{name}}?', 'Delete {{name}}?'],
  deleteBody: [
    'Conversas, arquivos, agendamentos e tudo o que os agentes lembram dessa pessoa somem para sempre. Nos relatórios ficam só números anônimos.',
    'Their conversations, files, bookings and all that agents remember of them go for good. Reports keep only anonymous figures.',
  ],
  deleteOptOut: [
    'O pedido para não receber marketing também é esquecido. Tire essa pessoa das suas listas de envio.',
    'Their request for no marketing is forgotten too. Take them off your own mailing lists.',
  ],
  export: ['Exportar dados', 'Export data'],
  deleted: ['Contato excluído', 'Contact deleted'],
})
