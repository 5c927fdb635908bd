import createClient from 'openapi-fetch'
import { Problem } from './problem'
import { currentTenant } from './tenant'
import type { Arguments, Method, Path, Reply, Schemas } from './types'

const baseUrl = '/api/v1'

/** `bearer` is a credential to use in place of the session. */
type Extras = { signal?: AbortSignal; bearer?: string }
export type Untyped = Extras & { path?: object; query?: object; header?: object; body?: unknown }
type Outcome = { data?: unknown; error?: Partial<Schemas['Problem']>; response: Response }

const send = createClient({ baseUrl }).request as unknown as (
  method: Method,
  path: string,
  init: object,
) => Promise<Outcome>

export async function untypedRequest(method: Method, path: string, { body, signal, bearer, ...params }: Untyped = {}) {
  const headers = { 'Prosa-Tenant': currentTenant(), Authorization: bearer && `Bearer ${bearer}` }
  const init =
    body instanceof Blob
      ? { headers: { ...headers, 'Content-Type': body.type }, bodySerializer: () => body }
      : { headers }
  const { data, error, response } = await send(method, path, { params, body, signal, ...init }).catch((cause) => {
    throw signal?.aborted ? cause : new Problem(0)
  })
  if (response.ok) return data
  // Asking who is signed in, or trying a password, may answer 401 with no session having ended.
  if (response.status === 401 && !bearer && !path.startsWith('/auth/') && !(method === 'get' && path === '/me')) {
    location.assign(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`)
  }
  throw new Problem(response.status, error)
}

/**
 * Calls the API in the current tenant and returns the reply's body, or throws a Problem:
 * `request('patch', '/agents/{id}', { path: { id }, body })`.
 */
export const request = untypedRequest as <M extends Method, P extends Path<M>>(
  method: M,
  path: P,
  ...input: Arguments<M, P, Extras>
) => Promise<Reply<M, P>>

/** The address of a GET that the browser makes by itself, as for an image or a download. */
export function apiUrl(path: string, query: Record<string, string> = {}) {
  return `${baseUrl}${path}?${new URLSearchParams({ ...query, tenant: currentTenant() ?? '' })}`
}

/** Sends a file, whose `kind` and `url` then go in a media element. */
export const upload = (file: File) =>
  untypedRequest('post', '/uploads', { query: { filename: file.name }, body: file }) as Promise<
    Reply<'post', '/uploads'>
  >
