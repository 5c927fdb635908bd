import { randomUUID } from 'node:crypto'
import { expect, expectAccessible, test } from './support/fixtures.ts'
import { newEmail, operatorApi, password } from './support/seed.ts'

test("an operator's day: adds a tenant, and finds a broken one", async ({ page, browser, stack, shop, signIn }) => {
  const mark = randomUUID().slice(0, 6)
  const broken = `Zeca Pneus ${mark}`
  await shop.api('patch', '/tenant', { body: { name: broken } })
  shop.number.token = randomUUID() // Prosa's copy is now dead
  await shop.number.save()
  await shop.customer().says('Meu pedido 1042 já saiu?')
  await expect.poll(async () => (await shop.api('get', '/alerts')).items.length).toBe(1)

  await signIn('operator')
  await page.goto('/operator')
  const dialog = page.getByRole('dialog')
  const rows = page.getByRole('table', { name: 'Empresas' }).locator('tbody tr')

  await test.step('adds a tenant, whose owner accepts the invitation', async () => {
    await page.getByRole('button', { name: 'Nova empresa' }).click()
    await dialog.getByLabel('Nome').fill(`Ateliê ${mark}`)
    await dialog.getByLabel('E-mail do proprietário').fill(newEmail())
    await dialog.getByRole('button', { name: 'Criar empresa' }).click()
    const link = await dialog.getByLabel('Link').inputValue()
    await dialog.getByRole('button', { name: 'Fechar' }).click()

    const owner = await browser.newPage({ locale: 'pt-BR' })
    await owner.goto(link)
    await owner.getByLabel('Seu nome').fill('Clara')
    await owner.getByLabel('Senha', { exact: true }).fill(password)
    await owner.getByRole('button', { name: 'Aceitar o convite' }).click()
    await expect(owner.getByRole('button', { name: `Ateliê ${mark} Proprietário` })).toBeVisible()
    await owner.close()
  })

  await test.step('finds the broken one first, and enters it', async () => {
    await page.getByLabel('Buscar empresa').fill(mark)
    await expect(rows).toHaveText([/Zeca.*Número parado.*Vendas não envia/, /Ateliê.*Tudo certo/])
    await expectAccessible(page)
    await page.getByRole('button', { name: `Entrar em ${broken}` }).click()
    await dialog.getByRole('button', { name: 'Entrar' }).click()
    await expect(page).toHaveURL('/settings/channels')
    await expect(page.getByRole('region', { name: 'Alertas' })).toContainText('Um número parou de enviar')
    await page.getByRole('link', { name: 'Auditoria' }).click()
    await expect(page.getByText('Otávio Reis (operador) entrou na empresa')).toBeVisible()
  })

  await test.step('switches tenant, and renames and deletes from a phone', async () => {
    await page.getByRole('button', { name: 'Visitando como operador' }).click()
    await page.getByRole('menuitem', { name: `Ateliê ${mark}` }).click()
    await expect(page.getByRole('button', { name: `Ateliê ${mark} Proprietário` })).toBeVisible()
    await expect(page.getByRole('region', { name: 'Alertas' })).toBeHidden()

    await page.setViewportSize({ width: 390, height: 844 })
    await page.getByRole('button', { name: 'Abrir o menu' }).click()
    await dialog.getByRole('link', { name: 'Operador' }).click()
    await expect(dialog).toBeHidden()
    await page.getByLabel('Buscar empresa').fill(mark)
    await expect(rows).toHaveCount(2)
    await page.getByRole('button', { name: `Ações: ${broken}` }).click()
    await page.getByRole('menuitem', { name: 'Renomear' }).click()
    await dialog.getByLabel('Nome').fill(`Fechou ${mark}`)
    await dialog.getByRole('button', { name: 'Salvar' }).click()
    await page.getByRole('button', { name: `Ações: Fechou ${mark}` }).click()
    await page.getByRole('menuitem', { name: 'Excluir' }).click()
    await dialog.getByRole('button', { name: 'Excluir para sempre' }).click()
    await expect(dialog.getByText('O nome não confere')).toBeVisible()
    await dialog.getByRole('textbox').fill(`Fechou ${mark}`)
    await dialog.getByRole('button', { name: 'Excluir para sempre' }).click()
    await expect(rows).toHaveText([/Ateliê/])
    await expect(operatorApi(stack)('get', '/tenants/{id}', { path: { id: shop.id } })).rejects.toThrow('404')
  })
})
