import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { seriousViolations } from './support/browser.ts'
import { expect, expectAccessible, test } from './support/fixtures.ts'
import type { Shop } from './support/seed.ts'

/** Has a customer write, and the shop's agent answer by calling built-in tools. */
async function agentCalls(shop: Shop, calls: Record<string, object>) {
  const model = createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: { role: string }[] }
    const tool_calls = Object.entries(calls).map(([name, input]) => ({
      id: name,
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }))
    const message = messages.at(-1)?.role === 'tool' ? { content: 'Pronto!' } : { tool_calls }
    response.end(JSON.stringify({ choices: [{ message: { role: 'assistant', ...message }, finish_reason: 'stop' }] }))
  })
  await once(model.listen(0, '127.0.0.1'), 'listening')
  const base_url = `http://127.0.0.1:${(model.address() as AddressInfo).port}`
  const provider = await shop.api('post', '/model-providers', { body: { name: 'Roteiro', base_url, api_key: 'none' } })
  const body = { provider_id: provider.id, toolkit: ['memory', 'pages'] }
  await shop.api('patch', '/agents/{id}', { path: { id: shop.agent.id }, body })
  const customer = shop.customer('Ana Ribeiro')
  await customer.says('Quero um orçamento para a festa')
  await expect.poll(async () => (await customer.received()).at(-1)?.text).toBe('Pronto!')
  model.close()
}

const quote = `Olá, Ana! Segue o que combinamos para **40 convidados**.

## Itens

| Item | Qtd. | Unitário | Total |
|---|--:|--:|--:|
| Bolo de cenoura com cobertura | 2 | R$ 90,00 | R$ 180,00 |
| Cento de coxinhas | 3 | R$ 85,00 | R$ 255,00 |
| **Total** | | | **R$ 435,00** |

> Metade no pedido, e o resto na entrega.

- Entrega no sábado, às 14h
- Dúvidas: pedidos@aurora.example

![foto](/foto.png) <script>document.title = 'invadido'</script>`

test('a search key is tested as it is saved, and image settings are kept', async ({ page, shop, signIn }) => {
  await signIn('admin')
  await page.goto('/web-and-images')
  const key = page.getByLabel(/chave de API/i)
  await key.fill('wrong-key')
  await page.getByRole('button', { name: 'Salvar e testar' }).click()
  await expect(page.getByText('Tavily answered 401')).toBeVisible()
  await expectAccessible(page)
  await key.fill('good-key')
  await page.getByRole('button', { name: 'Salvar e testar' }).click()
  await expect(page.getByText('A chave funciona')).toBeVisible()
  await expect(key).toBeEmpty()

  await page.getByLabel('Provedor').selectOption(shop.provider.name)
  await page.getByLabel('Limite diário').fill('5')
  await page.getByRole('button', { name: 'Salvar', exact: true }).click()
  await expect(page.getByText('Alterações salvas')).toBeVisible()
  expect(await shop.api('get', '/image-settings')).toMatchObject({ provider_id: shop.provider.id, daily_limit: 5 })

  await page.getByRole('button', { name: 'Remover a chave' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Remover a chave' }).click()
  await expect(page.getByText('Sem chave')).toBeVisible()
})

test('a published page is isolated from the panel, and can be revoked', async ({ page, shop, signIn }) => {
  await signIn('admin')
  await page.goto('/published-pages')
  await expect(page.getByText('Nenhuma página publicada')).toBeVisible()
  await agentCalls(shop, { publish_page: { title: 'Orçamento da festa', markdown: quote } })
  await page.reload()
  const link = page.getByRole('link', { name: 'Orçamento da festa' })
  await expect(link).toBeVisible()
  await expectAccessible(page)

  const [published] = await Promise.all([page.context().waitForEvent('page'), link.click()])
  await expect(published).toHaveTitle('Orçamento da festa')
  await expect(published.getByRole('table')).toHaveCSS('border-collapse', 'collapse')
  await expect(published.locator('script, img')).toHaveCount(0)
  expect(await published.evaluate('origin')).toBe('null')
  // axe needs timers, which the sandbox stops.
  const copy = await page.context().newPage()
  await copy.setContent(await published.content())
  expect(await seriousViolations(copy)).toEqual([])

  await page.getByRole('button', { name: 'Revogar' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Revogar' }).click()
  await expect(page.getByRole('cell', { name: 'Revogada' })).toBeVisible()
  await published.reload()
  await expect(published.getByRole('heading', { name: 'Esta página não está disponível' })).toBeVisible()
})
