import { expect, expectAccessible, test } from './support/fixtures.ts'
import { newEmail, password } from './support/seed.ts'

test('an invitation works once, and an attendant sees only their screens', async ({ page, tenant }) => {
  const { url = '' } = await tenant.api('post', '/invitations', { body: { email: newEmail(), role: 'attendant' } })
  await page.goto(url)
  await page.getByLabel('Seu nome').fill('Bia')
  await page.getByLabel('Senha', { exact: true }).fill(password)
  await page.getByRole('button', { name: 'Aceitar o convite' }).click()
  await expect(page.getByRole('navigation', { name: 'Navegação principal' }).getByRole('link')).toHaveText([
    'Caixa de entrada',
    'Contatos',
    'Conhecimento',
    'Agenda',
  ])
  await page.goto(url)
  await expect(page.getByRole('heading', { name: 'Este link não vale mais' })).toBeVisible()
})

test('a form shows refusals and guards its changes, and an ended session leads to sign-in', async ({
  page,
  signIn,
}) => {
  await signIn('owner')
  await page.goto('/profile')
  await page.getByLabel('Senha atual').fill('not the password')
  await page.getByLabel('Nova senha').fill(`${password} nova`)
  await page.getByRole('button', { name: 'Trocar a senha' }).click()
  await expect(page.getByLabel('Senha atual')).toBeFocused()
  await expect(page.getByText('Esta não é a sua senha atual.')).toBeVisible()

  await page.getByLabel('Nome').fill('Outro nome')
  await page.getByRole('link', { name: 'Relatórios' }).click()
  await page.getByRole('button', { name: 'Continuar editando' }).click()
  await expect(page).toHaveURL('/profile')

  await page.context().clearCookies()
  page.on('dialog', (dialog) => dialog.accept())
  await page.getByRole('button', { name: 'Salvar' }).click()
  await expect(page).toHaveURL(/\/sign-in\?next=%2Fprofile/)
})

test('elements are drawn, can be tapped, and keep text as text', async ({ page, signIn }) => {
  await signIn('owner')
  await page.goto('/gallery')
  await expect(page.locator('q')).toHaveText('<img src=x onerror=alert(1)> é só texto')
  await expect(page.locator('b', { hasText: /^1042$/ })).toBeVisible()
  await expect(page.getByRole('link', { name: 'a_b_c' })).toHaveAttribute('href', 'https://padaria.example/a_b_c')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Ver horários' }).click()
  await page.getByRole('dialog').getByRole('button', { name: '08:30' }).click()
  await expect(page.getByRole('status').filter({ hasText: '0830' })).toBeVisible()
})

test('the shop answers a customer', async ({ shop }) => {
  const ana = shop.customer()
  await ana.says('Meu pedido 1042 já saiu?')
  await expect.poll(async () => (await ana.received()).length).toBeGreaterThan(0)
})
