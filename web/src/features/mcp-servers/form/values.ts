import type { UseFormReturnType } from '@mantine/form'
import type { Schemas } from '@/api'
import { toRecord } from '@/ui'

/** The `source` of a server that has an address. Any other is the name of one that the operator runs. */
export const remote = ' remote'

export function valuesOf(server?: Schemas['MCPServer']) {
  const auth = server?.auth
  return {
    name: server?.name ?? '',
    source: server?.stdio ?? remote,
    url: server?.url ?? '',
    auth: {
      type: auth?.type ?? 'bearer',
      token: '',
      header: auth?.header ?? '',
      grant: auth?.grant ?? 'authorization_code',
      client_id: auth?.client_id ?? '',
      client_secret: '',
      scopes: auth?.scopes?.join(' ') ?? '',
    },
    headers: server?.header_names.map((key) => ({ key, value: '' })) ?? [],
    // Neither answer is safe to assume: one shares the customer, the other silences buttons and Pix.
    owner: server ? (server.third_party ? 'third' : 'own') : '',
    seconds: (server?.timeout_ms ?? 30_000) / 1000,
    kibibytes: (server?.max_result_bytes ?? 4 << 20) / 1024,
    max_concurrent_calls: server?.max_concurrent_calls || ('' as const),
  }
}

export type Values = ReturnType<typeof valuesOf>
export type ServerFields = UseFormReturnType<Values>

/** The API refuses the fields of any other type. */
function authOf({ type, token, header, scopes, ...client }: Values['auth']): Schemas['MCPServerAuth'] {
  const fields = {
    none: {},
    bearer: { token },
    api_key: { token, header: header.trim() },
    oauth: { ...client, scopes: scopes.split(/\s+/).filter(Boolean) },
  }
  return { type, ...fields[type] }
}

/** What creating, testing and updating have in common. */
export function settingsOf(values: Values) {
  return {
    name: values.name.trim(),
    third_party: values.owner !== 'own',
    timeout_ms: Math.round(values.seconds * 1000),
    max_result_bytes: Math.round(values.kibibytes * 1024),
    max_concurrent_calls: Number(values.max_concurrent_calls),
    ...(values.source === remote && {
      url: values.url.trim(),
      auth: authOf(values.auth),
      headers: toRecord(values.headers),
    }),
  }
}

export const inputOf = (values: Values) => ({
  ...settingsOf(values),
  stdio: values.source === remote ? undefined : values.source,
})
