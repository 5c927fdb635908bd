import { defineText } from '@/i18n'

export const useText = defineText({
  settings: ['Configurações', 'Settings'],
  general: ['Geral', 'General'],
  business: ['Empresa', 'Business'],
  team: ['Equipe', 'Team'],
  limits: ['Uso e limites', 'Usage and limits'],
  connections: ['Conexões', 'Connections'],
  channels: ['Números', 'Numbers'],
  providers: ['Provedores de IA', 'AI providers'],
  prices: ['Preços', 'Prices'],
  assistants: ['Assistentes', 'Assistants'],
  service: ['Atendimento', 'Service'],
  hours: ['Horários', 'Hours'],
  statuses: ['Status', 'Statuses'],
  fields: ['Campos do contato', 'Contact fields'],
  replies: ['Respostas rápidas', 'Quick replies'],
  developers: ['Desenvolvedores', 'Developers'],
  keys: ['Chaves de API', 'API keys'],
  webhooks: ['Webhooks', 'Webhooks'],
  privacy: ['Privacidade', 'Privacy'],
  audit: ['Auditoria', 'Audit log'],
})
