import { defineText } from '@/i18n'

export const useText = defineText({
  offline: ['Sem conexão com o Prosa', 'Prosa cannot be reached'],
  forbidden: ['Você não tem acesso a isto', 'You do not have access to this'],
  missing: ['Isto não existe mais', 'This no longer exists'],
  conflict: ['Não é possível fazer isto agora', 'This cannot be done right now'],
  throttled: ['Muitas tentativas. Espere alguns minutos.', 'Too many attempts. Wait a few minutes.'],
  invalid: ['Confira os dados informados', 'Check what you entered'],
  failed: ['Algo deu errado do nosso lado', 'Something went wrong on our side'],
  checkConnection: ['Confira sua internet e tente de novo.', 'Check your connection and try again.'],
  tryAgain: ['Tente de novo em instantes.', 'Try again in a moment.'],
})
