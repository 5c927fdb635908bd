import { defineText } from '@/i18n'

export const useText = defineText({
  title: ['Simulador', 'Simulator'],
  view: ['O que mostrar', 'What to show'],
  chat: ['Conversa', 'Chat'],
  backstage: ['Bastidores', 'Backstage'],
  saveAsTest: ['Salvar como teste', 'Save as test'],
  restart: ['Recomeçar a conversa', 'Start over'],

  online: ['online', 'online'],
  typing: ['digitando…', 'typing…'],
  pretend: [
    'Você é o cliente, e nada vai para o WhatsApp. O modelo e as ferramentas são de verdade.',
    'You are the customer, and nothing goes to WhatsApp. The model and the tools are real.',
  ],
  hello: ['Oi, tudo bem?', 'Hi there'],
  whatCanYouDo: ['Com o que você pode me ajudar?', 'What can you help me with?'],
  message: ['Mensagem', 'Message'],
  send: ['Enviar', 'Send'],
  note: ['Nota para a equipe:', 'Note for the team:'],
  handBack: [
    'Numa conversa real, a IA pararia aqui. Escreva para devolver a conversa a ela.',
    'In a real conversation the AI would stop here. Write to hand it back.',
  ],
  badDraft: ['Corrija o formulário para continuar', 'Fix the form to go on'],

  pause: ['Executar de verdade?', 'Really run it?'],
  pauseLead: [
    'pode alterar dados reais. Só o simulador faz esta pergunta.',
    'may change real data. Only the simulator asks this.',
  ],
  run: ['Executar', 'Run'],
  dontRun: ['Não executar', 'Don’t run'],
  always: ['Sempre, nesta conversa', 'Always, in this chat'],
  approval: ['A IA pede aprovação', 'The AI asks for approval'],
  approvalLead: [
    'Decida como um atendente. Se aprovar, a ferramenta roda de verdade.',
    'Decide as an attendant. If you approve, the tool really runs.',
  ],
  approve: ['Aprovar', 'Approve'],
  deny: ['Recusar', 'Deny'],
  question: ['A IA pergunta à equipe', 'The AI asks the team'],
  yourAnswer: ['Sua resposta, como colega', 'Your answer, as a colleague'],
  answer: ['Responder', 'Answer'],
  decline: ['Não responder', 'Decline'],

  empty: ['Veja a IA trabalhar', 'Watch the AI work'],
  emptyLead: [
    'Mande uma mensagem e acompanhe aqui cada passo, chamada e custo. Vale o que está no formulário, mesmo sem salvar.',
    'Send a message and follow each step, call and cost here. It uses the form as it stands, saved or not.',
  ],
  state: ['Status, etiquetas e conversões', 'Status, tags and conversions'],
  tag: ['Etiqueta', 'Tag'],
  conversion: ['Conversão', 'Conversion'],
  why: ['Por que esta resposta', 'Why this reply'],
  turnOf: ['{{turn}} de {{all}}', '{{turn}} of {{all}}'],
  previous: ['Resposta anterior', 'Previous reply'],
  next: ['Próxima resposta', 'Next reply'],

  contact: ['Cliente de teste', 'Pretend customer'],
  contactLead: [
    'As ferramentas recebem estes dados, a partir da próxima mensagem.',
    'Tools are given these details, from the next message on.',
  ],
  nameless: ['Sem nome', 'No name'],
  phone: ['Telefone', 'Phone'],
  phoneLead: [
    'Com país e DDD. Deixe vazio para um cliente que não mostra o número.',
    'With the country and area codes. Leave it empty for a customer who hides it.',
  ],
  longPhone: ['Um telefone tem até 15 dígitos', 'A phone number has up to 15 digits'],
  fields: ['Campos personalizados', 'Custom fields'],
  field: ['Campo', 'Field'],
  useContact: ['Usar este cliente', 'Use this customer'],
})
