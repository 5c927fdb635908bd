import { currentLanguage } from '@/i18n'

/** The refusals that people meet in ordinary work, as the API words them and in Portuguese. */
const portuguese: [RegExp, string][] = [
  [/^(.+) already has this conversation$/, '$1 já assumiu esta conversa.'],
  [/^the customer has not written in the last 24.*/, 'O cliente não escreve há mais de 24 horas. Envie um template.'],
  [/^the customer has opted out of marketing.*/, 'O cliente pediu para não receber mensagens de marketing.'],
  [/^the conversation's number is disconnected$/, 'O número desta conversa está desconectado. Avise um administrador.'],
  [/^(\d+) messages are already waiting.*/, 'Já há $1 mensagens na fila para este cliente. Espere que saiam.'],
  [/^only a .* message can be cancelled.*/, 'Esta mensagem já saiu da fila e não pode ser cancelada.'],
  [/^only a .* message can be sent again.*/, 'Esta mensagem já foi enviada ou está na fila.'],
  [/^only a conversation .* can be snoozed.*/, 'Só é possível adiar uma conversa que está na fila ou com a equipe.'],
  [/^must be in the future, and within a year$/, 'Escolha uma data futura, em até um ano.'],
  [/^the customer has written since this suggestion.*/, 'O cliente escreveu depois desta sugestão. Peça outra.'],
  [/^this suggestion (is|has) already.*/, 'Esta sugestão já foi usada ou descartada.'],
  [/^this draft has already been sent$/, 'Este rascunho já foi enviado.'],
  [/^it is already \w+$/, 'Este pedido já foi decidido ou encerrado.'],
  [/^it has expired$/, 'O prazo deste pedido acabou.'],
  [/^the conversation is with people.*/, 'A conversa está com a equipe. Devolva-a à IA para o agente continuar.'],
  [/^only the customer can confirm.*/, 'Só o cliente pode confirmar esta ação.'],
  [/^this Pix has been paid$/, 'Este Pix já foi pago.'],
  [/^the file is not stored yet.*/, 'O arquivo ainda está chegando. Tente de novo em instantes.'],
  [/^WhatsApp does not send .*/, 'O WhatsApp não aceita este tipo de arquivo. Tente JPEG, PNG, MP4 ou PDF.'],
  [/^\d+ bytes, and WhatsApp's limit.*/, 'O arquivo passa do tamanho que o WhatsApp aceita. Envie um menor.'],
  [/^says .*, but the file looks like.*/, 'O conteúdo do arquivo não corresponde à extensão dele.'],
  [/^must be given, and the file must not be empty$/, 'O arquivo está vazio.'],
  [/^(not a phone number|start it with \+).*/, 'Informe o telefone com + e o código do país, como +55 11 98000-0001.'],
  [/^not an e-mail address.*/, 'Informe um e-mail como ana@example.com.'],
  [/^that time is already taken$/, 'Este horário já está ocupado.'],
  [/^they have bookings to come \((\d+)\).*/, 'Há agendamentos futuros ($1). Remarque ou cancele antes.'],
  [/^another has this name$/, 'Este nome já está em uso.'],
  [/^the agent is still answering$/, 'O agente ainda está respondendo.'],
  [/^a call waits for your decision.*/, 'Uma chamada espera a sua decisão. Permita ou negue antes.'],
  [/^no agent has finished a turn here.*/, 'O agente ainda não respondeu nesta conversa.'],
  [/^version (\d+) has been published since.*/, 'Alguém acabou de publicar a versão $1. Confira o que muda.'],
  [/^someone has just edited the draft.*/, 'Alguém acabou de editar o rascunho. Confira e tente de novo.'],
  [/^version (\d+) cannot be restored: its tool (".*?"):.*/, 'A ferramenta $2 da versão $1 mudou ou não existe mais.'],
  [/^this person is already a member$/, 'Esta pessoa já faz parte da equipe.'],
  [/^this is the tenant's only owner.*/, 'Este é o único proprietário. Nomeie outro antes.'],
  [/^is not the account's password$/, 'Esta não é a sua senha atual.'],
  [/^is too easy to guess.*/, 'Fácil demais de adivinhar. Tente algumas palavras sem relação entre si.'],
  [/^must not be your e-mail address$/, 'A senha não pode ser o seu e-mail.'],
  [/^the operator has suspended this account.*/, 'A conta está suspensa: só é possível consultar e exportar.'],
  [/.*this month's budget for models is used up.*/, 'O orçamento de IA deste mês acabou.'],
  [/^the account's storage has no room.* of (\d+) MB.*/, 'O arquivo não cabe nos $1 MB de armazenamento da conta.'],
  [/^the account is over its limit of (\d+) requests.*/, 'A conta passou de $1 chamadas por minuto.'],
  [/^is above the operator's budget of (.+)$/, 'Passa do orçamento do operador, que é de $1.'],
  [/^too many attempts; try again in (\d+) min$/, 'Tente de novo em $1 min.'],
  [/^(is required|must not be (blank|empty)|expected length >= 1)$/, 'Preencha este campo.'],
  [/^(?:must have at least|expected length >=) (\d+)(?: characters)?$/, 'Use pelo menos $1 caracteres.'],
  [/^(?:must have at most|expected length <=) (\d+)(?: characters)?$/, 'Use no máximo $1 caracteres.'],
  [/^expected number >= (\S+)$/, 'O mínimo é $1.'],
  [/^expected number <= (\S+)$/, 'O máximo é $1.'],
  [/^no such [\w ]+$/, 'Pode ter sido excluído, ou o endereço está errado.'],
]

/** A refusal in the reader's language, or as it came if it is not a common one. */
export function translate(refusal: string) {
  if (currentLanguage() === 'en') return refusal
  const cause = refusal.replace(/^[\w.[\]-]+: /, '') // a detail starts with the field at fault
  const found = portuguese.find(([english]) => english.test(cause))
  return found ? cause.replace(...found) : refusal
}
