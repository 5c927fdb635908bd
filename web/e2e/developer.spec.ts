import { expect, expectAccessible, test } from './support/fixtures.ts'
import { password } from './support/seed.ts'

test.use({ installation: 'developer' })

test('a developer goes from an empty installation to a Pix in the simulator', async ({ page, stack }) => {
  const button = (name: string) => page.getByRole('button', { name, exact: true })
  const link = (name: string) => page.getByRole('link', { name, exact: true })
  const field = (name: string) => page.getByRole('textbox', { name, exact: true })
  const simulator = page.getByRole('region', { name: 'Simulador' })

  await test.step('sets up the installation and a business', async () => {
    await page.goto('/')
    await page.getByLabel('E-mail').fill('dev@prosa.example')
    await page.getByLabel('Token de operador').fill(stack.operatorToken)
    await button('Continuar').click()
    await page.getByLabel('Seu nome').fill('Davi Rocha')
    await page.getByLabel('Senha', { exact: true }).fill(password)
    await button('Salvar e entrar').click()
    await link('Criar ou escolher uma empresa').click()
    await button('Nova empresa').first().click()
    await field('Nome').fill('Bicicletaria Ipê')
    await button('Criar empresa').click()
    await page.getByRole('dialog').getByRole('button', { name: 'Entrar em Bicicletaria Ipê' }).click()
  })

  await test.step('connects a model and an MCP server', async () => {
    await link('Adicionar provedor').click()
    await page.getByRole('radio', { name: 'Outro compatível' }).check()
    await field('Nome').fill('Modelo de regras')
    await field('Endereço base').fill(stack.modelUrl)
    await button('Salvar e testar').click()
    await expect(page.getByText('Conexão funcionando')).toBeVisible()

    await link('Voltar à lista').click()
    await link('Novo MCP customizado').click()
    await field('Nome').fill('Loja')
    await field('Endereço').fill(stack.mcpUrl)
    await page.getByLabel('Token', { exact: true }).fill(stack.mcpToken)
    await page.getByRole('radio', { name: 'Da minha empresa' }).check()
    await button('Salvar servidor').click()
  })

  await test.step('creates an agent and gives it tools', async () => {
    await link('Voltar à lista').click()
    await link('Criar agente').click()
    await field('Nome').fill('Ipê')
    await page.getByRole('combobox', { name: 'Modelo', exact: true }).click()
    await page.getByRole('option', { name: stack.model }).click()
    await button('Criar agente').click()
    await button('Ativar as 6').click()
    await page.getByRole('button', { name: /^gerar_cobranca/ }).click()
    await page.getByRole('group', { name: 'numero' }).getByText('Valor fixo').click()
    await field('Valor de numero').fill('1042')
    await expect(page.getByRole('button', { name: /^gerar_cobranca.*\d+ tokens/ })).toBeVisible()
  })

  await test.step('gets a Pix from the unsaved form, after allowing the charge', async () => {
    // The order that the customer names is already paid, so only the fixed value can lead to a Pix.
    await field('Mensagem').fill('Quero pagar o 1041')
    await field('Mensagem').press('Enter')
    await expect(simulator.getByRole('region', { name: 'Executar de verdade?' })).toContainText('1042')
    await expectAccessible(page)
    await button('Executar').click()
    await expect(simulator.getByRole('log').getByRole('button', { name: /Copiar.*Pix/ })).toBeVisible()
    await expect(simulator.getByRole('group', { name: 'Status, etiquetas e conversões' })).toContainText(
      /pix-enviado.*initiate_checkout/,
    )
    await simulator.getByRole('button', { name: /^gerar_cobranca/ }).click()
    await expect(simulator.getByText('O que a ferramenta recebeu')).toBeVisible()
    await expectAccessible(page)
  })

  await test.step('saves, and finds all of it after a reload', async () => {
    await button('Salvar rascunho').click()
    await expect(page.getByText('Rascunho salvo')).toBeVisible()
    await page.reload()
    await expect(page.getByRole('button', { name: /^gerar_cobranca.*1 fixo/ })).toBeVisible()
    await expect(simulator.getByRole('log')).toContainText('Aqui está o Pix do pedido 1042.')
    await expect(button('Salvar rascunho')).toBeDisabled()
  })
})
