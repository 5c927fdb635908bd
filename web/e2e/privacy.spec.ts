import { expect, expectAccessible, test } from './support/fixtures.ts'

test('an owner shortens retention, exports and closes the account', async ({ page, tenant, signIn }) => {
  await signIn('owner')
  await page.goto('/settings/privacy')
  await page.getByRole('combobox', { name: 'Mensagens e arquivos' }).click()
  await page.getByRole('option', { name: '2 anos' }).click()
  await page.getByRole('button', { name: 'Salvar' }).click()
  await expect(page.getByRole('dialog')).toContainText('com mais de 2 anos')
  await page.getByRole('button', { name: 'Salvar e apagar' }).click()
  await expect(page.getByText('Alterações salvas')).toBeVisible()
  await expectAccessible(page)

  const downloading = page.waitForEvent('download')
  await page.getByRole('link', { name: 'Baixar o zip' }).click()
  const download = await downloading
  expect(download.suggestedFilename()).toMatch(/^prosa-tenant-.*\.zip$/)
  expect(await download.failure()).toBeNull()

  await page.getByRole('button', { name: 'Encerrar a conta' }).click()
  await page.getByRole('button', { name: 'Encerrar para sempre' }).click()
  await expect(page.getByText('O nome não confere')).toBeVisible()
  await page.getByRole('textbox', { name: 'Digite o nome da empresa' }).fill(tenant.name)
  await page.getByRole('button', { name: 'Encerrar para sempre' }).click()
  await expect(page.getByRole('button', { name: 'Entrar' })).toBeVisible()
})
