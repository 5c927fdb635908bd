// Runs a seeded installation with Vite in front of it, until interrupted. STACK names it.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createServer } from 'vite'
import { createShop, createTenant, createUser, names, password, type Role } from '../support/seed.ts'
import { folderOf, freePort, startStack, webRoot } from '../support/stack.ts'

const name = process.env.STACK ?? 'dev'
const port = await freePort()
const { stack } = await startStack(name, `http://127.0.0.1:${port}`)

const vite = await createServer({
  root: webRoot,
  cacheDir: join(webRoot, 'node_modules/.vite', name),
  server: {
    port,
    strictPort: true,
    // With RELOAD=0, saving a file does not reload a page that a test or a screenshot is using.
    hmr: process.env.RELOAD !== '0',
    proxy: { '^/(api|calendars|docs|files|mcp|oauth|p|schemas|webhooks)(/|$)': stack.apiUrl },
  },
})
await vite.listen()

const shop = await createShop(stack, await createTenant(stack))
for (const role of Object.keys(names) as Role[]) await createUser(stack, shop, role, `${role}@prosa.example`)
for (const [customer, text] of Object.entries({
  'Ana Ribeiro': 'Oi! Meu pedido 1042 já saiu?',
  'Carlos Menezes': 'Tem horário amanhã de manhã?',
  'Dona Lurdes': 'Quero pagar',
  'Felipe Araújo': 'Quero a segunda via do boleto',
  'Júlia Campos': 'Quero falar com um atendente',
})) {
  await shop.customer(customer).says(text)
}

const description = join(folderOf(name), 'stack.json')
writeFileSync(description, JSON.stringify({ ...stack, tenantId: shop.id, number: shop.number }, null, 2))
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit())
console.log(`Ready at ${stack.url} (process ${process.pid}); details in ${description}
Sign in as ${Object.keys(names).join(', ')} @prosa.example with the password: ${password}`)
