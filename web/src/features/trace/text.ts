import { defineText } from '@/i18n'

export const useText = defineText({
  title: ['Por que esta resposta', 'Why this reply'],
  copyLink: ['Copiar link', 'Copy link'],
  openPage: ['Abrir em página inteira', 'Open as a page'],
  openConversation: ['Abrir a conversa', 'Open the conversation'],

  outcome: ['Resultado', 'Outcome'],
  copilotOutcome: ['Copilot', 'Copilot'],
  duration: ['Duração', 'Duration'],
  tokens: ['Tokens', 'Tokens'],
  cost: ['Custo', 'Cost'],
  noPrice: ['sem preço', 'no price'],
  noPriceHint: [
    'Informe o preço deste modelo nas configurações para ver o custo.',
    'Enter this model’s price in the settings to see the cost.',
  ],
  'turn.running': ['Em andamento', 'Running'],
  'turn.answered': ['Respondeu', 'Answered'],
  'turn.failed': ['Falhou', 'Failed'],
  'turn.interrupted': ['Interrompido', 'Interrupted'],
  working: ['Trabalhando…', 'Working…'],

  chose_one: ['A IA escolheu uma ferramenta', 'The AI chose a tool'],
  chose_other: ['A IA escolheu {{count}} ferramentas', 'The AI chose {{count}} tools'],
  wrote: ['A IA escreveu a resposta', 'The AI wrote the reply'],
  saidNothing: ['A IA não disse nada', 'The AI said nothing'],
  modelFailed: ['O modelo falhou', 'The model failed'],
  dropped: ['Descartada', 'Dropped'],
  droppedLead: [
    'Não foi usada: chegou outra mensagem, ou uma pessoa assumiu a conversa.',
    'It was not used: another message came, or a person took over.',
  ],
  usage: ['{{input}} tokens lidos, {{output}} escritos', '{{input}} tokens in, {{output}} out'],
  cached: ['{{tokens}} em cache', '{{tokens}} cached'],
  reasoning: ['{{tokens}} de raciocínio', '{{tokens}} of reasoning'],
  attempts_one: ['{{count}} tentativa', '{{count}} attempt'],
  attempts_other: ['{{count}} tentativas', '{{count}} attempts'],
  adjustments: ['Ajustes para o provedor aceitar o pedido', 'Changes made for the provider to accept the request'],
  approved: ['Chamada aprovada', 'Call approved'],
  approvedLead: ['Feita com os mesmos argumentos que a pessoa viu.', 'Made with the arguments that the person saw.'],

  'call.failed': ['Falhou', 'Failed'],
  'call.unknown': ['Resultado desconhecido', 'Outcome unknown'],
  'call.not_made': ['Não executada', 'Not made'],
  'call.waiting': ['Pediu a uma pessoa', 'Asked a person'],
  'call.running': ['Executando', 'Running'],
  'call.queued': ['Aguardando', 'Waiting'],
  waitingLead: [
    'Isto depende de uma pessoa. O agente continua em outra resposta, depois da decisão.',
    'This needs a person. The agent goes on in another turn, after the decision.',
  ],
  delegated: ['Subagente {{name}}', 'Sub-agent {{name}}'],
  task: ['Tarefa', 'Task'],
  modelArguments: ['O que a IA preencheu', 'What the AI filled in'],
  arguments: ['O que a ferramenta recebeu', 'What the tool got'],
  result: ['O que a IA leu', 'What the AI read'],
  rawResult: ['Resposta original da ferramenta', 'The tool’s own answer'],
  elements: ['O que pediu para enviar', 'What it asked to send'],
  key: ['chave de idempotência', 'idempotency key'],
  problems_one: ['{{count}} problema', '{{count}} problem'],
  problems_other: ['{{count}} problemas', '{{count}} problems'],
  problemsTitle: ['Partes do resultado foram recusadas', 'Parts of the result were refused'],
  ignored: ['As chaves do resultado valeram só como dados', 'The result’s keys were taken as plain data'],
  sends_one: ['Envia uma mensagem', 'Sends a message'],
  sends_other: ['Envia {{count}} mensagens', 'Sends {{count}} messages'],
  setsStatus: ['Status: {{name}}', 'Status: {{name}}'],
  addsTags: ['Põe a etiqueta {{tags}}', 'Tags {{tags}}'],
  removesTags: ['Tira a etiqueta {{tags}}', 'Untags {{tags}}'],
  converts: ['Conversão: {{name}}', 'Conversion: {{name}}'],
  final: ['Encerra a resposta', 'Ends the turn'],

  sent_one: ['Uma mensagem', 'One message'],
  sent_other: ['{{count}} mensagens', '{{count}} messages'],
  'message.received': ['Recebida', 'Received'],
  'message.deleted': ['Apagada', 'Deleted'],
  'message.note': ['Nota interna', 'Private note'],
  'message.queued': ['Na fila', 'Queued'],
  'message.parked': ['Retida', 'Held'],
  'message.unconfirmed': ['Sem confirmação da Meta', 'Not confirmed by Meta'],
  'message.sent': ['Enviada', 'Sent'],
  'message.delivered': ['Entregue', 'Delivered'],
  'message.read': ['Lida', 'Read'],
  'message.failed': ['Não entregue', 'Not delivered'],
  'message.cancelled': ['Cancelada', 'Cancelled'],
  'message.draft': ['Rascunho', 'Draft'],

  prompt: ['Prompt enviado ao modelo', 'Prompt sent to the model'],
  promptLead: [
    'O último pedido, refeito a partir da conversa: mostra o que foi editado ou apagado depois.',
    'The last request, rebuilt from the conversation: it shows later edits and deletions.',
  ],
  instructions: ['Instruções', 'Instructions'],
  tools_one: ['{{count}} ferramenta', '{{count}} tool'],
  tools_other: ['{{count}} ferramentas', '{{count}} tools'],
  fromCustomer: ['Cliente', 'Customer'],
  fromModel: ['IA', 'AI'],
  fromTool: ['Ferramenta', 'Tool'],
  fromProsa: ['Prosa', 'Prosa'],
})

