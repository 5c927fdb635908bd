import { Button, Card, Text, TextInput } from '@mantine/core'
import { IconPlayerPlay, IconSearch, IconTool } from '@tabler/icons-react'
import { useState } from 'react'
import type { Schemas } from '@/api'
import { EmptyState, RelativeTime, Section } from '@/ui'
import classes from './mcp.module.css'
import { RunDrawer } from './run/RunDrawer'
import { ToolRow } from './ToolRow'
import { useText } from './text'

const worthSearching = 8

export function Tools({ server }: { server: Schemas['MCPServer'] }) {
  const t = useText()
  const [search, setSearch] = useState('')
  const [running, setRunning] = useState<Schemas['MCPServerTool']>()
  if (!server.tools.length) {
    return (
      <Card padding={0}>
        <EmptyState icon={IconTool} title={t('noTools')}>
          {t('noToolsLead')}
        </EmptyState>
      </Card>
    )
  }
  const wanted = search.trim().toLowerCase()
  const tools = server.tools.filter(({ name, description = '' }) =>
    `${name} ${description}`.toLowerCase().includes(wanted),
  )
  return (
    <Section
      flush
      title={t('tools')}
      description={
        server.synced_at && (
          <>
            {t('syncedAt')} <RelativeTime at={server.synced_at} />
          </>
        )
      }
      actions={
        server.tools.length > worthSearching && (
          <TextInput
            type="search"
            aria-label={t('search')}
            placeholder={t('search')}
            leftSection={<IconSearch size={16} />}
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
        )
      }
    >
      <ul className={classes.tools}>
        {tools.map((tool, index) => (
          <ToolRow
            key={index}
            tool={tool}
            aside={
              !tool.problem && (
                <Button
                  variant="default"
                  size="xs"
                  leftSection={<IconPlayerPlay size={14} />}
                  aria-label={t('runTool', { name: tool.name })}
                  onClick={() => setRunning(tool)}
                >
                  {t('run')}
                </Button>
              )
            }
          />
        ))}
      </ul>
      {!tools.length && (
        <Text c="dimmed" p="lg" ta="center">
          {t('noMatch')}
        </Text>
      )}
      <RunDrawer server={server} tool={running} onClose={() => setRunning(undefined)} />
    </Section>
  )
}
