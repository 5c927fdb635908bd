import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import type { Page } from '@playwright/test'
import { expect, expectAccessible, test } from './support/fixtures.ts'

const tool = (name: string, properties = {}) => ({
  name,
  description: `Opera o cadastro ${name} no ERP.`,
  inputSchema: { type: 'object', properties },
})

/** An MCP server that lists whatever is in `tools`. */
async function serve(tools: object[]) {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end()
    const { id, method } = (await json(request)) as { id?: number; method: string }
    if (id === undefined) return response.writeHead(202).end()
    const result = {
      initialize: {
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'erp', version: '1' },
      },
      'tools/list': { tools },
    }[method]
    const outcome = result ? { result } : { error: { code: -32601, message: 'no such method' } }
    response.setHeader('Content-Type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }))
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

async function choose(page: Page, name: string, option: string) {
  await page.getByRole('combobox', { name, exact: true }).click()
  await page.getByRole('option', { name: option, exact: true }).click()
}

async function save(page: Page) {
  await page.getByRole('button', { name: 'Publicar' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Publicar', exact: true }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
}

test('a tool among 200 is found, fixed by type, and mended after its server changes', async ({
  page,
  shop,
  signIn,
}) => {
  const parameters = {
    telefone: { type: 'string' },
    parcelas: { type: 'integer', maximum: 12 },
    filial: { anyOf: [{ enum: ['centro', 'norte'], type: 'string' }, { type: 'null' }] },
  }
  const tools = [...Array.from({ length: 199 }, (_, n) => tool(`tabela_${n}`)), tool('venda', parameters)]
  const erp = await shop.api('post', '/mcp-servers', { body: { name: 'ERP', url: await serve(tools) } })
  const path = { id: shop.agent.id }
  const stored = async () =>
    (await shop.api('get', '/agents/{id}', { path })).tools.filter((one) => one.server_id === erp.id)
  await signIn('admin')
  await page.goto(`/agents/${path.id}?tab=tools`)
  await page.getByRole('switch', { name: 'tabela_0', exact: true }).check()
  await page.getByRole('searchbox').fill('VENDA cadastro')
  await page.getByRole('switch', { name: 'venda' }).check()
  await page.getByRole('button', { name: /^venda/ }).click()
  await page.getByRole('group', { name: 'telefone' }).getByText('Campo do contato').click()
  await page.getByRole('group', { name: 'filial' }).getByText('Valor fixo').click()
  await choose(page, 'Valor de filial', 'norte')
  await page.getByRole('group', { name: 'parcelas' }).getByText('Valor fixo').click()
  await page.getByLabel('Valor de parcelas').fill('30')
  await expect(page.getByLabel('Valor de parcelas')).toHaveAttribute('aria-invalid', 'true')
  await page.getByLabel('Valor de parcelas').fill('3')
  await choose(page, 'Permissão', 'Pedir aprovação')
  await choose(page, 'Quem aprova', 'O cliente')
  await save(page)
  const fixed = { telefone: { $context: 'contact.phone' }, filial: 'norte' }
  const venda = { server_id: erp.id, name: 'venda', permission: 'ask', approver: 'customer' }
  expect((await stored())[1]).toEqual({ ...venda, fixed: { ...fixed, parcelas: 3 } })

  tools.splice(0, 200, tool('venda', { ...parameters, parcelas: undefined }))
  await shop.api('post', '/mcp-servers/{id}/sync', { path: { id: erp.id } })
  await page.reload()
  await expect(page.getByText('O parâmetro parcelas deixou de existir')).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Remover do agente' }).click()
  await page.getByRole('button', { name: 'Descartar o valor fixo' }).click()
  await save(page)
  expect(await stored()).toEqual([{ ...venda, fixed }])
})

test('one save holds every tab, and leaves a colleague’s change alone', async ({ page, shop, signIn }) => {
  const path = { id: shop.agent.id }
  const { provider_id, model } = shop.agent
  const sub = await shop.api('post', '/agents', {
    body: { name: 'Cobrança', instructions: 'Cobre.', provider_id, model },
  })
  const tab = (name: string) => page.getByRole('tab', { name }).click()
  await signIn('admin')
  await page.goto('/agents')
  await page.getByRole('link', { name: 'Aurora', exact: true }).click()
  await page.getByRole('switch', { name: 'Ter um modelo reserva' }).check()
  await tab('Ferramentas')
  await page.getByRole('switch', { name: 'Memória' }).check()
  await choose(page, 'Adicionar subagente', 'Cobrança')
  await tab('Permissões')
  await page.getByRole('radio', { name: 'Pedir antes de alterar' }).check()
  await tab('Follow-ups')
  await page.getByRole('switch', { name: 'Retomar a conversa' }).check()
  await tab('Avançado')
  await page.getByLabel('Espera antes de responder').fill('1,5')
  await page.getByLabel('Temperatura').pressSequentially('0,05')
  await shop.api('patch', '/agents/{id}', { path, body: { instructions: 'De um colega.' } })

  await page.getByRole('button', { name: 'Salvar rascunho' }).click()
  await expect(page.getByRole('combobox', { name: 'Modelo reserva' })).toBeFocused()
  await page.keyboard.type('outro-modelo')
  await save(page)
  expect(await shop.api('get', '/agents/{id}', { path })).toMatchObject({
    instructions: 'De um colega.',
    fallback: { provider_id, model: 'outro-modelo' },
    toolkit: ['memory'],
    sub_agents: [{ agent_id: sub.id, name: 'cobranca' }],
    permission_mode: 'ask_writes',
    follow_ups: { quiet: { after_minutes: 120, max_times: 1 } },
    burst_window_ms: 1500,
    temperature: 0.05,
  })

  await page.getByRole('button', { name: 'Mais ações' }).click()
  await page.getByRole('menuitem', { name: 'Duplicar' }).click()
  await expect(page.getByRole('heading', { name: 'Aurora (cópia)' })).toBeVisible()
})

test('on a phone, a list is tapped in the simulator and a real turn has its page', async ({ page, shop, signIn }) => {
  await shop.customer().says('Quero pagar')
  await signIn('admin')
  await page.setViewportSize({ width: 390, height: 844 })
  await page.goto(`/agents/${shop.agent.id}?tab=simulator`)
  await page.getByRole('textbox', { name: 'Mensagem' }).fill('Tem horário na terça?')
  await page.getByRole('button', { name: 'Enviar' }).click()
  await page
    .getByRole('log')
    .getByRole('button', { name: /horários/i })
    .click()
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /\d\d[:h]/ })
    .first()
    .click()
  await page.getByRole('button', { name: 'Não executar' }).click()
  await page.getByRole('button', { name: 'Por que esta resposta' }).nth(1).click()
  await expect(page.getByRole('button', { name: /^reservar_horario (Não executada|Falhou)/ })).toBeVisible()

  const [conversation] = (await shop.api('get', '/conversations')).items
  const [turn] = (await shop.api('get', '/conversations/{id}/turns', { path: { id: conversation?.id ?? '' } })).items
  await page.goto(`/turns/${turn?.id}`)
  await expect(page.getByText('Aqui está o Pix do pedido 1042.')).toBeVisible()
  await page.getByRole('button', { name: 'Prompt enviado ao modelo' }).click()
  await expect(page.getByText('Quero pagar')).toBeVisible()
  await expectAccessible(page)
})
