import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Page } from '@playwright/test'
import { seriousViolations } from './support/browser.ts'
import { expect, expectAccessible, test } from './support/fixtures.ts'
import { apiFor, newEmail } from './support/seed.ts'

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).first().click()

async function save(page: Page) {
  const answered = page.waitForResponse((response) => ['PATCH', 'PUT'].includes(response.request().method()))
  await press(page, 'Salvar')
  expect((await answered).ok()).toBe(true)
  await expect(page.locator('button[data-loading]')).toHaveCount(0)
}

/** Checks the screen that is being left, and opens another. */
async function open(page: Page, name: string) {
  expect(await seriousViolations(page)).toEqual([])
  await page.getByRole('navigation', { name: 'Configurações' }).getByRole('link', { name }).click()
  await expect(page.getByRole('heading', { level: 1, name })).toBeVisible()
}

test('an owner sets up the business, the team and a key', async ({ page, stack, tenant, signIn }) => {
  await signIn('owner')
  await page.goto('/settings')
  await page.getByLabel('Depois de quantas horas').fill('24')
  await save(page)

  await open(page, 'Horários')
  await page.getByLabel('Aberto 24 horas').uncheck()
  await page.getByRole('switch', { name: 'Sábado' }).check()
  await page.getByRole('group', { name: 'Sábado' }).getByLabel('Fecha').fill('13:00')
  await page.getByLabel('Data').fill('2027-12-25')
  await press(page, 'Adicionar')
  await save(page)

  await open(page, 'Status')
  await press(page, 'Adicionar status')
  await page.getByLabel('Nome').fill('aguardando-peça')
  await save(page)
  expect(await tenant.api('get', '/tenant')).toMatchObject({
    resolve_after_hours: 24,
    statuses: [{ name: 'aguardando-peça', kind: 'bot' }],
    hours: { holidays: ['12-25'], weekly: [{ to: '18:00' }, { days: ['sat'], to: '13:00' }] },
  })

  await open(page, 'Campos do contato')
  await press(page, 'Adicionar campo')
  await page.getByLabel('Nome').fill('Endereço de entrega')
  await expect(page.getByLabel('Chave para ferramentas')).toHaveValue('endereco_de_entrega')
  await save(page)

  await open(page, 'Respostas rápidas')
  await press(page, 'Nova resposta')
  await page.getByLabel('Atalho').fill('pix')
  await page.getByLabel('Texto').fill('Nossa chave é o CNPJ.')
  await press(page, 'Salvar')
  await expect(page.getByRole('cell', { name: '/pix' })).toBeVisible()

  await open(page, 'Equipe')
  await press(page, 'Convidar')
  await page.getByRole('dialog').getByLabel('E-mail').fill(newEmail())
  await press(page, 'Criar convite')
  await expect(page.getByLabel('Link', { exact: true })).toHaveValue(/\/invite#/)
  await expectAccessible(page)
  await press(page, 'Fechar')

  await open(page, 'Chaves de API')
  await press(page, 'Nova chave')
  await page.getByLabel('Nome').fill('Loja virtual')
  await page.getByLabel('Ler', { exact: true }).check()
  await press(page, 'Criar chave')
  const key = apiFor(stack, await page.getByLabel('Chave', { exact: true }).inputValue())
  await press(page, 'Fechar')
  expect((await key('get', '/tenant')).id).toBe(tenant.id)
  await press(page, 'Ações: Loja virtual')
  await page.getByRole('menuitem', { name: 'Revogar' }).click()
  await press(page, 'Revogar')
  await expect(page.getByText('Chave revogada')).toBeVisible()
  await expect(key('get', '/tenant')).rejects.toThrow('401')

  await open(page, 'Auditoria')
  await expect(page.getByText('Helena Prado criou chave de API Loja virtual')).toBeVisible()
})

test('a paid Pix reaches a webhook and the reports, which ask for prices', async ({ page, shop, signIn }) => {
  const received: string[] = []
  const receiver = createServer((request, response) => {
    received.push(`${request.headers['webhook-id']}`)
    response.end('<b>anotado</b>')
  }).listen(0, '127.0.0.1')
  await once(receiver.unref(), 'listening')

  await signIn('admin')
  await page.goto('/settings/webhooks')
  await press(page, 'Novo endpoint')
  await page.getByLabel('Endereço').fill(`http://127.0.0.1:${(receiver.address() as AddressInfo).port}/prosa`)
  await press(page, 'Criar endpoint')
  await expect(page.getByLabel('Segredo', { exact: true })).toHaveValue(/^whsec_/)
  await press(page, 'Fechar')
  await page.getByRole('link', { name: /\/prosa$/ }).click()
  await press(page, 'Enviar teste')
  await expect(page.getByRole('alert').filter({ hasText: 'recebeu o teste' })).toContainText('<b>anotado</b>')

  const ana = shop.customer()
  await ana.says('Quero pagar')
  await expect.poll(async () => (await ana.received()).length).toBeGreaterThan(0)
  await shop.api('post', '/events', { body: { reference: 'ped1042', paid: true } })
  await press(page, 'Conversão registrada')
  await expect(page.getByRole('dialog').getByText('Entregue')).toBeVisible()
  await press(page, 'Reenviar')
  await expect.poll(() => received.length - new Set(received).size).toBe(1)
  receiver.close()

  await page.goto('/reports')
  const totals = page.getByRole('region', { name: 'Totais do período' })
  await expect(totals).toContainText(/Tarifas da Meta\s*Sem preço/)
  await expectAccessible(page)
  const download = page.waitForEvent('download')
  await page.getByRole('link', { name: 'Exportar CSV' }).click()
  expect(readFileSync(await (await download).path(), 'utf8')).toContain('meta: service')

  await page.getByRole('link', { name: 'Informar preços' }).click()
  await press(page, 'Meta: service')
  await page.getByLabel('Preço', { exact: true }).fill('0,50')
  await save(page)
  await page.getByRole('link', { name: 'Relatórios' }).click()
  await page.getByText('Por agente').click()
  await expect(page.getByRole('row', { name: /^Aurora/ })).toBeVisible()
  await expect(totals).toContainText(/Tarifas da Meta\s*R\$\s1,00/)
  await page.getByRole('link', { name: 'Ver conversões' }).click()
  await expect(page.getByRole('row', { name: /Compra ped1042 R\$\s149,90/ })).toBeVisible()
})
