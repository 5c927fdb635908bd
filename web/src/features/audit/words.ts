import type { Schemas } from '@/api'
import { defineText } from '@/i18n'

/** Operations that are not a verb and a noun from the lists below. */
const sentences = {
  'sign-in': ['entrou', 'signed in'],
  'sign-out': ['saiu', 'signed out'],
  'redeem-link': ['entrou por um link', 'came in by a link'],
  'change-password': ['trocou a senha', 'changed their password'],
  'update-me': ['alterou o próprio perfil', 'changed their profile'],
  'enter-tenant': ['entrou na empresa como operador', 'entered the business as an operator'],
  'export-contact': ['exportou os dados de um contato', "exported a contact's data"],
  'export-own-tenant': ['exportou todos os dados', 'exported all the data'],
  'export-tenant': ['exportou os dados de uma empresa', "exported a business's data"],
  'close-own-tenant': ['encerrou a conta de', 'closed the account of'],
  'set-retention': ['alterou por quanto tempo guardar os dados', 'changed how long data is kept'],
  'update-tenant-limits': ['alterou os limites de', 'changed the limits of'],
  'suspend-tenant': ['suspendeu', 'suspended'],
  'resume-tenant': ['reativou', 'resumed'],
  'set-budget': ['alterou o orçamento de IA', 'changed the AI budget'],
  'create-invitation': ['convidou', 'invited'],
  'create-operator': ['gerou um link de operador para', "issued an operator's link for"],
  'create-reset-link': ['gerou um link de nova senha para', 'issued a reset link for'],
  'reset-member-password': ['gerou um link de nova senha', 'issued a reset link'],
  'create-sign-in-link': ['gerou um link de acesso para', 'issued a sign-in link for'],
  'create-tenant-api-key': ['deu uma chave de API a uma empresa', 'gave a business an API key'],
  'delete-api-key': ['revogou uma chave de API', 'revoked an API key'],
  'delete-member': ['removeu da equipe', 'removed from the team'],
  'update-member': ['mudou o papel de', 'changed the role of'],
  'delete-alert': ['dispensou um alerta', 'dismissed an alert'],
  'claim-conversation': ['assumiu uma conversa', 'took over a conversation'],
  'assign-conversation': ['transferiu uma conversa', 'assigned a conversation'],
  'unassign-conversation': ['devolveu uma conversa à fila', 'returned a conversation to the queue'],
  'snooze-conversation': ['adiou uma conversa', 'snoozed a conversation'],
  'wake-conversation': ['retomou uma conversa adiada', 'woke a conversation'],
  'pin-switch': ['ligou ou desligou ferramentas em uma conversa', 'switched tools on or off in a conversation'],
  'unpin-switch': ['restaurou as ferramentas de uma conversa', "restored a conversation's tools"],
  'ask-consent': ['pediu autorização', 'asked for consent'],
  'withdraw-consent': ['retirou um pedido de autorização', 'withdrew a request for consent'],
  'decide-consent': ['decidiu o pedido de um assistente', "decided an assistant's request"],
  'send-message': ['enviou uma mensagem', 'sent a message'],
  'cancel-message': ['cancelou uma mensagem', 'cancelled a message'],
  'create-note': ['escreveu uma nota', 'wrote a note'],
  'decide-approval': ['decidiu um pedido de aprovação', 'decided an approval'],
  'install-pack': ['instalou um pacote com o agente', 'installed a pack with the agent'],
  'update-agent-draft': ['alterou o rascunho de um agente', "changed an agent's draft"],
  'discard-agent-draft': ['descartou o rascunho de um agente', "discarded an agent's draft"],
  'publish-agent-draft': ['publicou o rascunho de', 'published the draft of'],
  'restore-agent-version': ['restaurou uma versão de', 'rolled back'],
  'save-conversation-as-test': ['salvou uma conversa como teste', 'saved a conversation as a test'],
  'save-simulation-as-test': ['salvou uma simulação como teste', 'saved a simulation as a test'],
  'run-mcp-tool': ['executou uma ferramenta à mão', 'ran a tool by hand'],
  'sign-in-mcp-account': ['entrou de novo em um MCP server', 'signed in to an MCP server again'],
  'rotate-webhook-secret': ['trocou o segredo de um webhook', "rotated a webhook's secret"],
  'replay-webhook-delivery': ['reenviou uma entrega de webhook', 'replayed a webhook delivery'],
  'replay-failed-webhook-deliveries': ['reenviou as entregas que falharam', 'replayed the failed deliveries'],
} as const

const verbs = {
  create: ['criou', 'created'],
  add: ['adicionou', 'added'],
  update: ['alterou', 'changed'],
  set: ['alterou', 'changed'],
  rename: ['renomeou', 'renamed'],
  replace: ['substituiu', 'replaced'],
  delete: ['excluiu', 'deleted'],
  remove: ['removeu', 'removed'],
  revoke: ['revogou', 'revoked'],
  reset: ['renovou', 'reset'],
  test: ['testou', 'tested'],
  check: ['verificou', 'checked'],
  sync: ['sincronizou', 'synced'],
  refresh: ['releu', 'reread'],
  import: ['importou', 'imported'],
  upload: ['enviou', 'uploaded'],
} as const

