import { Code, Group, Stack, Text } from '@mantine/core'
import { Fragment } from 'react'
import type { Schemas } from '@/api'
import { AnchorLink, StatusBadge } from '@/ui'
import classes from './mcp.module.css'
import { useText } from './text'

const kinds = [
  ['added', 'good'],
  ['changed', 'warning'],
  ['removed', 'bad'],
] as const

/** What a sync changed, or would change, and the agents that it touches. */
export function Changes({ changes }: { changes: Schemas['MCPServerToolChanges'] }) {
  const t = useText()
  const present = kinds.filter(([kind]) => changes[kind].length)
  if (!present.length) return <Text>{t('unchanged')}</Text>
  return (
    <dl className={classes.facts}>
      {present.map(([kind, tone]) => (
        <Fragment key={kind}>
          <dt>
            <StatusBadge tone={tone}>{t(kind)}</StatusBadge>
          </dt>
          <Group component="dd" gap={4}>
            {changes[kind].map((name) => (
              <Code key={name}>{name}</Code>
            ))}
          </Group>
        </Fragment>
      ))}
      <dt>{t('touched')}</dt>
      <Stack component="dd" gap={4}>
        {changes.agents.map(({ id, name, tools }) => (
          <div key={id}>
            <AnchorLink to={`/agents/${id}` as string}>{name}</AnchorLink> <Code>{tools.join(', ')}</Code>
          </div>
        ))}
        {!changes.agents.length && t('untouched')}
      </Stack>
    </dl>
  )
}
