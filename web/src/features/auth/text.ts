import { defineText } from '@/i18n'

export const useText = defineText({
  tagline: ['Todo bom negócio começa com uma boa prosa.', 'Good business starts with a good chat.'],
  sampleQuestion: ['Oi! Ainda tem bolo de fubá pra hoje?', 'Hi! Any cornmeal cake left for today?'],
  sampleAnswer: [
    'Tem sim, acabou de sair do forno. O inteiro sai por *R$ 32,00*. Separo um pra você?',
    'There is, fresh out of the oven. A whole one is *R$ 32.00*. Shall I set one aside?',
  ],
  sampleYes: ['Pode separar', 'Yes, please'],
  sampleOther: ['Ver outros sabores', 'See other flavours'],

  signIn: ['Entrar', 'Sign in'],
  welcomeBack: ['Que bom ver você', 'Good to see you'],
  signInLead: ['Entre para acompanhar suas conversas.', 'Sign in to follow your conversations.'],
  password: ['Senha', 'Password'],
  wrongPassword: ['E-mail ou senha incorretos', 'Wrong e-mail address or password'],
  badEmail: ['Use um endereço como ana@exemplo.com', 'Use an address such as ana@example.com'],
  forgotLink: ['Esqueci minha senha', 'I forgot my password'],
  backToSignIn: ['Voltar para a entrada', 'Back to sign-in'],

  forgot: ['Esqueceu a senha?', 'Forgot your password?'],
  forgotLead: ['Enviamos um link para você escolher outra.', 'We will send you a link to choose another.'],
  sendLink: ['Enviar o link', 'Send the link'],
  sent: [
    'Se {{email}} tiver uma conta, o link chega em instantes e vale por uma hora.',
    'If {{email}} has an account, the link is on its way and works for an hour.',
  ],
  noMail: [
    'Esta instalação não envia e-mails. Peça um link de redefinição a quem administra a sua empresa.',
    'This installation sends no mail. Ask whoever runs your business for a reset link.',
  ],

  setup: ['Boas-vindas ao Prosa', 'Welcome to Prosa'],
  setupLead: [
    'Crie a conta de operador, que cuida desta instalação e das empresas nela.',
    'Create the operator’s account, which looks after this installation and the businesses in it.',
  ],
  operatorToken: ['Token de operador', 'Operator token'],
  operatorTokenHint: [
    'O valor de PROSA_OPERATOR_TOKEN no servidor.',
    'The value of PROSA_OPERATOR_TOKEN on the server.',
  ],
  wrongToken: ['Este não é o token desta instalação', 'This is not the token of this installation'],
  haveAccount: ['Já tenho uma conta', 'I already have an account'],
  continue: ['Continuar', 'Continue'],
  setupCommand: ['Ou rode isto no servidor e abra o link que aparecer', 'Or run this on the server and open its link'],

  opening: ['Abrindo o link', 'Opening the link'],
  spent: ['Este link não vale mais', 'This link no longer works'],
  spentLead: [
    'Ele expirou ou já foi usado. Peça outro a quem o enviou.',
    'It has expired or was used. Ask for another.',
  ],
  invite: ['Entre para a equipe de {{tenant}}', 'Join the team at {{tenant}}'],
  inviteLead: ['Seu papel será: {{role}}.', 'Your role will be: {{role}}.'],
  accept: ['Aceitar o convite', 'Accept the invitation'],
  reset: ['Escolha uma nova senha', 'Choose a new password'],
  resetLead: ['As outras sessões desta conta serão encerradas.', 'The account’s other sessions will end.'],
  saveAndEnter: ['Salvar e entrar', 'Save and sign in'],
  oneTimeLead: ['Este link entra sem senha, uma única vez.', 'This link signs you in once, with no password.'],
  yourName: ['Seu nome', 'Your name'],
  currentPassword: ['Senha atual', 'Current password'],
  newPassword: ['Nova senha', 'New password'],
  passwordRule: ['Pelo menos 10 caracteres. Uma frase funciona bem.', 'At least 10 characters. A phrase works well.'],
  passwordShort: ['Esta senha é curta demais', 'This password is too short'],
})
