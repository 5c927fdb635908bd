import { Tabs, Text } from '@mantine/core'
import { defineText } from '@/i18n'
import { CopyIcon } from '@/ui'
import classes from './assistants.module.css'

const useText = defineText({
  placeholder: ['SUA_CHAVE', 'YOUR_KEY'],
  other: ['Outro', 'Other'],
  code: ['Rode no terminal:', 'Run this in a terminal:'],
  desktop: [
    'Acrescente a claude_desktop_config.json e reabra o aplicativo. Precisa do Node.js, para a ponte mcp-remote.',
    'Add this to claude_desktop_config.json and restart the app. It needs Node.js, for the mcp-remote bridge.',
  ],
  cursor: ['Acrescente a ~/.cursor/mcp.json:', 'Add this to ~/.cursor/mcp.json:'],
  vscode: [
    'Rode o comando “MCP: Open User Configuration” e acrescente:',
    'Run the command “MCP: Open User Configuration” and add this:',
  ],
  any: [
    'Serve qualquer cliente MCP com Streamable HTTP que envie este cabeçalho:',
    'Any MCP client will do that speaks Streamable HTTP and can send this header:',
  ],
})

const json = (group: string, prosa: object) => JSON.stringify({ [group]: { prosa } }, null, 2)

/** How to connect each common client. Without a key it shows where one goes. */
export function Connect({ apiKey }: { apiKey?: string }) {
  const t = useText()
  const url = `${location.origin}/mcp`
  const bearer = `Bearer ${apiKey ?? t('placeholder')}`
  const headers = { Authorization: bearer }
  // On Windows, Claude Desktop breaks an argument at a space, so the header's value goes in a variable.
  // biome-ignore lint/suspicious/noTemplateCurlyInString: mcp-remote fills it in
  const bridge = ['-y', 'mcp-remote', url, '--header', 'Authorization:${PROSA_AUTH}']
  const clients = [
    ['code', 'Claude Code', `claude mcp add --transport http prosa ${url} --header "Authorization: ${bearer}"`],
    ['desktop', 'Claude Desktop', json('mcpServers', { command: 'npx', args: bridge, env: { PROSA_AUTH: bearer } })],
    ['cursor', 'Cursor', json('mcpServers', { url, headers })],
    ['vscode', 'VS Code', json('servers', { type: 'http', url, headers })],
    ['any', t('other'), `${url}\nAuthorization: ${bearer}`],
  ] as const
  return (
    <Tabs defaultValue="code" keepMounted={false}>
      <Tabs.List>
        {clients.map(([client, name]) => (
          <Tabs.Tab key={client} value={client}>
            {name}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {clients.map(([client, , snippet]) => (
        <Tabs.Panel key={client} value={client}>
          <Text my="sm">{t(client)}</Text>
          <div className={classes.snippet}>
            <pre>{snippet}</pre>
            <CopyIcon value={snippet} />
          </div>
        </Tabs.Panel>
      ))}
    </Tabs>
  )
}
