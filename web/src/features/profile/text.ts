import { defineText } from '@/i18n'

export const useText = defineText({
  title: ['Meu perfil', 'My profile'],
  lead: ['Vale para todas as empresas de que você participa.', 'It holds in every business that you belong to.'],
  identity: ['Quem é você', 'Who you are'],
  identityLead: ['Seu nome aparece para a equipe nas conversas.', 'The team sees your name in conversations.'],
  password: ['Senha', 'Password'],
  passwordLead: ['Trocar a senha encerra suas outras sessões.', 'Changing it ends your other sessions.'],
  current: ['Senha atual', 'Current password'],
  next: ['Nova senha', 'New password'],
  rule: ['Pelo menos 10 caracteres.', 'At least 10 characters.'],
  change: ['Trocar a senha', 'Change password'],
  changed: ['Senha trocada', 'Password changed'],
})
