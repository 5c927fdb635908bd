import type { Element } from '@/whatsapp'

const site = 'https://padaria.example'
const order = (id: string) => [{ id, title: 'Quero este' }]

export const samples: Element[] = [
  {
    type: 'text',
    text: `Seu pedido *1042* saiu _agora há pouco_, por ~R$ 8~ frete grátis.\n- Código \`BR_10_42\`\n- Acompanhe em ${site}/a_b_c.\n> <img src=x onerror=alert(1)> é só texto`,
  },
  {
    type: 'buttons',
    header: 'Entrega',
    text: 'Posso confirmar para amanhã às 9h?',
    footer: 'Padaria Aurora',
    buttons: [
      { id: 'yes', title: 'Confirmar' },
      { id: 'other', title: 'Outro horário' },
    ],
  },
  {
    type: 'list',
    text: 'Estes são os horários livres.',
    button: 'Ver horários',
    sections: [
      { title: 'Manhã', rows: [{ id: '0830', title: '08:30', description: 'Com a Marta' }] },
      { title: 'Tarde', rows: [{ id: '1400', title: '14:00' }] },
    ],
  },
  { type: 'link', text: 'O cardápio da semana já está no ar.', label: 'Abrir o cardápio', url: site },
  {
    type: 'carousel',
    text: 'Saíram do forno hoje:',
    cards: [
      { image: `${site}/fuba.jpg`, text: '*Bolo de fubá*\nR$ 32,00', buttons: order('fuba') },
      { video: `${site}/broa.mp4`, text: '*Broa de milho*\nR$ 6,50', buttons: order('broa') },
    ],
  },
  { type: 'media', kind: 'image', url: `${site}/vitrine.jpg`, caption: 'A vitrine de hoje' },
  { type: 'media', kind: 'document', url: `${site}/boleto.pdf`, filename: 'boleto-1042.pdf' },
  { type: 'location', name: 'Padaria Aurora', address: 'Rua das Flores, 120', latitude: -25.43, longitude: -49.27 },
  { type: 'contact', name: 'Marta Lima', organization: 'Encomendas', phone: '+5541900000100' },
  {
    type: 'pix',
    text: 'É só pagar pelo app do seu banco.',
    code: '00020126',
    amount: 45,
    reference: '1042',
    merchant_name: 'Padaria Aurora',
    items: [
      { name: 'Bolo de fubá', amount: 32, quantity: 1 },
      { name: 'Broa de milho', amount: 6.5, quantity: 2 },
    ],
  },
  { type: 'paid', reference: '1042' },
  { type: 'template', name: 'pedido_a_caminho', language: 'pt_BR', parameters: { nome: 'Ana', pedido: '1042' } },
]
