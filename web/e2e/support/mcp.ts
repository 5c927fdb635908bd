import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

type Tool = { name: string; description?: string; inputSchema: object }

/**
 * An MCP server on loopback whose `tools` a test can change, and whose calls echo their arguments.
 * With `oauth` it is also its own authorization server, which lets anyone in.
 */
export async function startMcpServer(tools: Tool[], { oauth = false } = {}) {
  const calls: unknown[] = []
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? '', base)
    const body = await text(request)
    const json = (value: object, status = 200) =>
      response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(value))
    switch (pathname) {
      case '/resource':
        return json({ resource: url, authorization_servers: [base] })
      case '/.well-known/oauth-authorization-server':
        return json({
          issuer: base,
          authorization_endpoint: `${base}/authorize`,
          token_endpoint: `${base}/token`,
          registration_endpoint: `${base}/register`,
          response_types_supported: ['code'],
          code_challenge_methods_supported: ['S256'],
        })
      case '/register':
        return json({ ...JSON.parse(body), client_id: 'prosa' }, 201)
      case '/authorize':
        return response
          .writeHead(302, { Location: `${query.get('redirect_uri')}?code=1&state=${query.get('state')}` })
          .end()
      case '/token':
        return json({ access_token: 'granted', token_type: 'Bearer', expires_in: 3600 })
    }
    if (pathname !== '/mcp' || request.method !== 'POST') return response.writeHead(404).end()
    if (oauth && request.headers.authorization !== 'Bearer granted') {
      return response.writeHead(401, { 'WWW-Authenticate': `Bearer resource_metadata="${base}/resource"` }).end()
    }
    const { id, method, params } = JSON.parse(body)
    if (id === undefined) return response.writeHead(202).end()
    if (method === 'tools/call') calls.push(params.arguments)
    const results: Record<string, object> = {
      initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'estoque' } },
      'tools/list': { tools },
      'tools/call': { content: [{ type: 'text', text: JSON.stringify(params?.arguments) }] },
    }
    return json({ jsonrpc: '2.0', id, result: results[method] })
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const url = `${base}/mcp`
  return { url, tools, calls }
}
