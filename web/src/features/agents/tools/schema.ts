import type { Tool } from './bindings'

/** The parts of a JSON Schema that choose an input. The API is what checks a value. */
export type Shape = {
  type?: string | string[]
  format?: string
  description?: string
  default?: unknown
  enum?: unknown[]
  items?: Shape
  properties?: Record<string, Shape>
  required?: string[]
  anyOf?: Shape[]
  oneOf?: Shape[]
  $ref?: string
}

const maxDepth = 4

/** Follows references and looks through "or null", so that an optional enum is still an enum. */
function plain(shape: Shape | undefined, root: unknown, depth: number): Shape {
  if (!shape || depth > maxDepth * 2) return {}
  const variants = (shape.anyOf ?? shape.oneOf)?.filter((variant) => variant.type !== 'null')
  const target = shape.$ref
    ?.split('/')
    .slice(1)
    .reduce((node, name) => (node as Record<string, unknown> | undefined)?.[name], root) as Shape | undefined
  const inner = target ?? (variants?.length === 1 ? variants[0] : undefined)
  if (inner) return { default: shape.default, ...plain(inner, root, depth + 1) }
  const types = [shape.type ?? []].flat().filter((type) => type !== 'null')
  const fields = depth < maxDepth ? Object.entries(shape.properties ?? {}) : []
  return {
    ...shape,
    type: types.length === 1 ? types[0] : undefined,
    enum: shape.enum?.filter((value) => value !== null),
    items: shape.items && plain(shape.items, root, depth + 1),
    properties: fields.length
      ? Object.fromEntries(fields.map(([name, field]) => [name, plain(field, root, depth + 1)]))
      : undefined,
  }
}

/** The shape of each of a tool's parameters. */
export const shapesIn = (schema: unknown) => plain(schema as Shape, schema, 0).properties ?? {}

/** Lists a built-in tool's parameters as the API lists a server's. */
export const parametersIn = (schema: unknown): Tool['parameters'] =>
  Object.entries(shapesIn(schema)).map(([name, { type = 'any', description }]) => ({
    name,
    description,
    type: String(type),
    required: !!(schema as Shape).required?.includes(name),
  }))

const blanks: Record<string, unknown> = { boolean: false, integer: 0, number: 0, array: [], object: {} }

/** What a parameter holds when it is first fixed. */
export const firstValue = (shape: Shape) => shape.default ?? shape.enum?.[0] ?? blanks[String(shape.type)] ?? ''
