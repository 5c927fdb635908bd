import { defineText } from '@/i18n'

export const useText = defineText({
  lead: [
    'O que o operador desta instalação permite à sua empresa, e quanto já foi usado.',
    'What the operator of this installation allows your business, and how much is used.',
  ],
  of: ['{{used}} de {{most}}', '{{used}} of {{most}}'],
  unlimited: ['{{used}}, sem limite', '{{used}}, with no limit'],
  near: ['Quase no limite', 'Near the limit'],
  reached: ['No limite', 'At the limit'],

  models: ['IA neste mês', 'AI this month'],
  modelsLead: [
    'Se o orçamento acabar, as conversas vão para a equipe. A contagem recomeça em {{date}}.',
    'If the budget runs out, conversations go to your team. The count starts again on {{date}}.',
  ],
  spent: [
    'O orçamento acabou e a IA está parada. Quando ele voltar, ela retoma as conversas que ninguém assumiu.',
    'The budget is used up and the AI has stopped. When it returns, the AI takes back the conversations that nobody has taken.',
  ],
  tokens: ['Tokens', 'Tokens'],
  cost: ['Custo', 'Cost'],
  costIn: ['Custo em {{currency}}', 'Cost in {{currency}}'],
  unpriced: ['Sem preço, e por isso fora do custo: {{models}}.', 'With no price, and so not in the cost: {{models}}.'],
  setPrices: ['Informar preços', 'Enter prices'],

  own: ['Seu orçamento', 'Your own budget'],
  ownLead: [
    'Um teto mensal só seu, dentro do que o operador permite. Você recebe um alerta aos 80%.',
    "A monthly ceiling of your own, within the operator's. You get an alert at 80%.",
  ],
  monthTokens: ['Tokens por mês', 'Tokens a month'],
  monthCost: ['Custo por mês', 'Cost a month'],
  currency: ['Moeda', 'Currency'],
  badCurrency: ['Como USD ou BRL', 'Such as USD or BRL'],
  none: ['Sem limite', 'No limit'],
  costHint: [
    'O custo usa os preços que a própria empresa informa. Tokens não dependem de preços.',
    'Cost goes by the prices that the business itself enters. Tokens need no prices.',
  ],

  storage: ['Armazenamento', 'Storage'],
  storageLead: [
    'Quando enche, novos arquivos são recusados. As mensagens dos clientes continuam chegando, sem os anexos.',
    "When it is full, uploads are refused. Customers' messages still arrive, without their files.",
  ],
  stored: ['Em uso', 'In use'],
  storedParts: ['Arquivos: {{files}}. Conhecimento: {{knowledge}}.', 'Files: {{files}}. Knowledge: {{knowledge}}.'],
  storage_mb: ['Armazenamento (MB)', 'Storage (MB)'],

  pace: ['Ritmo', 'Pace'],
  concurrent_turns: ['Respostas da IA ao mesmo tempo', 'AI replies at once'],
  concurrent_turns_past: ['As demais esperam a vez.', 'The others wait their turn.'],
  contact_turns: ['Respostas da IA por cliente, por hora', 'AI replies to one customer in an hour'],
  contact_turns_past: ['Depois, a conversa vai para a equipe.', 'Then the conversation goes to the team.'],
  requests_per_minute: ['Chamadas à API por minuto', 'API requests a minute'],
  requests_per_minute_past: ['Chaves e pessoas contam separadamente.', 'Keys and people are counted apart.'],

  limits: ['Limites', 'Limits'],
  limitsOf: ['Limites de {{name}}', 'Limits of {{name}}'],
  usedNow: ['Em uso: {{used}}', 'In use: {{used}}'],
  usedThisMonth: ['Neste mês: {{used}}', 'This month: {{used}}'],
  suspend: ['Suspender', 'Suspend'],
  suspendTitle: ['Suspender {{name}}?', 'Suspend {{name}}?'],
  suspendBody: [
    'As mensagens dos clientes continuam sendo guardadas, mas a IA para e nada é enviado. A equipe ainda pode entrar, ler e exportar.',
    "Customers' messages are still stored, but the AI stops and nothing is sent. The team can still sign in, read and export.",
  ],
  reason: ['Motivo', 'Reason'],
  reasonHint: ['Toda a equipe da empresa vai ler.', "The business's whole team will read it."],
  suspended: ['Empresa suspensa', 'Business suspended'],
  resume: ['Reativar', 'Resume'],
  resumeTitle: ['Reativar {{name}}?', 'Resume {{name}}?'],
  resumeBody: [
    'A IA responde a quem escreveu nas últimas 24 horas. Os demais ficam na fila da equipe.',
    'The AI answers those who wrote in the last 24 hours. The others wait for the team.',
  ],
  resumed: ['Empresa reativada', 'Business resumed'],
})