const nouns = {
  agent: ['agente', 'agent'],
  test: ['teste', 'test'],
  'api-key': ['chave de API', 'API key'],
  channel: ['número', 'number'],
  templates: ['templates', 'templates'],
  contact: ['contato', 'contact'],
  conversation: ['conversa', 'conversation'],
  conversion: ['conversão', 'conversion'],
  'conversion-settings': ['o envio de conversões à Meta', 'the reporting of conversions to Meta'],
  'inbox-settings': ['as configurações do atendimento', 'the inbox settings'],
  invitation: ['convite', 'invitation'],
  'mcp-server': ['MCP server', 'MCP server'],
  'saved-mcp-server': ['MCP server', 'MCP server'],
  'mcp-account': ['conta de MCP server', 'MCP server account'],
  'model-provider': ['provedor de IA', 'AI provider'],
  operator: ['operador', 'operator'],
  prices: ['os preços', 'the prices'],
  'quick-reply': ['resposta rápida', 'quick reply'],
  tenant: ['empresa', 'business'],
  'own-tenant': ['as configurações de', 'the settings of'],
  'webhook-endpoint': ['webhook', 'webhook'],
  upload: ['arquivo', 'file'],
  booking: ['agendamento', 'booking'],
  'simulated-bookings': ['agendamentos simulados', 'simulated bookings'],
  'calendar-feed': ['o link do calendário', 'the calendar feed'],
  service: ['serviço', 'service'],
  'staff-member': ['profissional', 'staff member'],
  'time-off': ['folga', 'time off'],
  'agenda-settings': ['as configurações da agenda', 'the agenda settings'],
  product: ['produto', 'product'],
  products: ['produtos', 'products'],
  fact: ['fato sobre um contato', 'fact about a contact'],
  notebook: ['as anotações do agente', "the agent's notebook"],
  page: ['página', 'page'],
  'image-settings': ['a geração de imagens', 'the image settings'],
  'web-search-settings': ['a busca na web', 'the web search settings'],
  'knowledge-settings': ['as configurações do conhecimento', 'the knowledge settings'],
  'knowledge-source': ['fonte de conhecimento', 'knowledge source'],
  'knowledge-file': ['arquivo de conhecimento', 'knowledge file'],
  'knowledge-page': ['página de conhecimento', 'knowledge page'],
} as const

const fields = {
  name: ['nome', 'name'],
  role: ['papel', 'role'],
  status: ['status', 'status'],
  statuses: ['status', 'statuses'],
  hours: ['horários', 'hours'],
  time_zone: ['fuso horário', 'time zone'],
  locale: ['idioma', 'language'],
  resolve_after_hours: ['prazo para resolver', 'idle time'],
  message_days: ['mensagens', 'messages'],
  trace_days: ['detalhes das respostas', 'traces'],
  notices: ['avisos', 'notices'],
  contact_fields: ['campos do contato', 'contact fields'],
  fields: ['campos', 'fields'],
  tags: ['etiquetas', 'tags'],
  add_tags: ['etiquetas', 'tags'],
  remove_tags: ['etiquetas', 'tags'],
  instructions: ['instruções', 'instructions'],
  model: ['modelo', 'model'],
  provider_id: ['provedor', 'provider'],
  agent_id: ['agente', 'agent'],
  tools: ['ferramentas', 'tools'],
  toolkit: ['ferramentas nativas', 'built-in tools'],
  sub_agents: ['subagentes', 'sub-agents'],
  permission_mode: ['permissões', 'permissions'],
  approval_timeout_ms: ['prazo de aprovação', 'approval time limit'],
  follow_ups: ['lembretes', 'follow-ups'],
  url: ['endereço', 'address'],
  base_url: ['endereço', 'address'],
  auth: ['autenticação', 'authentication'],
  headers: ['cabeçalhos', 'headers'],
  api_key: ['chave de API', 'API key'],
  access_token: ['token de acesso', 'access token'],
  app_secret: ['segredo do app', 'app secret'],
  enabled: ['ligado ou desligado', 'on or off'],
  events: ['eventos', 'events'],
  description: ['descrição', 'description'],
  budget: ['orçamento', 'budget'],
  storage_mb: ['armazenamento', 'storage'],
  concurrent_turns: ['respostas ao mesmo tempo', 'replies at once'],
  contact_turns: ['respostas por cliente', 'replies to one customer'],
  requests_per_minute: ['chamadas por minuto', 'requests a minute'],
  shortcut: ['atalho', 'shortcut'],
  text: ['texto', 'text'],
} as const

/** Translates the API's names. One that is not listed yet has no translation. */
function dictionary(phrases: Record<string, readonly [string, string]>) {
  const t = defineText(phrases).t as (key: string) => string
  return (key: string) => (Object.hasOwn(phrases, key) ? t(key) : undefined)
}

const sentence = dictionary(sentences)
const verb = dictionary(verbs)
const noun = dictionary(nouns)
const field = dictionary(fields)
const spaced = (name: string) => name.replace(/[-_]/g, ' ')

/** What was done, to follow the actor's name and precede the object's. */
export function deed({ operation }: Schemas['AuditEntry']) {
  const [, action = '', object = ''] = operation.match(/^(\w+)-(.+)$/) ?? []
  return sentence(operation) ?? (verb(action) ? `${verb(action)} ${noun(object) ?? spaced(object)}` : spaced(operation))
}

/** The fields that an update set. */
export const changes = (entry: Schemas['AuditEntry']) =>
  entry.operation.startsWith('update-')
    ? [...new Set(entry.fields.map((name) => field(name) ?? spaced(name)))].join(', ')
    : ''
