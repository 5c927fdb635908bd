import { expect, expectAccessible, test } from './support/fixtures.ts'

test('a conversation becomes a test, which catches a broken draft, and the agent is rolled back', async ({
  page,
  shop,
  signIn,
}) => {
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const tab = (name: string) => page.getByRole('tab', { name }).click()
  const dialog = page.getByRole('dialog')
  const customer = shop.customer()
  await customer.says('Quero pagar o pedido 1042')
  await expect.poll(() => customer.received()).not.toEqual([])
  await signIn('admin')

  await test.step('saves it from the inbox, adds an expectation, and sees it pass', async () => {
    await page.goto('/inbox?queue=all')
    await page.getByRole('link', { name: /Ana/ }).click()
    await button('Mais ações').click()
    await page.getByRole('menuitem', { name: 'Salvar como teste' }).click()
    await dialog.getByLabel('Nome').fill('Paga com Pix')
    await button('Salvar teste').click()
    await expect(dialog.getByRole('combobox', { name: 'Ferramenta' })).toHaveValue('gerar_cobranca')
    await button('Expectativa').click()
    await dialog.getByLabel('Trecho do texto').fill('pix do pedido')
    await expectAccessible(page)
    await button('Salvar teste').click()
    await button('Testar a versão 1').click()
    await expect(page.getByText('Passaram: 1 de 1')).toBeVisible()
  })

  await test.step('breaks the draft, and reads why the test fails', async () => {
    await tab('Ferramentas')
    await page.getByRole('switch', { name: 'gerar_cobranca' }).uncheck()
    await tab('Testes')
    await button('Testar o rascunho').click()
    await expect(page.getByText('Passaram: 0 de 1')).toBeVisible()
    await button('Ver o resultado de Paga com Pix').click()
    await expect(dialog).toContainText(/Esperado.*Chamar gerar_cobranca.*numero = 1042.*Nenhuma chamada/)
    await expect(dialog).toContainText(/Versão\s*Rascunho/)
    await expectAccessible(page)
    await button('Fechar').click()
    expect((await shop.api('get', '/agents/{id}', { path: { id: shop.agent.id } })).version).toBe(1)
  })

  await test.step('publishes it all the same, and rolls back', async () => {
    await button('Publicar').click()
    await expect(dialog).toContainText(/Removida.*gerar_cobranca.*Passaram: 0 de 1/)
    await dialog.getByLabel('Nota').fill('Sem cobrança')
    await dialog.getByRole('button', { name: 'Publicar' }).click()
    await tab('Versões')
    await expect(page.getByRole('row', { name: /Versão 2.*Sem cobrança.*No ar.*Rui Tavares/ })).toBeVisible()
    await button('Ações: Versão 1').click()
    await page.getByRole('menuitem', { name: 'Voltar para esta versão' }).click()
    await expect(dialog).toContainText(/Adicionada.*gerar_cobranca/)
    await expectAccessible(page)
    await button('Voltar para esta versão').click()
    await tab('Testes')
    await button('Testar a versão 3').click()
    await expect(page.getByText('Passaram: 1 de 1')).toBeVisible()
  })

  await test.step('saves a simulation too', async () => {
    await page.getByRole('textbox', { name: 'Mensagem' }).fill('Meu pedido 1042 já saiu?')
    await button('Enviar').click()
    await expect(page.getByRole('log')).toContainText('Seu pedido 1042')
    await button('Salvar como teste').click()
    await button('Salvar teste').click()
    await expect(dialog.getByRole('combobox', { name: 'Ferramenta' })).toHaveValue('consultar_pedido')
  })
})
