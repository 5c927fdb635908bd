import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { test as base, expect, expectAccessible } from './support/fixtures.ts'
import { webRoot } from './support/stack.ts'

const test = base.extend<{ links: Record<string, string> }>({
  baseURL: undefined, // the demo is an installation of its own
  links: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const prosa = join(webRoot, '.stack/bin/prosa')
      execFileSync('go', ['build', '-buildvcs=false', '-o', prosa, '../cmd/prosa'], { cwd: webRoot })
      const data = mkdtempSync(join(tmpdir(), 'prosa-demo-'))
      const env = { ...process.env, DATABASE_URL: '', OPENAI_API_KEY: '' }
      const demo = spawn(prosa, ['demo', '-data', data, '-port', '0'], { env, stdio: ['pipe', 'pipe', 'inherit'] })
      const exited = once(demo, 'exit')
      const links: Record<string, string> = {}
      for await (const line of createInterface(demo.stdout)) {
        const [, name, link] = line.match(/^ +(Panel|Phone) +(http\S+)/) ?? []
        if (name && link) links[name] = link
        if (links.Phone) break
      }
      demo.stdout.resume()
      await use(links)
      demo.stdin.end()
      await exited
      rmSync(data, { recursive: true })
    },
    { timeout: 600_000 },
  ],
})

test("the demo's links lead to a lively shop and to its customer's phone", async ({ page, links }) => {
  await page.goto(`${links.Phone}`)
  const chat = page.getByRole('log')
  await page.getByRole('textbox', { name: 'Mensagem' }).fill('Tem horário amanhã de manhã?')
  await page.keyboard.press('Enter')
  await chat.getByRole('button', { name: 'Ver horários' }).click()
  await page.getByRole('dialog').getByRole('button', { name: '10:00' }).click()
  await chat.getByRole('button', { name: 'Pagar com Pix' }).click()
  await chat.getByRole('button', { name: 'Simular o pagamento' }).click()
  await expect(chat.getByText(/pagamento (confirmado|recebido)/i).first()).toBeVisible()
  await expectAccessible(page)

  await page.goto(`${links.Panel}`)
  await page.getByRole('button', { name: 'Entrar' }).click()
  await expect(page.getByText('Fernanda Rocha').first()).toBeVisible()
  await page.getByRole('link', { name: 'Relatórios' }).click()
  await page.getByText('Por anúncio').click()
  await expect(page.getByRole('row', { name: /Pneus aro 29/ })).toBeVisible()
})
