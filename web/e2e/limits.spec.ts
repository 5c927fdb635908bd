import { randomUUID } from 'node:crypto'
import { expect, expectAccessible, test } from './support/fixtures.ts'
import { operatorApi, password } from './support/seed.ts'

test('an admin follows an alert to the usage, and sets a budget', async ({ page, stack, tenant, signIn }) => {
  await signIn('admin')
  const headers = { 'Content-Type': 'text/plain', 'Prosa-Tenant': tenant.id }
  await expect(await page.request.post('/api/v1/uploads', { headers, data: 'a'.repeat(900_000) })).toBeOK()
  const body = { storage_mb: 1, budget: { tokens: 2_000_000 } }
  await operatorApi(stack)('patch', '/tenants/{id}/limits', { path: { id: tenant.id }, body })

  await page.goto('/settings')
  await page.getByRole('region', { name: 'Alertas' }).getByRole('link', { name: 'Ver o uso' }).click()
  await expect(page.getByRole('region', { name: 'Armazenamento' })).toContainText('Quase no limite')
  await page.getByLabel('Tokens por mês').fill('3000000')
  await page.getByRole('button', { name: 'Salvar' }).click()
  await expect(page.getByText('Passa do orçamento do operador')).toBeVisible()
  await page.getByLabel('Tokens por mês').fill('500000')
  await page.getByRole('button', { name: 'Salvar' }).click()
  await expect(page.getByRole('region', { name: 'IA neste mês' })).toContainText('0 de 500.000')
  await expectAccessible(page)
})

test('an operator limits, suspends and resumes a business', async ({ page, shop, signIn }) => {
  const name = `Zeca Pneus ${randomUUID().slice(0, 6)}`
  await shop.api('patch', '/tenant', { body: { name } })
  const dialog = page.getByRole('dialog')
  const choose = async (action: string) => {
    await page.goto('/operator')
    await page.getByLabel('Buscar empresa').fill(name)
    await expect(page.getByRole('table', { name: 'Empresas' }).locator('tbody tr')).toHaveCount(1)
    await page.getByRole('button', { name: `Ações: ${name}` }).click()
    await page.getByRole('menuitem', { name: action }).click()
  }

  const admin = await signIn('admin')
  await signIn('operator')
  await choose('Limites')
  await dialog.getByLabel('Armazenamento').fill('2500')
  await dialog.getByLabel('Custo por mês').fill('49,90')
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Salvar' }).click()
  await expect(dialog).toBeHidden()
  const { limits } = await shop.api('get', '/limits')
  expect(limits).toMatchObject({ storage_mb: 2500, budget: { cost: 49.9, currency: 'USD' } })

  await choose('Suspender')
  await dialog.getByLabel('Motivo').fill('Fatura de março em aberto.')
  await dialog.getByRole('button', { name: 'Suspender' }).click()
  await expect(page.getByRole('row', { name })).toContainText('Suspensa')

  await page.request.post('/api/v1/auth/sign-in', { data: { email: admin.email, password } })
  await page.goto('/settings/limits')
  await expect(page.getByRole('region', { name: 'Alertas' })).toContainText('Fatura de março em aberto.')
  await page.getByRole('button', { name: 'Salvar' }).click()
  await expect(page.getByText('A conta está suspensa: só é possível consultar')).toBeVisible()

  await signIn('operator')
  await choose('Reativar')
  await dialog.getByRole('button', { name: 'Reativar' }).click()
  await expect(page.getByRole('row', { name })).toContainText('Tudo certo')
})
