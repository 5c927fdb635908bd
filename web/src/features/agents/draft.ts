import type { Schemas } from '@/api'
import { useCommonText } from '@/ui'
import { useText } from './text'

export type Agent = Schemas['AgentConfig']
export type Binding = Schemas['AgentBinding']

/** An agent's settings as the form holds them. Null clears a setting, as it does in the API. */
export type Values = Omit<Agent, 'id' | 'version' | 'created_at' | 'fallback'> & { fallback?: Agent['fallback'] | null }
export type Changes = Partial<Values>

/** What is wrong with each field, by a path such as `tools.2.fixed.phone`. */
export type Errors = Record<string, string>

/** Tells a tool from every other. A built-in one has no server. */
export const keyOf = ({ server_id = '', name }: Pick<Binding, 'server_id' | 'name'>) => `${server_id}/${name}`

const byName = ([a]: [string, unknown], [b]: [string, unknown]) => (a < b ? -1 : 1)

const canonical = (value: unknown) =>
  JSON.stringify(value ?? null, (_, part) =>
    part && typeof part === 'object' && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(byName))
      : part,
  )

export const same = (a: unknown, b: unknown) => a === b || canonical(a) === canonical(b)

export function valuesOf({ id, version, created_at, tools, ...settings }: Agent): Values {
  return { reasoning_effort: '', ...settings, tools: tools.map(({ problem, ...binding }) => binding) }
}

/** The edits that differ from `base`. Switching a tool off and on moves it in its list, which is no change. */
export function changesTo(base: Changes, edits: Changes): Changes {
  const comparable = (value: unknown) => (Array.isArray(value) ? value.map(canonical).sort() : value)
  return Object.fromEntries(
    Object.entries(edits).filter(([field, value]) => !same(comparable(value), comparable(base[field as keyof Values]))),
  )
}

/** The mistakes that are easy to make in the form, in the reader's language. The API finds the rest. */
export function mistakesIn({ name, model, fallback, sub_agents }: Values): Errors {
  const errors: Errors = {}
  for (const [field, text] of Object.entries({ name, model, 'fallback.model': fallback?.model })) {
    if (text?.trim() === '') errors[field] = useCommonText.t('required')
  }
  for (const [index, sub] of sub_agents.entries()) {
    const field = `sub_agents.${index}.name`
    if (!/^[\w-]{1,64}$/.test(sub.name)) errors[field] = useText.t('badToolName')
    else if (sub_agents.findIndex((other) => other.name === sub.name) < index)
      errors[field] = useText.t('takenToolName')
  }
  return errors
}
