import { defineText } from '@/i18n'

/** What to do in Meta's console, in the words of its own menus. */
export const useText = defineText({
  lead: [
    'Deixe o painel da Meta aberto em outra aba: você vai copiar quatro dados de lá e colar dois de volta.',
    "Keep Meta's console open in another tab: you will copy four values from it, and paste two back.",
  ],
  next: ['Continuar', 'Continue'],
  back: ['Voltar', 'Back'],
  finish: ['Concluir', 'Finish'],
  openApps: ['Abrir meus apps na Meta', 'Open my apps at Meta'],
  where: ['Na Meta:', 'At Meta:'],

  number: ['Qual é o número', 'Which number'],
  numberLead: [
    'Nos apps mais novos, o menu WhatsApp fica em Casos de uso › Personalizar.',
    'In newer apps, the WhatsApp menu is under Use cases › Customize.',
  ],
  phone_number_id: ['Identificação do número de telefone', 'Phone number ID'],
  phone_number_idPath: ['seu app › WhatsApp › Configuração da API', 'your app › WhatsApp › API Setup'],
  phone_number_idHint: [
    'Fica logo abaixo do número escolhido. Não é o telefone.',
    'It is just below the chosen number. It is not the phone number itself.',
  ],
  waba_id: ['Identificação da conta do WhatsApp Business', 'WhatsApp Business Account ID'],
  waba_idPath: ['seu app › WhatsApp › Configuração da API', 'your app › WhatsApp › API Setup'],
  waba_idHint: ['Fica ao lado da identificação do número.', 'It is beside the phone number ID.'],
  digits: ['Cole a identificação, que só tem algarismos', 'Paste the ID, which has only digits'],

  access: ['Acesso do Prosa', "Prosa's access"],
  accessLead: [
    'O Prosa confere o token com a Meta e guarda tudo cifrado.',
    'Prosa confirms the token with Meta, and keeps both values sealed.',
  ],
  access_token: ['Token de acesso', 'Access token'],
  access_tokenPath: [
    'Configurações do negócio › Usuários do sistema › Gerar token',
    'Business settings › System users › Generate token',
  ],
  access_tokenHint: [
    'Dê ao usuário o app e a conta do WhatsApp. Gere sem validade, com whatsapp_business_messaging e whatsapp_business_management. O token temporário expira em horas.',
    'Give the user the app and the WhatsApp account. Generate it with no expiry, with whatsapp_business_messaging and whatsapp_business_management. The temporary token expires within hours.',
  ],
  app_secret: ['Chave secreta do app', 'App secret'],
  app_secretPath: ['seu app › Configurações do app › Básico', 'your app › App settings › Basic'],
  app_secretHint: [
    'Com ela o Prosa sabe que as mensagens vêm da Meta. Se estiver errada, nenhuma chega.',
    'It is how Prosa knows that messages come from Meta. If it is wrong, none arrives.',
  ],
  unconfirmed: ['A Meta não confirmou o número', 'Meta did not confirm the number'],
  badToken: [
    'O token está errado ou expirou. Gere outro e troque-o.',
    'The token is wrong or has expired. Generate another and replace it.',
  ],
  badNumber: [
    'Confira as duas identificações e se o usuário do token tem acesso a esta conta do WhatsApp.',
    "Check both IDs, and that the token's user has access to this WhatsApp account.",
  ],
  taken: [
    'Este número já está conectado, aqui ou em outra empresa. Desconecte-o primeiro.',
    'This number is already connected, here or in another business. Disconnect it first.',
  ],

  webhook: ['Webhook', 'Webhook'],
  webhookLead: ['É por ele que as mensagens chegam ao Prosa.', 'It is how messages reach Prosa.'],
  connected: ['{{number}} conectado. Falta avisar a Meta.', '{{number}} is connected. Now tell Meta.'],
  webhookPath: ['seu app › WhatsApp › Configuração › Webhook', 'your app › WhatsApp › Configuration › Webhook'],
  callback: ['URL de callback', 'Callback URL'],
  verifyToken: ['Token de verificação', 'Verify token'],
  verifyHint: [
    'Gerado agora, e só aparece aqui. Cole os dois na Meta e clique em Verificar e salvar.',
    'Just generated, and shown only here. Paste both at Meta and click Verify and save.',
  ],
  fields: ['Depois, em Campos do webhook, assine:', 'Then, under Webhook fields, subscribe to:'],
  messages: ['Obrigatório: mensagens e confirmações de entrega.', 'Required: messages and delivery receipts.'],
  smb_message_echoes: ['Se o número também é usado no celular.', 'If the number is also used in the phone app.'],
  message_template_status_update: ['Mantém os templates em dia.', 'Keeps templates up to date.'],
  account_update: ['Avisa de restrições na conta.', 'Warns of restrictions on the account.'],
  user_preferences: ['Respeita quem não quer marketing.', 'Respects those who want no marketing.'],
  notPublic: [
    'A Meta só chama endereços públicos com https. Peça ao operador para ajustar PROSA_PUBLIC_URL.',
    'Meta calls only public https addresses. Ask the operator to set PROSA_PUBLIC_URL.',
  ],

  warnings: ['Falta ajustar na Meta', 'Left to fix at Meta'],
  unregistered: [
    'O número ainda não pode enviar. Registre-o no Gerenciador do WhatsApp.',
    'The number cannot send yet. Register it in WhatsApp Manager.',
  ],
  unsubscribed: [
    'As mensagens ainda não chegam. Confira a identificação da conta e a permissão whatsapp_business_management, e verifique de novo.',
    "Messages do not arrive yet. Check the account's ID and the permission whatsapp_business_management, and check again.",
  ],
  overridden: [
    'A Meta manda as mensagens desta conta para outro endereço. Remova esse desvio ou aponte-o para a URL de callback.',
    "Meta sends this account's messages elsewhere. Remove that override, or point it at the callback URL.",
  ],
})
