import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import type { Page } from '@playwright/test'
import { expect, expectAccessible, test } from './support/fixtures.ts'
import { webRoot } from './support/stack.ts'

const file = (name: string, text: string) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text, 'latin1') })
const row = (page: Page, name: string) => page.getByRole('row').filter({ hasText: name })

async function upload(page: Page, files: string | ReturnType<typeof file>[]) {
  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Enviar arquivos' }).click()
  await (await chooser).setFiles(files)
}

async function ask(page: Page, question: string) {
  await page.getByRole('textbox', { name: 'Pergunta' }).fill(question)
  await page.getByRole('button', { name: 'Buscar' }).click()
  return page.getByRole('list', { name: 'Trechos encontrados' }).getByRole('listitem').first()
}

test('an admin uploads, tries, replaces and deletes files', async ({ page, signIn }) => {
  test.slow()
  await signIn('admin')
  await page.goto('/knowledge')
  await expect(page.getByText('Ensine o que sua empresa sabe')).toBeVisible()
  await expectAccessible(page)

  await upload(page, join(webRoot, '../internal/document/testdata/manual.pdf'))
  await expect(row(page, 'manual.pdf')).toContainText('Pronta', { timeout: 90_000 })
  await expect(row(page, 'manual.pdf')).toContainText('1 página sem texto')
  await upload(page, [file('preços.txt', 'O pão custa R$ 1.'), file('antigo.doc', '\xd0\xcf\x11\xe0')])
  await expect(row(page, 'antigo.doc')).toContainText('Este tipo de arquivo não é lido')
  await expect(await ask(page, 'vcs entregam no sabado?')).toContainText('manual.pdf · p. 2')
  await expectAccessible(page)

  await upload(page, [file('preços.txt', 'O pão custa R$ 2.\n\nBROAS\nSó aos domingos.')])
  await page.getByRole('button', { name: 'Substituir o arquivo' }).click()
  await expect(row(page, 'preços.txt')).toContainText('2 trechos')
  await page.getByRole('button', { name: 'preços.txt', exact: true }).click()
  await expect(page.getByRole('dialog', { name: 'preços.txt' })).toContainText('O pão custa R$ 2.')
  await expectAccessible(page)
  await page.keyboard.press('Escape')

  await page.getByRole('button', { name: 'Ações de antigo.doc' }).click()
  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('menuitem', { name: 'Substituir o arquivo' }).click()
  await (await chooser).setFiles(file('novo.txt', 'Abrimos cedo.'))
  await page.getByRole('button', { name: 'Ações de novo.txt' }).click()
  await page.getByRole('menuitem', { name: 'Excluir' }).click()
  await page.getByRole('button', { name: 'Excluir' }).click()
  await expect(row(page, 'novo.txt')).toBeHidden()
})

test('a page is found by its meaning, and an attendant can only search', async ({ page, signIn, tenant }) => {
  const site = createServer(async (request, response) => {
    if (request.method === 'GET') return response.end('<html><title>Dúvidas</title><p>O reembolso sai em 5 dias.')
    const { input } = (await json(request)) as { input: string[] }
    response.end(JSON.stringify({ data: input.map((_, index) => ({ index, embedding: [1, 0] })) }))
  })
  await once(site.listen(0, '127.0.0.1').unref(), 'listening')
  const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}`
  await tenant.api('post', '/model-providers', { body: { name: 'Local', base_url: url, api_key: 'none' } })
  await signIn('admin')
  await page.goto('/knowledge')
  await page.getByLabel('Provedor').selectOption({ label: 'Local' })
  await page.getByRole('button', { name: 'Salvar' }).click()
  await expect(page.getByText('Alterações salvas')).toBeVisible()

  await page.getByRole('button', { name: 'Adicionar página' }).click()
  await page.getByLabel('Endereço').fill(url)
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(row(page, 'Dúvidas')).toContainText('Pronta')
  await page.getByRole('button', { name: 'Ações de Dúvidas' }).click()
  await page.getByRole('menuitem', { name: 'Renomear' }).click()
  await page.getByRole('textbox', { name: 'Nome' }).fill('Ajuda')
  await page.keyboard.press('Enter')
  await expect(row(page, 'Ajuda')).toBeVisible()

  await signIn('attendant')
  await page.reload()
  await expect(await ask(page, 'quero meu dinheiro de volta')).toContainText('O reembolso sai em 5 dias.')
  await expect(page.getByRole('button', { name: /Enviar arquivos|Ações de|Salvar/ })).toHaveCount(0)
  site.close()
})
