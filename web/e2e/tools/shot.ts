// Takes screenshots of a stack that `npm run stack` is running. The options are in README.md.
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { chromium } from '@playwright/test'
import { launchOptions, seriousViolations } from '../support/browser.ts'
import { password } from '../support/seed.ts'
import { folderOf, runningStack } from '../support/stack.ts'

const { values: options, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: {
    width: { type: 'string', default: '1440' },
    height: { type: 'string' },
    theme: { type: 'string', default: 'light' },
    lang: { type: 'string', default: 'pt-BR' },
    role: { type: 'string', default: 'owner' },
    click: { type: 'string', multiple: true, default: [] },
    axe: { type: 'boolean' },
  },
})
const name = process.env.STACK ?? 'dev'
const browser = await chromium.launch(launchOptions)
const context = await browser.newContext({
  baseURL: runningStack(name).url,
  locale: options.lang,
  timezoneId: 'America/Sao_Paulo',
  reducedMotion: 'reduce',
})
const page = await context.newPage()
page.setDefaultTimeout(90_000)
page.on('pageerror', (error) => console.error('page error:', error.message))
page.on('console', (message) => message.type() === 'error' && console.error('console:', message.text().slice(0, 400)))
await page.addInitScript((language) => localStorage.setItem('prosa.language', language), options.lang)
if (options.role !== 'none') {
  await page.request.post('/api/v1/auth/sign-in', { data: { email: `${options.role}@prosa.example`, password } })
}

async function settle() {
  await page.locator('#root main, #root [role=alert]').first().waitFor()
  do await page.waitForTimeout(500)
  while (await page.locator('[aria-busy=true]').count())
}

for (const path of paths) {
  for (const width of options.width.split(',').map(Number)) {
    await page.setViewportSize({ width, height: Number(options.height ?? (width < 600 ? 844 : 900)) })
    await page.goto(path)
    await settle()
    for (const selector of options.click) {
      await page.locator(selector).filter({ visible: true }).first().click()
      await settle()
    }
    for (const theme of options.theme.split(',')) {
      await page.emulateMedia({ colorScheme: theme as 'light' | 'dark' })
      await page.locator(`html[data-mantine-color-scheme=${theme}]`).waitFor()
      const file = join(folderOf(name), `${path.replace(/\W+/g, '-').slice(1) || 'home'}-${width}-${theme}.png`)
      await page.screenshot({ path: file, animations: 'disabled' })
      console.log([file, ...(options.axe ? await seriousViolations(page) : [])].join('\n'))
    }
  }
}
await browser.close()
