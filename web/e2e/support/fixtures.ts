import { test as base, expect, type Page } from '@playwright/test'
import { seriousViolations } from './browser.ts'
import { createShop, createTenant, createUser, password, type Role, type Shop, type Tenant } from './seed.ts'
import { runningStack, type Stack, startStack } from './stack.ts'

export { expect }

type Fixtures = {
  /** A new tenant with nothing set up. */
  tenant: Tenant
  /** The same tenant with a model, an MCP server, an agent and a number. */
  shop: Shop
  /** Signs the page in as a new user of the tenant. */
  signIn(role: Role): ReturnType<typeof createUser>
}
type WorkerFixtures = {
  /** `test.use({ installation: 'a-name' })` gives a file an empty installation of its own. */
  installation: string
  stack: Stack
}

export const test = base.extend<Fixtures, WorkerFixtures>({
  installation: ['shared', { scope: 'worker', option: true }],
  stack: [
    async ({ installation }, use) => {
      if (process.env.STACK && installation === 'shared') return use(runningStack(process.env.STACK))
      const { stack, stop } = await startStack(`test-${installation}`)
      await use(stack)
      stop()
    },
    { scope: 'worker', timeout: 600_000 },
  ],
  baseURL: ({ stack }, use) => use(stack.url),
  tenant: async ({ stack }, use) => use(await createTenant(stack)),
  shop: async ({ stack, tenant }, use) => use(await createShop(stack, tenant)),
  signIn: ({ stack, tenant, page }, use) =>
    use(async (role) => {
      const user = await createUser(stack, tenant, role)
      await expect(await page.request.post('/api/v1/auth/sign-in', { data: { email: user.email, password } })).toBeOK()
      return user
    }),

  // Every test also fails on an uncaught error, a breach of the content security policy or a request to another host.
  page: async ({ page }, use) => {
    const faults: string[] = []
    page.on('pageerror', (error) => faults.push(error.message))
    await page.exposeFunction('reportBreach', (what: string) => faults.push(what))
    await page.addInitScript(`addEventListener('securitypolicyviolation',
      (event) => reportBreach(event.violatedDirective + ' ' + event.blockedURI))`)
    page.on('request', (request) => {
      if (/^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url())) faults.push(`requested ${request.url()}`)
    })
    await use(page)
    expect(faults).toEqual([])
  },
})

/** Fails if axe finds anything serious on the page as it is now, in either theme. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    await expect(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', colorScheme)
    const rules = colorScheme === 'dark' ? ['color-contrast', 'link-in-text-block'] : undefined // the rest is the same in both
    expect(await seriousViolations(page, rules), colorScheme).toEqual([])
  }
}
