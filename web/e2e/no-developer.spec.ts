import { join } from 'node:path'
import { expect, test } from './support/fixtures.ts'
import { webRoot } from './support/stack.ts'

const priceList = `Tabela de preços;;

Código;Produto;Preço
001;Pão de queijo;R$ 4,50

002;Bolo de casamento;R$ 1.234,50
`

test('with no MCP server, an agent answers from a PDF and a price list, and books', async ({ page, stack, signIn }) => {
  test.slow()
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const link = (name: string) => page.getByRole('link', { name, exact: true })
  const field = (name: string) => page.getByRole('textbox', { name, exact: true })
  const open = (name: string) => page.getByRole('navigation').getByRole('link', { name, exact: true }).click()
  const chat = page.getByRole('log')
  async function say(text: string) {
    await field('Mensagem').fill(text)
    await button('Enviar').click()
  }

  await test.step('connects a model', async () => {
    await signIn('owner')
    await page.goto('/start')
    await link('Adicionar provedor').click()
    await page.getByRole('radio', { name: 'Outro compatível' }).check()
    await field('Nome').fill('Modelo de regras')
    await field('Endereço base').fill(stack.modelUrl)
    await button('Salvar e testar').click()
    await expect(page.getByText('Conexão funcionando')).toBeVisible()
  })

  await test.step('uploads a PDF and a price list', async () => {
    await open('Conhecimento')
    const chooser = page.waitForEvent('filechooser')
    await button('Enviar arquivos').click()
    await (await chooser).setFiles(join(webRoot, '../internal/document/testdata/manual.pdf'))
    await expect(page.getByRole('row', { name: /manual\.pdf/ })).toContainText('Pronta', { timeout: 120_000 })

    await open('Catálogo')
    await link('Importar planilha').click()
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'preços.csv', mimeType: 'text/csv', buffer: Buffer.from(priceList, 'latin1') })
    await button('Importar 2 produtos').click()
    await expect(page.getByText('Catálogo atualizado')).toBeVisible()
  })

  await test.step('enters a service and the opening hours', async () => {
    await open('Agenda')
    await link('Serviços e horários').click()
    await button('Novo serviço').click()
    await field('Nome').fill('Degustação')
    await page.getByRole('dialog').getByRole('button', { name: 'Salvar' }).click()
    await link('Definir o expediente').click()
    await page.getByLabel('Aberto 24 horas').uncheck()
    await page.getByRole('group', { name: 'Terça' }).getByLabel('Abre').fill('10:15')
    const saved = page.waitForResponse((response) => response.request().method() === 'PATCH' && response.ok())
    await button('Salvar').click()
    await saved
  })

  await test.step('switches the groups on in a new agent', async () => {
    await open('Agentes de IA')
    await page
      .getByRole('link', { name: /^(Novo|Criar) agente$/ })
      .first()
      .click()
    await field('Nome').fill('Aurora')
    await page.getByRole('combobox', { name: 'Modelo', exact: true }).click()
    await page.getByRole('option', { name: stack.model }).click()
    await button('Criar agente').click()
    for (const name of ['Base de conhecimento', 'Catálogo', 'Agenda']) {
      await page.getByRole('switch', { name, exact: true }).check()
    }
    await button('Salvar rascunho').click()
    await expect(page.getByText('Alterações não salvas')).toBeHidden()
  })

  await test.step('a simulated customer is answered from each, and books', async () => {
    await say('Vocês entregam no sábado?')
    await expect(chat).toContainText(/Savassi 45 min.*Fonte: manual\.pdf, p\. 2/s)
    await say('Quanto custa o bolo de casamnto?')
    await expect(chat).toContainText('Bolo de casamento: R$ 1.234,50')
    await say('Tem horário na terça?')
    await chat.getByRole('button', { name: 'Ver horários' }).click()
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^ter, .* às 10:15/ })
      .click()
    await button('Executar').click()
    await expect(chat).toContainText(/Marcado! Degustação em \d\d\/\d\d às 10:15/)
  })

  await test.step('the booking is in the calendar', async () => {
    await open('Agenda')
    const weekday = new Date().toLocaleDateString('en', { weekday: 'short', timeZone: 'America/Sao_Paulo' })
    if (weekday !== 'Mon') await button('Próximo').click()
    await expect(page.getByRole('button', { name: /10:15/ })).toBeVisible()
    await expect(page.getByText('Há agendamentos feitos no simulador')).toBeVisible()
  })
})
