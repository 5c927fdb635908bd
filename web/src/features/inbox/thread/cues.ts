import { currentLanguage } from '@/i18n'

const portuguese: [RegExp, string][] = [
  [/^The staff answered "(.*?)": /s, 'A equipe respondeu a “$1”: '],
  [/^The staff declined to answer "(.*?)"\./s, 'A equipe não respondeu a “$1”.'],
  [/^The staff approved your call to (\S+)\.$/, 'A equipe permitiu $1.'],
  [/^The staff denied your call to (\S+), so it was not made\./, 'A equipe negou $1.'],
  [/^Your question "(.*)" will get no answer\..*/s, 'A pergunta “$1” ficou sem resposta.'],
  [/^Your call to (\S+) was not made, and no longer waits.*/s, 'O pedido para usar $1 foi encerrado sem decisão.'],
  [/^A payment has just been confirmed\..*/s, 'Um pagamento foi confirmado. A IA não enviará lembrete.'],
]

/** Prosa tells a model of the staff's decisions in English. This gives them in the reader's language. */
export function wordCue(cue: string) {
  const found = currentLanguage() === 'pt-BR' && portuguese.find(([english]) => english.test(cue))
  return found ? cue.replace(...found) : cue
}
