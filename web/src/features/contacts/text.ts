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
    'As conversas e os arquivos dessa pessoa também somem, para sempre.',
    'Their conversations and files go too, for good.',
  ],
  deleted: ['Contato excluído', 'Contact deleted'],
})
