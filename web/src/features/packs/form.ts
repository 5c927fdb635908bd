import type { UseFormReturnType } from '@mantine/form'
import type { Schemas } from '@/api'
import { useText as useServerText } from '@/features/mcp-servers/form/text'
import { toPairs, toRecord, useCommonText } from '@/ui'

/** Stands in `server_id` for a server that has yet to be connected. */
export const fresh = 'new'

export const initialValues = ({ agents, servers }: Schemas['PackReview'], providerId: string) => ({
  provider_id: providerId,
  model: agents[0]?.model ?? '',
  servers: servers.map(({ name, auth, auth_header, header_names }) => ({
    name,
    server_id: auth === 'oauth' ? '' : fresh,
    url: '',
    auth: { type: auth === 'oauth' ? 'bearer' : auth, header: auth_header ?? '', token: '' },
    headers: toPairs(Object.fromEntries(header_names.map((header) => [header, '']))),
    // Never the pack's to choose.
    owner: '',
  })),
})

export type Values = ReturnType<typeof initialValues>
export type InstallForm = UseFormReturnType<Values>

export function mistakesIn({ model, servers }: Values) {
  const required = useCommonText.t('required')
  const mistakes: Record<string, string> = {}
  servers.forEach(({ server_id, url, auth, owner }, index) => {
    const at = `servers.${index}`
    if (!server_id) mistakes[`${at}.server_id`] = required
    if (server_id !== fresh) return
    if (!/^https?:\/\/./.test(url.trim())) mistakes[`${at}.url`] = useServerText.t('urlInvalid')
    if (auth.type !== 'none' && !auth.token.trim()) mistakes[`${at}.auth.token`] = required
    if (!owner) mistakes[`${at}.owner`] = useServerText.t('ownerMissing')
  })
  if (!model.trim()) mistakes.model = required
  return mistakes
}

export function toChoice({ name, server_id, url, auth, headers, owner }: Values['servers'][number]) {
  if (server_id !== fresh) return { name, server_id }
  const { type, header, token } = auth
  return {
    name,
    url,
    auth: { type, ...(type !== 'none' && { token }), ...(type === 'api_key' && { header }) },
    headers: toRecord(headers),
    own: owner === 'own',
  }
}
