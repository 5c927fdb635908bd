import { defineText } from '@/i18n'

export const useText = defineText({
  title: ['Web e imagens', 'Web and images'],
  lead: [
    'Vale para todos os agentes em que você ligar estas ferramentas.',
    'It holds for every agent that you switch these tools on for.',
  ],

  search: ['Busca na web', 'Web search'],
  searchLead: [
    'O agente pesquisa com a sua conta. Para só ler uma página, não precisa de chave.',
    'The agent searches with your account. Just reading a page needs no key.',
  ],
  hasKey: ['Chave salva: {{engine}}', 'Key saved: {{engine}}'],
  noKey: ['Sem chave', 'No key'],
  engine: ['Serviço de busca', 'Search engine'],
  key: ['Chave de API', 'API key'],
  newKey: ['Nova chave de API', 'New API key'],
  keyHint: ['Fica criptografada e não aparece de novo.', 'It is kept encrypted and never shown again.'],
  getKey: ['Obter uma chave: {{engine}}', 'Get a {{engine}} key'],
  saveAndTest: ['Salvar e testar', 'Save and test'],
  test: ['Testar', 'Test'],
  works: ['A chave funciona', 'The key works'],
  failed: ['A busca de teste falhou', 'The test search failed'],
  remove: ['Remover a chave', 'Remove key'],
  removeTitle: ['Remover a chave?', 'Remove the key?'],
  removeBody: [
    'Os agentes deixam de pesquisar na web, mas continuam lendo páginas.',
    'Agents will stop searching the web, but can still read pages.',
  ],
  removed: ['Chave removida', 'Key removed'],

  images: ['Imagens', 'Images'],
  imagesLead: [
    'O agente cria uma imagem e a envia ao cliente. O provedor cobra por cada uma.',
    'The agent has a picture made and sends it to the customer. The provider charges for each.',
  ],
  provider: ['Provedor', 'Provider'],
  agentsOwn: ['O mesmo do agente', "The agent's own"],
  model: ['Modelo de imagem', 'Image model'],
  modelHint: ['O nome exato, como o provedor o escreve.', 'Its exact name, as the provider writes it.'],
  limit: ['Limite diário', 'Daily limit'],
  limitHint: ['Imagens por conversa a cada 24 horas.', 'Images for one conversation in any 24 hours.'],
  limitRange: ['Use um número de {{min}} a {{max}}', 'Use a number from {{min}} to {{max}}'],
})
