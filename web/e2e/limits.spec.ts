import { randomUUID } from 'node:crypto'
import { expect, expectAccessible, test } from './support/fixtures'

test('an admin sets a budget, runs out of it, and lifts it', async ({ page, shop, signIn }) => {
  await shop.customer().says('Oi')
  await expect.poll(async () => (await shop.api('get', '/limits')).use.tokens).toBeGreaterThan(0)
  await signIn('admin')
  await page.goto('/settings/limits')
  await page.getByLabel('Tokens por mês').fill('1')
  await page.getByRole('button', { name: 'Salvar' }).click()
  const alerts = page.getByRole('region', { name: 'Alertas' })
  await expect(alerts).toContainText('O orçamento de IA deste mês acabou')
  await expect(page.getByRole('region', { name: 'IA neste mês' })).toContainText('No limite')
  await expectAccessible(page)

  await shop.customer().says('Tem alguém aí?')
  await page.goto('/inbox')
  await expect(page.getByText('O orçamento de IA acabou', { exact: true })).toBeVisible()
  await alerts.getByRole('link').click()
  await page.getByLabel('Tokens por mês').clear()
  await page.getByRole('button', { name: 'Salvar' }).click()
  await expect(alerts).toBeHidden()
  await expect
    .poll(async () => (await shop.api('get', '/conversations', { query: { status: 'waiting' } })).items)
    .toEqual([])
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

  await signIn('admin')
  await page.goto('/settings/limits')
  await expect(page.getByRole('region', { name: 'Alertas' })).toContainText('Fatura de março em aberto.')
  await page.getByRole('button', { name: 'Salvar' }).click()
  await expect(page.getByText('A conta está suspensa: só é possível consultar')).toBeVisible()

  await signIn('operator')
  await choose('Reativar')
  await dialog.getByRole('button', { name: 'Reativar' }).click()
  await expect(page.getByRole('row', { name })).toContainText('Tudo certo')
})
