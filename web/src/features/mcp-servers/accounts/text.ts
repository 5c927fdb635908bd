import { defineText } from '@/i18n'

export const useText = defineText({
  title: ['Contas', 'Accounts'],
  lead: [
    'Os agentes usam este servidor em nome de uma destas contas.',
    'Agents use this server on behalf of one of these accounts.',
  ],
  add: ['Adicionar conta', 'Add an account'],
  empty: ['Entre para ver as ferramentas', 'Sign in to see the tools'],
  emptyLead: [
    'Este servidor usa OAuth. Adicione uma conta e entre no site do serviço.',
    "This server uses OAuth. Add an account and sign in on the service's site.",
  ],
  first: ['Principal', 'Main'],
  nameHint: [
    'Só para você distinguir as contas, como “Filial Centro”.',
    'Only to tell accounts apart, as in “North branch”.',
  ],
  taken: ['Já existe uma conta com este nome', 'An account already has this name'],
  next: ['Continuar', 'Continue'],
  since: ['Entrou', 'Signed in'],
  actions: ['Ações', 'Actions'],
  actionsOf: ['Ações de {{name}}', 'Actions for {{name}}'],
  signed_in: ['Conectada', 'Connected'],
  needs_sign_in: ['Precisa entrar', 'Needs sign-in'],
  signIn: ['Entrar', 'Sign in'],
  again: ['Entrar de novo', 'Sign in again'],
  rename: ['Renomear', 'Rename'],
  remove: ['Remover', 'Remove'],
  removeTitle: ['Remover a conta {{name}}?', 'Remove the account {{name}}?'],
  removeBody: [
    'As ferramentas que usam esta conta param até você escolher outra no agente. O acesso não é revogado no serviço.',
    'Tools that use this account stop until you choose another in the agent. Its access is not revoked at the service.',
  ],
  removed: ['Conta removida', 'Account removed'],
  signInTitle: ['Entrar como {{name}}', 'Sign in as {{name}}'],
  signInLead: [
    'Entre no site do serviço e autorize o Prosa. Esta janela se fecha sozinha quando terminar.',
    "Sign in on the service's site and authorize Prosa. This dialog closes by itself when you are done.",
  ],
  open: ['Abrir a página de login', 'Open the sign-in page'],
  link: ['Ou envie o link a quem tem a conta', 'Or send the link to whoever has the account'],
  linkHint: [
    'Vale uma vez, por 15 minutos. Quem entrar por ele passa a ser esta conta.',
    'It works once, for 15 minutes. Whoever signs in through it becomes this account.',
  ],
  connected: ['Conta conectada', 'Account connected'],
  unlisted: ['Não foi possível listar as ferramentas. Sincronize.', 'The tools could not be listed. Sync them.'],
})
