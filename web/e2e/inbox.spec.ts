import type { Page } from '@playwright/test'
import { expect, expectAccessible, test } from './support/fixtures.ts'
import type { Shop } from './support/seed.ts'

type Customer = ReturnType<Shop['customer']>

const thread = (page: Page) => page.getByRole('region', { name: 'Mensagens' })
const reply = (page: Page) => page.getByRole('textbox', { name: 'Resposta' })
const heard = async (customer: Customer) => (await customer.received()).map(({ text }) => text)

/** Gives a customer's conversation to people, so that the agent stays out of it. */
async function waiting(shop: Shop, customer: Customer) {
  await customer.says('Quero falar com um atendente')
  const find = async () => (await shop.api('get', '/conversations', { query: { queue: 'waiting' } })).items[0]?.id
  await expect.poll(find).toBeDefined()
  return `/inbox/${await find()}`
}

test('an attendant takes over, uses Copilot and hands back', async ({ page, shop, signIn }) => {
  await shop.api('post', '/quick-replies', { body: { shortcut: 'ola', text: 'Olá, aqui é a Bia.' } })
  const { name } = await signIn('attendant')
  await page.goto('/inbox')
  await expect(page.getByText('Ninguém está esperando')).toBeVisible()

  const julia = shop.customer('Júlia Campos')
  await julia.says('Quero falar com um atendente')
  await expect(page).toHaveTitle(/^\(1\) /)
  await page.getByRole('link', { name: /Júlia Campos.*chamou a equipe/ }).click()
  await page.getByRole('button', { name: 'Assumir' }).click()
  await expect(thread(page)).toContainText(`${name} assumiu a conversa`)

  await reply(page).fill('/ol')
  await expect(page.getByRole('option', { name: /aqui é a Bia/ })).toBeVisible()
  await page.keyboard.press('Enter')
  await page.keyboard.press('Enter')
  await expect.poll(() => heard(julia)).toContain('Olá, aqui é a Bia.')

  await page.keyboard.press('Alt+p')
  await page.getByRole('textbox', { name: 'Nota interna' }).fill('Cliente antiga')
  await page.keyboard.press('Enter')
  await expect(thread(page)).toContainText(/Nota interna.*Cliente antiga/)
  await page.keyboard.press('Alt+p')

  await julia.says('Meu pedido 1042 já saiu?')
  await expect(thread(page)).toContainText('1042 já saiu?')
  await page.keyboard.press('ControlOrMeta+j')
  await expect(page.getByRole('region', { name: 'Sugestão do Copilot' })).toContainText('consultar_pedido')
  await expectAccessible(page)
  await page.keyboard.press('Tab')
  await page.keyboard.type(' Um abraço!')
  await page.reload()
  await expect(reply(page)).toHaveValue(/1042.* Um abraço!$/s)
  await reply(page).press('Enter')
  await expect.poll(async () => (await heard(julia)).at(-1)).toMatch(/1042.* Um abraço!$/s)

  await page.getByRole('button', { name: 'Devolver à IA' }).click()
  await expect(thread(page)).toContainText(`${name} devolveu à IA`)
  await julia.says('Obrigada!')
  await thread(page)
    .getByRole('listitem')
    .filter({ hasText: 'Combinado!' })
    .getByRole('button', { name: 'Por quê?' })
    .click()
  await expect(page.getByRole('dialog')).toBeVisible()
  expect(await heard(julia)).not.toContain('Cliente antiga')
})

test('a reply whose answer was lost is not sent twice', async ({ page, shop, signIn }) => {
  const ana = shop.customer()
  await signIn('attendant')
  await page.goto(await waiting(shop, ana))
  await page.route('**/api/v1/messages', (route) => route.fetch().then(() => route.abort()), { times: 1 })
  await reply(page).fill('Já separei.')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('Não deu para confirmar')
  await page.reload()
  await reply(page).press('Enter')
  await expect(reply(page)).toHaveValue('')
  await reply(page).fill('Até logo.')
  await page.keyboard.press('Enter')
  await expect.poll(async () => (await heard(ana)).slice(1)).toEqual(['Já separei.', 'Até logo.'])
})

