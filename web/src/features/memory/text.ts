import { defineText } from '@/i18n'

export const useText = defineText({
  facts: ['O que o agente lembra', 'What the agent remembers'],
  noFacts: [
    'Nada ainda. Com a Memória ligada, o agente guarda aqui o que aprende sobre este contato.',
    'Nothing yet. With Memory on, the agent keeps here what it learns about this contact.',
  ],
  addFact: ['Adicionar um fato', 'Add a fact'],
  topic: ['Assunto', 'Topic'],
  topicExample: ['alergias', 'allergies'],
  fact: ['Fato', 'Fact'],
  correct: ['Corrigir {{topic}}', 'Correct {{topic}}'],
  forgetFact: ['Esquecer {{topic}}', 'Forget {{topic}}'],
  forgetTitle: ['Esquecer “{{topic}}”?', 'Forget “{{topic}}”?'],
  forget: ['Esquecer', 'Forget'],
  byAgent: ['Pelo agente', 'By the agent'],
  byStaff: ['Pela equipe', 'By the team'],

  notebook: ['Caderno da conversa', "The conversation's notebook"],
  noNotes: ['Em branco.', 'Blank.'],
  editNotebook: ['Editar o caderno', 'Edit the notebook'],
  notebookHint: [
    'O agente lê isto a cada resposta. Para algo só da equipe, use uma nota privada.',
    'The agent reads this for every answer. For something that is only for the team, use a private note.',
  ],
})
