import { expect, expectAccessible, test } from './support/fixtures.ts'
import { password } from './support/seed.ts'

test.use({ installation: 'first-run' })

test('the first operator sets up an empty installation, signs out and signs in', async ({ page, stack }) => {
  const response = await page.goto('/')
  expect(response?.headers()['content-security-policy']).toContain("script-src 'self';")
  await expect(page).toHaveURL('/setup')
  await page.getByLabel('E-mail').fill('otavio@prosa.example')
  await page.getByLabel('Token de operador').fill('not the token')
  await page.getByRole('button', { name: 'Continuar' }).click()
  await expect(page.getByText('Este não é o token desta instalação')).toBeVisible()
  await expectAccessible(page)

  await page.getByLabel('Token de operador').fill(stack.operatorToken)
  await page.getByRole('button', { name: 'Continuar' }).click()
  await page.getByLabel('Seu nome').fill('Otávio Reis')
  await page.getByLabel('Senha', { exact: true }).fill(password)
  await page.getByRole('button', { name: 'Salvar e entrar' }).click()
  await expect(page.getByRole('heading', { name: 'Você ainda não está em uma empresa' })).toBeVisible()

  await page.getByRole('button', { name: 'Otávio Reis' }).click()
  await page.getByRole('menuitem', { name: 'Sair' }).click()
  await expect(page).toHaveURL('/sign-in')
  await page.goto('/profile')
  await page.getByLabel('E-mail').fill('otavio@prosa.example')
  await page.getByLabel('Senha', { exact: true }).fill('not the password')
  await page.getByRole('button', { name: 'Entrar' }).click()
  await expect(page.getByText('E-mail ou senha incorretos')).toBeVisible()
  await page.getByLabel('Senha', { exact: true }).fill(password)
  await page.getByRole('button', { name: 'Entrar' }).click()
  await expect(page.getByRole('heading', { name: 'Meu perfil' })).toBeVisible()
})
