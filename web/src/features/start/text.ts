import { defineText } from '@/i18n'

export const useText = defineText({
  title: ['Primeiros passos', 'Getting started'],
  lead: [
    'Do zero à primeira mensagem respondida. Você só precisa de uma conta na Meta na hora de conectar o número.',
    'From nothing to a first answered message. You need a Meta account only when you connect the number.',
  ],
  progress: ['{{done}} de {{all}} passos', '{{done}} of {{all}} steps'],
  done: ['Feito', 'Done'],
  skipped: ['Pulado', 'Skipped'],
  resume: ['Voltar à lista', 'Back to the checklist'],
  review: ['Ver', 'View'],
  next: ['Próximo passo: {{step}}', 'Next step: {{step}}'],

  model: ['Conecte um modelo de IA', 'Connect an AI model'],
  modelLead: [
    'É ele que lê as mensagens e escreve as respostas. Escolha o provedor e cole a sua chave.',
    'It reads the messages and writes the replies. Choose the provider and paste your key.',
  ],
  modelAction: ['Adicionar provedor', 'Add a provider'],
  mcp_server: ['Conecte o seu sistema', 'Connect your system'],
  mcp_serverLead: [
    'Por um servidor MCP, o agente consulta pedidos, marca horários e cobra no seu sistema. Não tem um? O Prosa já vem com ferramentas prontas, como base de conhecimento, catálogo e agenda.',
    'Through an MCP server, the agent looks up orders, books and charges in your system. No server? Prosa has built-in tools, such as a knowledge base, a catalogue and a calendar.',
  ],
  mcp_serverAction: ['Novo MCP customizado', 'New custom MCP'],
  skip: ['Pular e usar as ferramentas prontas', 'Skip and use the built-in tools'],
  agent: ['Crie um agente', 'Create an agent'],
  agentLead: [
    'Diga como ele deve atender e ligue as ferramentas que ele pode usar.',
    'Tell it how to treat customers, and switch on the tools that it may use.',
  ],
  agentAction: ['Criar agente', 'Create an agent'],
  tried: ['Experimente no simulador', 'Try it in the simulator'],
  triedLead: [
    'Converse com o agente como se você fosse o cliente e veja o porquê de cada resposta.',
    'Talk to the agent as a customer would, and see the reason for each reply.',
  ],
  triedAction: ['Abrir o simulador', 'Open the simulator'],
  number: ['Conecte um número de WhatsApp', 'Connect a WhatsApp number'],
  numberLead: [
    'Mostramos onde encontrar cada dado no painel da Meta.',
    "We show you where each value is in Meta's console.",
  ],
  numberAction: ['Conectar número', 'Connect a number'],
  answered: ['Mande a primeira mensagem', 'Send the first message'],
  answeredLead: [
    'Escreva para o número pelo seu celular. Este passo se completa sozinho quando o agente responder.',
    'Write to the number from your phone. This step completes itself when the agent answers.',
  ],
  answeredAction: ['Escrever para {{number}}', 'Write to {{number}}'],
  assign: ['Escolher o agente do número', "Choose the number's agent"],
  silent: ['Sem resposta? Confira o webhook', 'No answer? Check the webhook'],

  finished: ['Seu agente já está atendendo', 'Your agent is answering'],
  finishedLead: [
    'Acompanhe as conversas e assuma qualquer uma quando quiser.',
    'Follow the conversations, and take any of them over when you like.',
  ],
  inbox: ['Ver as conversas', 'See the conversations'],
})