test('script in a customer’s text, name and file stays text', async ({ page, shop, signIn }) => {
  const markup = '<img src=x onerror="localStorage.ran=1">'
  const customer = shop.customer(markup)
  await signIn('attendant')
  await page.goto(await waiting(shop, customer))
  await customer.says(`${markup} javascript:localStorage.ran=1`)
  const svg = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"><script>localStorage.ran=1</script></svg>')
  await customer.sends({ kind: 'document', mime: 'image/svg+xml', data: svg, filename: `${markup}.svg` })

  await expect(page.getByRole('heading', { name: markup })).toBeVisible()
  await expect(thread(page)).toContainText(`${markup} javascript:`)
  const file = thread(page).getByRole('link', { name: '.svg' })
  const address = `${await file.getAttribute('href')}`
  await expect.poll(async () => (await page.request.get(address)).status()).toBe(200)
  const download = page.waitForEvent('download')
  await page.evaluate((to) => location.assign(to), address)
  await download
  await page.getByRole('searchbox').fill('onerror')
  await expect(page.locator('mark').first()).toHaveText('onerror')
  await expect(page.locator('img[src=x], a[href^=javascript]')).toHaveCount(0)
  expect(await page.evaluate(() => localStorage.ran)).toBeUndefined()
})

test('on a phone, a conversation starts by template and its contact is edited', async ({ page, shop, signIn }) => {
  await shop.number.addTemplate('pedido_pronto', 'Olá, {{1}}! Seu pedido está pronto.')
  await shop.api('post', '/channels/{id}/templates/sync', { path: { id: shop.channel.id } })
  await signIn('admin')
  await page.setViewportSize({ width: 390, height: 844 })
  await page.goto('/inbox')
  await page.getByRole('button', { name: 'Nova conversa' }).click()
  await page.getByLabel('Telefone', { exact: true }).fill('+55 41 98000-0001')
  await page.getByLabel('Campo 1').fill('Rosa')
  await expect(page.getByRole('group', { name: 'Como o cliente vê' })).toContainText('Olá, Rosa!')
  await page.getByRole('button', { name: 'Enviar' }).click()
  await expect(thread(page)).toContainText('Olá, Rosa!')
  await expect(page.getByRole('button', { name: 'Escolher um template' })).toBeVisible()

  await page.goto('/contacts')
  await page.getByRole('button', { name: '+55 41 98000-0001' }).click()
  await page.getByRole('textbox', { name: 'Nome' }).fill('Rosa Lima')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('cell', { name: 'Rosa Lima' })).toBeAttached()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Excluir contato' }).click()
  await page
    .getByRole('dialog', { name: /^Excluir/ })
    .getByRole('button', { name: 'Excluir contato' })
    .click()
  await expect(page.getByText('Nenhum contato ainda')).toBeVisible()
})

test('hidden tabs leave the stream to one, so that more than six can be open', async ({ page, shop, signIn }) => {
  await signIn('attendant')
  const others: Page[] = []
  for (let count = 0; count < 6; count++) {
    const tab = await page.context().newPage()
    await tab.addInitScript(`Object.defineProperty(document, 'hidden', { value: true })`)
    await tab.goto('/profile')
    await expect(tab.getByRole('heading', { name: 'Meu perfil' })).toBeVisible()
    others.push(tab)
  }
  await page.goto('/inbox')
  await waiting(shop, shop.customer('Júlia Campos'))
  await expect(page).toHaveTitle(/^\(1\) /)

  await page.goto('about:blank')
  await shop.customer('Caio Reis').says('Quero falar com um atendente')
  await expect.poll(async () => (await Promise.all(others.map((tab) => tab.title()))).join()).toContain('(2) ')
})
