import { expect, expectAccessible, test } from './support/fixtures.ts'
import { createNumber } from './support/seed.ts'

test('a new admin lands on the checklist, adds a model and skips the server', async ({ page, stack, signIn }) => {
  await signIn('admin')
  await page.goto('/')
  await page.getByRole('link', { name: 'Adicionar provedor' }).click()
  await page.getByRole('radio', { name: 'Outro compatível' }).check()
  await page.getByLabel('Nome', { exact: true }).fill('Regras')
  await page.getByLabel('Endereço base').fill(stack.modelUrl)
  await page.getByRole('button', { name: 'Salvar e testar' }).click()
  await expect(page.getByText('Conexão funcionando')).toBeVisible()
  await page.getByRole('link', { name: 'Voltar à lista' }).click()
  await page.getByRole('button', { name: 'Pular e usar as ferramentas prontas' }).click()
  await expect(page.getByText('2 de 6 passos')).toBeVisible()
  await expectAccessible(page)
})

test('a number is connected, and Meta can verify its webhook', async ({ page, stack, signIn }) => {
  const number = await createNumber(stack)
  await number.addTemplate('pedido_pronto', 'Olá, {{1}}! Seu pedido está pronto.')
  await signIn('admin')
  await page.goto('/settings/channels/new')
  await page.getByLabel('Nome', { exact: true }).fill('Vendas')
  await page.getByLabel('Identificação do número').fill(number.id)
  await page.getByLabel('Identificação da conta').fill(number.wabaId)
  await page.getByRole('button', { name: 'Continuar' }).click()
  await page.getByLabel('Token de acesso').fill('um-token-errado')
  await page.getByLabel('Chave secreta do app').fill(number.appSecret)
  await page.getByRole('button', { name: 'Conectar número' }).click()
  await expect(page.getByText('O token está errado ou expirou')).toBeVisible()
  await expectAccessible(page)

  await page.getByLabel('Token de acesso').fill(number.token)
  await page.getByRole('button', { name: 'Conectar número' }).click()
  const { pathname } = new URL(await page.getByLabel('URL de callback').inputValue())
  const token = await page.getByLabel('Token de verificação').inputValue()
  const params = { 'hub.mode': 'subscribe', 'hub.verify_token': token, 'hub.challenge': '42' }
  expect(await (await page.request.get(stack.apiUrl + pathname, { params })).text()).toBe('42')

  await page.getByRole('link', { name: 'Concluir' }).click()
  await page.getByRole('tab', { name: 'Templates' }).click()
  await page.getByRole('button', { name: 'Sincronizar templates' }).click()
  await page.getByRole('button', { name: 'pedido_pronto' }).click()
  await expect(page.getByRole('dialog')).toContainText('Seu pedido está pronto')
  await page.keyboard.press('Escape')

  await page.getByRole('tab', { name: 'Conexão' }).click()
  await page.getByRole('button', { name: 'Desconectar número' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Desconectar número' }).click()
  await expect(page.getByRole('heading', { name: 'Nenhum número conectado' })).toBeVisible()
})
