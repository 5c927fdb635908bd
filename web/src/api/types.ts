import type { components, paths } from './schema'

export type Schemas = components['schemas']
export type Method = 'get' | 'post' | 'put' | 'patch' | 'delete'
export type AnyPath = keyof paths
export type Path<M extends Method> = { [P in AnyPath]: paths[P][M] extends undefined ? never : P }[AnyPath]

type Json<Holder> = Holder extends { content: { 'application/json': infer Value } } ? Value : undefined

/** What a call sends. */
export type Body<M extends Method, P extends AnyPath> = paths[P][M] extends { requestBody?: infer Holder }
  ? Json<Holder>
  : undefined

/** What a call answers when it succeeds. */
export type Reply<M extends Method, P extends AnyPath> = paths[P][M] extends { responses: infer Replies }
  ? Json<Replies[keyof Replies & (200 | 201 | 202 | 204)]>
  : never

/** A call's `path`, `query`, `header` and `body`. */
export type Input<M extends Method, P extends AnyPath> = (paths[P][M] extends { parameters: infer Parameters }
  ? Parameters
  : never) &
  (undefined extends Body<M, P> ? { body?: Body<M, P> } : { body: Body<M, P> })

/** The arguments after the path, which may be left out when the call requires nothing. */
export type Arguments<M extends Method, P extends AnyPath, Extra> =
  Record<never, never> extends Input<M, P> ? [input?: Input<M, P> & Extra] : [input: Input<M, P> & Extra]

export type Item<P extends AnyPath> = Reply<'get', P> extends { items: (infer One)[] } ? One : never
export type ListPath = { [P in Path<'get'>]: [Item<P>] extends [never] ? never : P }[Path<'get'>]
