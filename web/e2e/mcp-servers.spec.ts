import { expect, expectAccessible, test } from './support/fixtures.ts'
import { startMcpServer } from './support/mcp.ts'

test('a server is tested broken and working, saved, and a tool is run by hand', async ({ page, stack, signIn }) => {
  await signIn('admin')
  await page.goto('/mcp-servers/new')
  await page.getByLabel('Nome', { exact: true }).fill('Loja')
  await page.getByLabel('Endereço', { exact: true }).fill(stack.mcpUrl)
  await page.getByLabel('Token', { exact: true }).fill('um-token-errado')
  await page.getByRole('button', { name: 'Testar conexão' }).click()
  const broken = page.getByRole('region', { name: 'A conexão falhou' })
  await expect(broken.getByText('Autenticação: falhou')).toBeVisible()
  await expect(broken.getByText('O servidor recusou as credenciais')).toBeVisible()
  await broken.getByText('O que foi enviado e recebido').click()
  await expect(broken).toContainText('Authorization')
  await expect(broken).not.toContainText('um-token-errado')
  await expectAccessible(page)

  await page.getByLabel('Token', { exact: true }).fill(stack.mcpToken)
  await page.getByRole('button', { name: 'Testar conexão' }).click()
  await expect(page.getByRole('region', { name: /ferramentas encontradas/ })).toContainText('gerar_cobranca')
  await page.getByRole('button', { name: 'Salvar servidor' }).click()
  await expect(page.getByText('Escolha de quem é o servidor')).toBeVisible()
  await page.getByRole('radio', { name: 'Da minha empresa' }).check()
  await page.getByRole('button', { name: 'Salvar servidor' }).click()

  await page.getByRole('button', { name: 'Executar gerar_cobranca' }).click()
  const drawer = page.getByRole('dialog')
  await drawer.getByLabel('numero').fill('1042')
  await drawer.getByRole('button', { name: 'Executar', exact: true }).click()
  await expect(drawer.getByRole('region', { name: 'Resultado' }).getByRole('button', { name: /Pix/ })).toBeVisible()
  await expectAccessible(page)
})

test('an OAuth server is signed in to, synced, and given nested arguments', async ({ page, tenant, signIn }) => {
  const server = await startMcpServer([{ name: 'ver_estoque', inputSchema: { type: 'object' } }], { oauth: true })
  const { id } = await tenant.api('post', '/mcp-servers', {
    body: { name: 'Estoque', url: server.url, auth: { type: 'oauth' } },
  })
  await signIn('admin')
  await page.goto(`/mcp-servers/${id}`)
  await expect(page.getByText('Precisa entrar')).toBeVisible()
  await page.getByRole('button', { name: 'Adicionar conta' }).click()
  await page.getByRole('button', { name: 'Continuar' }).click()
  await page.getByRole('link', { name: 'Abrir a página de login' }).click()
  await page.bringToFront()
  await expect(page.getByRole('dialog')).toBeHidden()
  await expect(page.getByRole('button', { name: 'Executar ver_estoque' })).toBeVisible()

  server.tools[0] = {
    name: 'separar',
    inputSchema: {
      type: 'object',
      required: ['itens'],
      properties: {
        itens: { type: 'array', items: { $ref: '#/$defs/item' } },
        urgente: { anyOf: [{ type: 'boolean' }, { type: 'null' }] },
        nota: { type: 'string' },
      },
      $defs: { item: { type: 'object', properties: { cor: { enum: ['azul', 'preto'] }, qtd: { type: 'integer' } } } },
    },
  }
  await page.getByRole('button', { name: 'Sincronizar ferramentas' }).click()
  await expect(page.getByRole('region', { name: 'Ferramentas sincronizadas' })).toContainText(
    /Novas\s*separar\s*Removidas\s*ver_estoque/,
  )
  await expectAccessible(page)

  await page.getByRole('button', { name: 'Executar separar' }).click()
  await page.getByRole('button', { name: 'Adicionar a itens' }).click()
  await page.getByRole('combobox', { name: 'cor' }).selectOption('preto')
  await page.getByLabel('qtd').fill('2')
  await page.getByLabel('urgente').selectOption('Não')
  await page.getByRole('button', { name: 'Executar', exact: true }).click()
  await expect(page.getByText('Deu certo')).toBeVisible()
  expect(server.calls).toEqual([{ itens: [{ cor: 'preto', qtd: 2 }], urgente: false }])
})
