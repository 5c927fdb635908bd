/** The part of JSON Schema that a form can draw. It comes from a server, so any of it may be missing or odd. */
export type Schema = {
  $ref?: string
  anyOf?: unknown[]
  oneOf?: unknown[]
  allOf?: unknown[]
  type?: string | string[]
  description?: string
  format?: string
  default?: unknown
  enum?: unknown[]
  items?: unknown
  properties?: Record<string, unknown>
  required?: string[]
}

const maxHops = 16

/** Reads an object's own field, whatever it is called. */
export const fieldOf = (holder: unknown, name: string): unknown =>
  holder && Object.hasOwn(holder, name) ? (holder as Record<string, unknown>)[name] : undefined

/** Follows references, and unwraps "this or null", down to a schema with one `type` if there is one. */
export function resolve(given: unknown, root: unknown, hops = maxHops): Schema {
  if (!given || typeof given !== 'object' || !hops) return {}
  const { $ref, anyOf, oneOf, allOf, ...own } = given as Schema
  const branches = [anyOf ?? oneOf ?? allOf ?? []].flat().filter((branch) => fieldOf(branch, 'type') !== 'null')
  const target =
    typeof $ref === 'string'
      ? $ref
          .split('/')
          .slice(1)
          .reduce((holder, name) => fieldOf(holder, name.replaceAll('~1', '/').replaceAll('~0', '~')), root)
      : branches.length === 1 && branches[0]
  const schema = { ...resolve(target, root, hops - 1), ...own }
  const types = [schema.type ?? (schema.properties ? 'object' : [])].flat().filter((type) => type !== 'null')
  return {
    ...schema,
    type: types.length === 1 ? types[0] : undefined,
    description: typeof schema.description === 'string' ? schema.description : undefined,
    enum: Array.isArray(schema.enum) ? schema.enum : undefined,
    required: Array.isArray(schema.required) ? schema.required : [],
  }
}

export const hasFields = (schema: Schema) => schema.type === 'object' && Object.keys(schema.properties ?? {}).length > 0

export function parseOrText(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}