/** Words the API's codes. One that this panel does not know is shown as it is. */
function defineCodes(phrases: Record<string, readonly [string, string]>) {
  const useCodes = defineText(phrases)
  return function useCode() {
    const t = useCodes() as (code: string) => string
    return (code: string) => (code in phrases ? t(code) : code)
  }
}

export const useStatusName = defineCodes({
  bot: ['Com a IA', 'With the AI'],
  waiting: ['Aguardando atendente', 'Waiting for a person'],
  human: ['Com atendente', 'With a person'],
  resolved: ['Resolvida', 'Resolved'],
})

export const useReason = defineCodes({
  handover: ['A IA passou a conversa para a equipe', 'The AI handed over to the team'],
  tool: ['Uma ferramenta mudou o status', 'A tool set the status'],
  unanswered_request: ['Ninguém respondeu ao pedido da IA', 'Nobody answered the AI’s request'],
  model_down: [
    'O modelo não respondeu: confira o provedor e a chave',
    'The model failed: check the provider and its key',
  ],
  model_refused: ['O modelo se recusou a responder', 'The model refused to answer'],
  model_loop: ['A IA chegou ao limite de passos sem responder', 'The AI reached its step limit with no answer'],
  model_empty: ['O modelo respondeu em branco', 'The model’s answer was empty'],
  timeout: ['A resposta passou do tempo limite do agente', 'The turn passed the agent’s time limit'],
  loop: ['Parece haver um robô do outro lado', 'There seems to be a bot on the other side'],
  window_closed: ['A janela de 24 horas fechou', 'The 24-hour window has closed'],
  undeliverable: ['A Meta não entregou a mensagem', 'Meta did not deliver the message'],
  no_agent: ['O número está sem agente', 'The number has no agent'],
  settings: ['Não foi possível carregar o agente', 'The agent could not be loaded'],
  internal: ['Erro interno: a causa está no log do worker', 'Internal error: the worker’s log has the cause'],
})
