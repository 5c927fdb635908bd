import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { randomBytes, randomInt } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, openSync, readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

export const webRoot = join(import.meta.dirname, '../..')
const bin = join(webRoot, '.stack/bin')

/** Where a stack keeps its logs, its description and its screenshots. */
export const folderOf = (name: string) => join(webRoot, '.stack', name)

/** A running installation and its stand-ins, all on loopback. */
export type Stack = {
  /** Where a browser finds the panel: the API itself, or Vite in front of it. */
  url: string
  apiUrl: string
  operatorToken: string
  databaseUrl: string
  graphUrl: string
  controlUrl: string
  modelUrl: string
  model: string
  mcpUrl: string
  mcpToken: string
  instructions: string
}

/** Reads what `npm run stack` wrote. */
export const runningStack = (name: string): Stack & { tenantId: string } =>
  JSON.parse(readFileSync(join(folderOf(name), 'stack.json'), 'utf8'))

/** A port below those that the system hands out, one of which could be taken before it is used. */
export async function freePort(): Promise<number> {
  const port = randomInt(20_000, 32_000)
  const server = createServer().listen(port, '127.0.0.1')
  try {
    await once(server, 'listening')
  } catch {
    return freePort()
  }
  await once(server.close(), 'close')
  return port
}

/** Builds and starts the real API and worker on an empty database. BUILD=0 reuses the last binaries. */
export async function startStack(name: string, publicUrl?: string) {
  if (process.env.BUILD !== '0') {
    const packages = ['../cmd/api', '../cmd/worker', './e2e/standins']
    execFileSync('go', ['build', '-buildvcs=false', '-o', `${bin}/`, ...packages], { cwd: webRoot, stdio: 'inherit' })
  }
  mkdirSync(folderOf(name), { recursive: true })
  const logPath = (program: string) => join(folderOf(name), `${program}.log`)
  const log = (program: string) => openSync(logPath(program), 'w')
  const died = (program: string) => new Error(`${program} stopped: ${readFileSync(logPath(program), 'utf8')}`)

  const standins = spawn(join(bin, 'standins'), { stdio: ['pipe', 'pipe', log('standins')] })
  const { value: line } = await createInterface(standins.stdout as NodeJS.ReadableStream)
    [Symbol.asyncIterator]()
    .next()
  if (!line) throw died('standins')
  const address = `127.0.0.1:${await freePort()}`
  const apiUrl = `http://${address}`
  const stack: Stack = {
    ...JSON.parse(line),
    apiUrl,
    url: publicUrl ?? apiUrl,
    operatorToken: randomBytes(24).toString('hex'),
  }

  const env = {
    DATABASE_URL: stack.databaseUrl,
    PROSA_SECRET_KEY: randomBytes(32).toString('base64'),
    PROSA_OPERATOR_TOKEN: stack.operatorToken,
    PROSA_ADDR: address,
    PROSA_PUBLIC_URL: stack.url,
    PROSA_GRAPH_URL: stack.graphUrl,
    PROSA_TAVILY_URL: stack.controlUrl,
    PROSA_BRAVE_URL: stack.controlUrl,
    PROSA_EGRESS_ALLOW: '127.0.0.0/8',
  }
  const roles: ChildProcess[] = []
  const start = (role: string) => roles.push(spawn(join(bin, role), { env, stdio: ['ignore', 'ignore', log(role)] }))
  const stop = () => {
    for (const role of roles) role.kill('SIGKILL')
    standins.stdin?.end()
  }
  process.once('exit', stop)

  start('api')
  while (!(await fetch(`${apiUrl}/readyz`).catch(() => undefined))?.ok) {
    if (roles[0]?.exitCode !== null) throw died('api')
    await sleep(100)
  }
  start('worker')
  return { stack, stop }
}
