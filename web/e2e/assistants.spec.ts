import { expect, expectAccessible, test } from './support/fixtures.ts'

test("an assistant's message goes out only when a person allows it", async ({ page, shop, signIn, stack, request }) => {
  const ana = shop.customer('Ana Lima')
  await ana.says('Oi')
  await expect.poll(ana.received).not.toEqual([])
  await signIn('admin')
  await page.goto('/settings/assistants')
  await page.getByRole('button', { name: 'Conectar assistente' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Nome').fill('Claude do Rui')
  await dialog.getByRole('button', { name: 'Criar chave' }).click()
  const key = await dialog.getByRole('textbox', { name: 'Chave' }).inputValue()
  await expect(dialog.getByRole('tabpanel')).toContainText(`Bearer ${key}`)
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Fechar' }).click()

  async function call(name: string, input: object) {
    const reply = await request.post(`${stack.apiUrl}/mcp`, {
      headers: { Authorization: `Bearer ${key}`, Accept: 'application/json, text/event-stream' },
      data: { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } },
    })
    return JSON.parse((await reply.json()).result.content[0].text)
  }
  const send = (text: string, reason: string) =>
    call('send_message', { phone: `+${ana.phone}`, text, reason, request_id: crypto.randomUUID() })
  await send('Seu *bolo* ficou pronto!', 'O Rui pediu para avisar.')
  const { consent_id } = await send('Tudo de graça hoje', 'Uma promoção.')

  const banner = page.getByRole('region', { name: 'Pedidos de assistentes' })
  await expect(banner).toContainText('Claude do Rui pede autorização: Enviar uma mensagem para Ana Lima')
  await expectAccessible(page)
  await banner.getByRole('link', { name: 'Ver 2 pedidos' }).click()
  const cards = page.getByRole('region', { name: 'Enviar uma mensagem para Ana Lima' })
  await expect(cards.first().getByRole('figure')).toContainText('Seu bolo ficou pronto!')
  await expect(cards.first()).toContainText('O Rui pediu para avisar.')
  await expectAccessible(page)

  await cards.last().getByRole('button', { name: 'Negar' }).click()
  await dialog.getByRole('textbox').fill('Não temos promoção.')
  await dialog.getByRole('button', { name: 'Negar' }).click()
  await expect(cards).toHaveCount(1)
  expect(await call('get_consent', { consent_id })).toMatchObject({ state: 'denied', detail: 'Não temos promoção.' })

  await cards.getByRole('button', { name: 'Autorizar' }).click()
  await expect(page.getByRole('row', { name: /O Rui pediu/ })).toContainText('Feito')
  const texts = async () => (await ana.received()).map(({ text }) => text)
  await expect.poll(texts).toContain('Seu *bolo* ficou pronto!')
  expect(await texts()).not.toContain('Tudo de graça hoje')
})
