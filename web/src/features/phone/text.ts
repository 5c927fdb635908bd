import { defineText } from '@/i18n'

export const useText = defineText({
  title: ['Você é o cliente', 'You are the customer'],
  lead: [
    'Escreva para a {{shop}} como faria no WhatsApp. Só o WhatsApp é de mentira: os webhooks, o agente e as ferramentas são o código de produção.',
    'Write to {{shop}} as you would on WhatsApp. WhatsApp is a stand-in: the webhooks, the agent and the tool calls are the production code.',
  ],
  panelLead: [
    'Deixe o painel aberto ao lado para ver a conversa de Bruno chegar, assumi-la e responder.',
    "Keep the panel open beside this to see Bruno's conversation arrive, take it over and answer.",
  ],
  openPanel: ['Abrir o painel', 'Open the panel'],
  suggestions: ['Sugestões', 'Suggestions'],
  order: ['Meu pedido 1042 já saiu?', 'Has my order 1042 shipped?'],
  slots: ['Tem horário amanhã de manhã?', 'Any slots tomorrow morning?'],
  pix: ['Quero pagar', 'I want to pay'],
  bill: ['Quero a segunda via', 'Send me a copy of the bill'],
  person: ['O farol veio com defeito', 'The light arrived broken'],
  chat: ['Conversa', 'Conversation'],
  business: ['Conta comercial', 'Business account'],
  typing: ['digitando…', 'typing…'],
  begin: ['Escreva algo, ou toque em uma sugestão.', 'Write something, or tap a suggestion.'],
  withPeople: [
    'A conversa está com a equipe. Responda ou devolva ao agente pelo painel.',
    'The team has this conversation. Answer it, or hand it back to the agent, in the panel.',
  ],
  pay: ['Simular o pagamento', 'Pretend to pay'],
  message: ['Mensagem', 'Message'],
  send: ['Enviar', 'Send'],
  noDemo: ['Esta página faz parte da demonstração', 'This page is part of the demo'],
  noDemoBody: [
    'Rode “prosa demo” e abra o link Phone que ele mostra. O link muda a cada execução.',
    'Run “prosa demo” and open the Phone link that it prints. The link changes with each run.',
  ],
})
