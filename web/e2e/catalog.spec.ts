import { expect, expectAccessible, test } from './support/fixtures.ts'

const priceList = `Tabela de preços;;;

Código;Descrição;Grupo;Cobrado
001;Pão de queijo;Salgados;R$ 4,50
002;Bolo de chocolate;Doces;R$ 1.045,00
003;Broa;Padaria;barata
;Total;;1.049,50
`

test('a price list is imported, searched and corrected', async ({ page, signIn }) => {
  await signIn('admin')
  await page.goto('/catalog')
  await expect(page.getByText('Seu catálogo está vazio')).toBeVisible()
  await page.getByRole('link', { name: 'Importar planilha' }).click()
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'preços.csv', mimeType: 'text/csv', buffer: Buffer.from(priceList, 'latin1') })
  await page.getByLabel('Cobrado').selectOption('price')
  await expect(page.getByText('Linha 6 · Preço: “barata” não é um número.')).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Importar 2 produtos' }).click()

  await page.getByRole('searchbox').fill('xocolate')
  await expect(page.getByRole('row')).toHaveText([/Nome/, /Bolo de chocolate.*1\.045,00/])
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Bolo de chocolate' }).click()
  await page.getByLabel('Preço').fill('45,50')
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Salvar' }).click()
  await expect(page.getByRole('row').last()).toContainText('R$ 45,50')
})
