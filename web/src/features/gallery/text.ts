import { defineText } from '@/i18n'

export const useText = defineText({
  title: ['Galeria', 'Gallery'],
  lead: [
    'As mensagens que uma ferramenta pode enviar, e as peças do painel.',
    'The messages that a tool can send, and the panel’s pieces.',
  ],
  elements: ['Mensagens', 'Messages'],
  pieces: ['Peças', 'Pieces'],
  headers: ['Cabeçalhos', 'Headers'],
  key: ['Chave de API', 'API key'],
  empty: ['Nenhum pedido ainda', 'No orders yet'],
  emptyBody: ['Um estado vazio diz para que a tela serve.', 'An empty state says what the screen is for.'],
  step: ['E qual é o próximo passo.', 'And what the next step is.'],
})
