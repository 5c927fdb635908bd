import { randomInt, randomUUID } from 'node:crypto'
import createClient from 'openapi-fetch'
import type { Arguments, Method, Path, Reply } from '../../src/api/types.ts'
import type { Stack } from './stack.ts'

export const password = 'uma boa prosa na varanda'

export type Api = <M extends Method, P extends Path<M>>(
  method: M,
  path: P,
  ...input: Arguments<M, P, unknown>
) => Promise<Reply<M, P>>

/** Calls the API with a key, as the panel's `request` does with a session. A refusal throws. */
export function apiFor(stack: Stack, key: string) {
  const client = createClient({ baseUrl: `${stack.apiUrl}/api/v1`, headers: { Authorization: `Bearer ${key}` } })
  return (async (method: Method, path: string, { body, ...params }: { body?: unknown } = {}) => {
    const { data, error, response } = await client.request(method as never, path as never, { body, params } as never)
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${JSON.stringify(error)}`)
    return data
  }) as Api
}

export const operatorApi = (stack: Stack) => apiFor(stack, stack.operatorToken)

export type Tenant = { id: string; name: string; api: Api }

/** A tenant with nothing set up. */
export async function createTenant(stack: Stack, name = 'Padaria Aurora'): Promise<Tenant> {
  const { id, api_key } = await operatorApi(stack)('post', '/tenants', { body: { name } })
  return { id, name, api: apiFor(stack, api_key) }
}

export const names = { owner: 'Helena Prado', admin: 'Rui Tavares', attendant: 'Bia Nogueira', operator: 'Otávio Reis' }
export type Role = keyof typeof names
export const newEmail = () => `${randomUUID().slice(0, 8)}@prosa.example`

/** A user whose password is `password`. An operator joins no tenant. */
export async function createUser(stack: Stack, tenant: Tenant, role: Role, email = newEmail()) {
  const { url = '' } = await (role === 'operator'
    ? operatorApi(stack)('post', '/operators', { body: { email } })
    : tenant.api('post', '/invitations', { body: { email, role } }))
  const token = new URL(url).hash.slice(1)
  return operatorApi(stack)('post', '/auth/redeem', { body: { token, password, name: names[role] } })
}

async function control<Out>(stack: Stack, path: string, body: object) {
  const response = await fetch(stack.controlUrl + path, { method: 'POST', body: JSON.stringify(body) })
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`)
  return (await response.json()) as Out
}

const digits = (count: number) => Array.from({ length: count }, () => randomInt(10)).join('')

/** A business number that the stand-in for Meta knows. Set its `webhookUrl` and `save` it once it is connected. */
export async function createNumber(stack: Stack, verifiedName = 'Padaria Aurora') {
  const number = {
    id: `1${digits(14)}`,
    wabaId: `2${digits(14)}`,
    token: randomUUID(),
    appSecret: digits(32),
    displayNumber: `+55 41 90000-${digits(4)}`,
    verifiedName,
    webhookUrl: '',
    /** Tells the stand-in of a change, as of `token` to make Prosa's copy a dead one. */
    save: (): Promise<void> => control(stack, '/number', number),
    addTemplate: (name: string, text: string): Promise<void> =>
      control(stack, '/template', {
        wabaId: number.wabaId,
        template: { name, language: 'pt_BR', components: [{ type: 'BODY', text }] },
      }),
  }
  await number.save()
  return number
}

export type BusinessNumber = Awaited<ReturnType<typeof createNumber>>
type Choice = { id: string; title: string }
type Attachment = { kind: string; mime: string; data: Buffer; caption?: string; filename?: string; voice?: boolean }

/** Someone on WhatsApp who writes to a number. */
export function customerOf(stack: Stack, number: BusinessNumber, name = 'Ana', phone = `55419${digits(8)}`) {
  const write = (message: object) => control<void>(stack, '/message', { number, customer: { name, phone }, ...message })
  return {
    name,
    phone,
    says: (text: string, at?: Date) => write({ text, at }),
    tapsButton: (button: Choice) => write({ button }),
    tapsRow: (row: Choice) => write({ row }),
    sends: (file: Attachment) => write({ file: { ...file, data: file.data.toString('base64') } }),
    /** What reached their phone, oldest first. */
    received: () =>
      control<{ type: string; text: string; body: unknown }[]>(stack, '/received', { numberId: number.id, to: phone }),
  }
}

/** Gives a tenant the rule-based model, the sample shop's tools, an agent and a number. */
export async function createShop(stack: Stack, tenant: Tenant) {
  const { api } = tenant
  const provider = await api('post', '/model-providers', {
    body: { name: 'Modelo de regras', base_url: stack.modelUrl, api_key: 'none' },
  })
  const server = await api('post', '/mcp-servers', {
    body: { name: 'Loja', url: stack.mcpUrl, auth: { type: 'bearer', token: stack.mcpToken } },
  })
  const { tools } = await api('post', '/mcp-servers/{id}/sync', { path: { id: server.id } })
  const agent = await api('post', '/agents', {
    body: {
      name: 'Aurora',
      instructions: stack.instructions,
      provider_id: provider.id,
      model: stack.model,
      burst_window_ms: 0,
      tools: tools.map(({ name }) => ({ server_id: server.id, name })),
    },
  })
  const number = await createNumber(stack, tenant.name)
  const channel = await api('post', '/channels', {
    body: {
      name: 'Vendas',
      agent_id: agent.id,
      phone_number_id: number.id,
      waba_id: number.wabaId,
      access_token: number.token,
      app_secret: number.appSecret,
      verify_token: randomUUID(),
    },
  })
  number.webhookUrl = stack.apiUrl + new URL(channel.webhook_url).pathname
  await number.save()
  const customer = (name?: string, phone?: string) => customerOf(stack, number, name, phone)
  return { ...tenant, provider, server, agent, channel, number, customer }
}

export type Shop = Awaited<ReturnType<typeof createShop>>
