import type { Schemas } from '@/api'
import { type Pair, toPairs, toRecord } from '@/ui'

type Turn = Schemas['TestTurn']
type Expectation = Schemas['TestExpectation']

export const kinds = [
  'calls',
  'does_not_call',
  'sends',
  'says',
  'does_not_say',
  'hands_over',
  'does_not_hand_over',
] as const

export const elementTypes = [
  'text',
  'buttons',
  'list',
  'carousel',
  'media',
  'link',
  'location',
  'contact',
  'pix',
  'template',
] as const

export const isCall = (kind: Expectation['kind']) => kind === 'calls' || kind === 'does_not_call'
export const isText = (kind: Expectation['kind']) => kind === 'says' || kind === 'does_not_say'

const show = (value: unknown, indent?: number) =>
  typeof value === 'string' ? value : JSON.stringify(value, null, indent)

/** Text is a value only if that would be shown as the same text, so nothing typed is lost: not a long number's digits. */
function parse(text: string, indent?: number): unknown {
  try {
    const value = JSON.parse(text)
    return value !== null && show(value, indent) === text ? value : text
  } catch {
    return text
  }
}

const pairsOf = (object: unknown): Pair[] =>
  Object.entries(object ?? {}).map(([key, value]) => ({ key, value: show(value) }))

function objectOf(pairs: Pair[]) {
  const entries = Object.entries(toRecord(pairs)).map(([key, text]) => [key, parse(text)])
  return entries.length ? Object.fromEntries(entries) : undefined
}

export function expectationValues({ kind, tool = '', text = '', element, ...rest }: Expectation) {
  const { type = 'pix', ...fields } = (element ?? {}) as { type?: string }
  return { kind, tool, text, type, arguments: pairsOf(rest.arguments), fields: pairsOf(fields) }
}

export const resultValues = ({ tool, result, is_error = false, ...rest }: Schemas['TestResult']) => ({
  tool,
  is_error,
  arguments: pairsOf(rest.arguments),
  result: show(result, 2),
})

/** As a `datetime-local` input takes it: in the reader's time zone. */
const localTime = (at: string) =>
  new Date(Date.parse(at) - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16)

export const turnValues = ({ at, messages, approve = false, notes = '', results = [], expect = [] }: Turn) => ({
  at: at ? localTime(at) : '',
  messages,
  approve,
  notes,
  results: results.map(resultValues),
  expect: expect.map(expectationValues),
})

export const blankTurn: Turn = { messages: [{ text: '' }], expect: [{ kind: 'says' }] }

/** A test as its form holds it. */
export const valuesOf = ({ name, contact, turns }: Schemas['TestSpec']) => ({
  name,
  contact: { name: contact?.name ?? '', phone: contact?.phone ?? '', fields: toPairs(contact?.fields) },
  turns: turns.map(turnValues),
})

export type Values = ReturnType<typeof valuesOf>

export const specOf = ({ name, contact, turns }: Values): Schemas['TestSpec'] => ({
  name,
  contact: { ...contact, phone: contact.phone.replace(/\D/g, ''), fields: toRecord(contact.fields) },
  turns: turns.map((turn) => ({
    ...turn,
    at: turn.at ? new Date(turn.at).toISOString() : undefined,
    results: turn.results.map((one) => ({ ...one, arguments: objectOf(one.arguments), result: parse(one.result, 2) })),
    expect: turn.expect.map(({ kind, tool, text, type, fields, ...rest }) => ({
      kind,
      ...(isCall(kind) && { tool, arguments: objectOf(rest.arguments) }),
      ...(isText(kind) && { text }),
      ...(kind === 'sends' && { element: { type, ...objectOf(fields) } }),
    })),
  })),
})
