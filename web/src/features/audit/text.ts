import { defineText } from '@/i18n'

export const useText = defineText({
  title: ['Auditoria', 'Audit log'],
  lead: [
    'Quem mudou o quê e quem entrou, por um ano. Valores e mensagens não ficam aqui.',
    'Who changed what and who signed in, for a year. It holds no values and no messages.',
  ],
  what: ['O que aconteceu', 'What happened'],
  when: ['Quando', 'When'],
  address: ['Endereço IP', 'IP address'],
  who: ['Quem', 'Who'],
  anyone: ['Qualquer pessoa ou chave', 'Any person or key'],
  about: ['Assunto', 'Subject'],
  anything: ['Qualquer assunto', 'Any subject'],
  since: ['De', 'From'],
  until: ['Até', 'To'],
  byKey: ['Chave “{{name}}”', 'Key “{{name}}”'],
  byOperator: ['{{name}} (operador)', '{{name}} (operator)'],
  byToken: ['Token do operador', "The operator's token"],
  byErased: ['Um usuário apagado', 'An erased user'],
  byShell: ['Linha de comando', 'The command line'],
  empty: ['Nada registrado', 'Nothing recorded'],
  emptyBody: [
    'Se houver filtros, tente um período maior ou outra pessoa.',
    'If you set filters, try a longer period or someone else.',
  ],

  // The API's object kinds.
  user: ['Acessos', 'Sign-ins'],
  member: ['Equipe', 'Team'],
  invitation: ['Convites', 'Invitations'],
  tenant: ['Empresa', 'Business'],
  agent: ['Agentes', 'Agents'],
  'MCP server': ['MCP Servers', 'MCP Servers'],
  'model provider': ['Provedores de IA', 'AI providers'],
  channel: ['Números', 'Numbers'],
  conversation: ['Conversas', 'Conversations'],
  contact: ['Contatos', 'Contacts'],
  approval: ['Aprovações', 'Approvals'],
  consent: ['Pedidos de assistentes', "Assistants' requests"],
  'API key': ['Chaves de API', 'API keys'],
  'webhook endpoint': ['Webhooks', 'Webhooks'],
})
