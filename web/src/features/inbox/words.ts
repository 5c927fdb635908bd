import { defineCodes } from '@/i18n'
import type { Summary } from './types'

const reasons = {
  handover: ['A IA pediu ajuda', 'The AI asked for help'],
  tool: ['Uma ferramenta chamou a equipe', 'A tool called the team'],
  unanswered_request: ['Pedido da IA sem resposta', 'The AI’s request went unanswered'],
  model_down: ['O modelo está fora do ar', 'The model is down'],
  model_refused: ['O modelo se recusou', 'The model refused'],
  model_loop: ['A IA não chegou a uma resposta', 'The AI reached no answer'],
  model_empty: ['O modelo não respondeu nada', 'The model said nothing'],
  timeout: ['A IA demorou demais', 'The AI took too long'],
  loop: ['Parece ser outro robô', 'It seems to be another bot'],
  window_closed: ['A janela de 24 h fechou', 'The 24-hour window closed'],
  undeliverable: ['A resposta não foi entregue', 'The reply was not delivered'],
  no_agent: ['Número sem agente', 'The number has no agent'],
  budget: ['O orçamento de IA acabou', 'The AI budget is used up'],
  suspended: ['A conta está suspensa', 'The account is suspended'],
  settings: ['Erro na configuração do agente', 'The agent’s settings are broken'],
  internal: ['Falha interna', 'An internal fault'],
  restored: ['Confira: pode já ter sido atendida', 'Check: it may have been answered'],
  unassigned: ['Devolvida à fila', 'Returned to the queue'],
  approval: ['A IA espera uma decisão', 'The AI awaits a decision'],
} as const

const kinds = {
  image: ['Foto', 'Photo'],
  video: ['Vídeo', 'Video'],
  audio: ['Áudio', 'Audio'],
  document: ['Documento', 'Document'],
  sticker: ['Figurinha', 'Sticker'],
  location: ['Localização', 'Location'],
  contacts: ['Contato', 'Contact'],
  order: ['Carrinho', 'Cart'],
  form: ['Formulário', 'Form'],
  system: ['Mudou de número', 'Changed their number'],
  unsupported: ['Conteúdo que o WhatsApp não repassa', 'Content that WhatsApp does not relay'],
  deleted: ['Mensagem apagada', 'Message deleted'],
} as const

const groups = {
  agenda: ['Agenda', 'Bookings'],
  catalog: ['Catálogo', 'Catalog'],
  images: ['Imagens', 'Images'],
  knowledge: ['Base de conhecimento', 'Knowledge'],
  memory: ['Memória', 'Memory'],
  pages: ['Páginas', 'Pages'],
  web: ['Busca na web', 'Web search'],
} as const

export const reasonName = defineCodes(reasons)
export const kindName = defineCodes(kinds)
export const groupName = defineCodes(groups)

/** Why a conversation needs a person, if it does. */
export function whyWaiting({ status, reason, pending_approvals }: Summary) {
  if (status === 'waiting' && reason) return reasonName(reason)
  return pending_approvals > 0 ? reasonName('approval') : undefined
}

export function previewOf({ last_message: last }: Summary) {
  if (!last) return ''
  return last.state === 'deleted' ? kindName('deleted') : last.text || kindName(last.kind)
}
