import { Alert, Button, Checkbox, Group, Text, TextInput } from '@mantine/core'
import { IconSearch } from '@tabler/icons-react'
import { useDeferredValue, useState } from 'react'
import { type Schemas, useAll, useGet } from '@/api'
import { AnchorLink, ButtonLink, Loaded, Section, StatusBadge, useCommonText } from '@/ui'
import type { Binding } from '../draft'
import { useAgentForm } from '../form'
import { referenceTo, type Tool, useBindings } from './bindings'
import { fold } from './fold'
import { sum, Tokens } from './Tokens'
import { ToolRow } from './ToolRow'
import { useText } from './text'
import classes from './tools.module.css'

type Filter = { search: string; onlyOn: boolean }

const batch = 20

export function Servers() {
  const t = useText()
  const servers = useAll('/mcp-servers')
  const { values } = useAgentForm()
  const [search, setSearch] = useState('')
  const [onlyOn, setOnlyOn] = useState(false)
  const filter = { search: useDeferredValue(search), onlyOn }
  return (
    <Section title={t('servers')} description={servers.data?.length === 0 && t('noServers')} flush>
      <Loaded query={servers}>
        {(all) => (
          <>
            <Group className={classes.strip}>
              {all.length ? (
                <>
                  <TextInput
                    type="search"
                    flex={1}
                    aria-label={t('search')}
                    placeholder={t('search')}
                    leftSection={<IconSearch size={15} />}
                    value={search}
                    onChange={({ target }) => setSearch(target.value)}
                  />
                  <Checkbox size="xs" label={t('onlyOn')} checked={onlyOn} onChange={() => setOnlyOn(!onlyOn)} />
                </>
              ) : (
                <ButtonLink to="/mcp-servers/new" variant="default">
                  {t('connectServer')}
                </ButtonLink>
              )}
            </Group>
            <Vanished
              bindings={values.tools.filter(({ server_id }) => server_id && !all.some(({ id }) => id === server_id))}
            />
            {all.map((server) => (
              <Server key={server.id} summary={server} filter={filter} />
            ))}
          </>
        )}
      </Loaded>
    </Section>
  )
}

/** Bindings whose tool or server is no more. */
function Vanished({ bindings }: { bindings: Binding[] }) {
  const t = useText()
  const { remove } = useBindings()
  if (!bindings.length) return null
  return (
    <Alert color="red" m="sm" title={t('vanished', { count: bindings.length })}>
      <Text ff="monospace" size="xs" lineClamp={4}>
        {bindings.map(({ name }) => name).join(', ')}
      </Text>
      {t('vanishedLead')}
      <Button variant="default" size="xs" display="block" mt="xs" onClick={() => remove(bindings)}>
        {t('unbind')}
      </Button>
    </Alert>
  )
}

function Server({ summary, filter }: { summary: Schemas['MCPServerSummary']; filter: Filter }) {
  const t = useText()
  const { id, name, enabled, health, drifted, tool_count } = summary
  const server = useGet('/mcp-servers/{id}', { path: { id } })
  const { values, estimate } = useAgentForm()
  const on = values.tools.filter(({ server_id }) => server_id === id)
  const trouble = !enabled ? 'disabled' : health.state !== 'healthy' ? health.state : drifted && 'drifted'
  return (
    <section aria-label={name}>
      <div className={classes.server}>
        <AnchorLink to="/mcp-servers/$id" params={{ id }} c="inherit" fw={600} underline="hover">
          {name}
        </AnchorLink>
        {trouble && <StatusBadge tone={trouble === 'failing' ? 'bad' : 'warning'}>{t(trouble)}</StatusBadge>}
        <Text size="xs" c="dimmed" flex={1}>
          {t('onOf', { on: on.length, all: tool_count })}
        </Text>
        <Tokens count={sum(estimate?.tools.filter(({ server_id }) => server_id === id))} />
      </div>
      <Loaded query={server}>{(loaded) => <ServerTools server={loaded} on={on} filter={filter} />}</Loaded>
    </section>
  )
}

function ServerTools({ server, on, filter }: { server: Schemas['MCPServer']; on: Binding[]; filter: Filter }) {
  const t = useText()
  const common = useCommonText()
  const bindings = useBindings()
  const { agent } = useAgentForm()
  const [shown, setShown] = useState(batch)
  // Ordered by the saved agent, so that no row moves under the pointer: the broken first, then those that are on.
  const ranks = new Map(
    agent.tools.filter((one) => one.server_id === server.id).map((one) => [one.name, one.problem ? 2 : 1]),
  )
  const words = fold(filter.search).split(/\s+/)
  const names = new Set(on.map(({ name }) => name))
  const found: Tool[] = server.tools
    .filter(({ name }) => !filter.onlyOn || names.has(name))
    .filter(({ name, title = '', description = '' }) => {
      const text = filter.search && fold(`${name} ${title} ${description}`)
      return words.every((word) => text.includes(word))
    })
    .sort((a, b) => (ranks.get(b.name) ?? 0) - (ranks.get(a.name) ?? 0))
    .map((tool) => ({ ...tool, ...tool.annotations, server }))
  const refused = (tool: Tool) => names.has(tool.name) && Object.keys(bindings.errors(referenceTo(tool))).length > 0
  const rows = found.filter((tool, index) => index < shown || refused(tool))
  const usable = found.filter(({ problem }) => !problem)
  const allOn = usable.every(({ name }) => names.has(name))
  const offered = new Set(server.tools.map(({ name }) => name))
  return (
    <>
      <Vanished bindings={on.filter(({ name }) => !offered.has(name))} />
      <ul className={classes.rows}>
        {rows.map((tool) => (
          <ToolRow key={tool.name} tool={tool} />
        ))}
      </ul>
      <Group className={classes.strip} gap="xs">
        {!found.length && (
          <Text size="xs" c="dimmed">
            {t(server.tools.length ? 'noMatch' : 'noTools')}
          </Text>
        )}
        {usable.length > 1 && (
          <Button
            variant="default"
            size="xs"
            onClick={() => bindings[allOn ? 'remove' : 'add'](usable.map(referenceTo))}
          >
            {t(allOn ? 'allOff' : 'allOn', { all: usable.length })}
          </Button>
        )}
        {found.length > rows.length && (
          <Button variant="subtle" size="xs" onClick={() => setShown(shown + batch * 3)}>
            {common('showRest', { left: found.length - rows.length })}
          </Button>
        )}
      </Group>
    </>
  )
}
