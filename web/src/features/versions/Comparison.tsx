import { Group, Stack, Text, Title, VisuallyHidden } from '@mantine/core'
import { Fragment, type ReactNode } from 'react'
import { type Schemas, useGet } from '@/api'
import { useFormat } from '@/i18n/format'
import { Loaded, StatusBadge } from '@/ui'
import { choiceName, fieldName, useText } from './text'
import classes from './versions.module.css'

type Names = Schemas['VersionComparison']['names']

const tags = { same: 'div', added: 'ins', removed: 'del' } as const
const tones = { added: 'good', removed: 'bad', changed: 'warning' } as const

/** What changes from one state of an agent to another. Each is a version's number, `live` or `draft`. */
export function Comparison({ agentId, from, to }: { agentId: string; from: string; to: string }) {
  const t = useText()
  const query = useGet('/agents/{id}/compare', { path: { id: agentId }, query: { from, to }, staleTime: 0 })
  return (
    <Loaded query={query}>
      {({ instructions, settings, tools, reordered, names }) => (
        <Stack>
          {instructions.length + settings.length + tools.length === 0 && !reordered && (
            <Text c="dimmed">{t('same')}</Text>
          )}
          <Part title={t('instructions')} shown={instructions.length > 0}>
            <div className={classes.diff}>
              {instructions.map(({ from_line, lines }) => (
                <Fragment key={from_line}>
                  <small>{t('line', { number: from_line })}</small>
                  {lines.map(({ change, text }, index) => {
                    const Line = tags[change]
                    return <Line key={index}>{text}</Line>
                  })}
                </Fragment>
              ))}
            </div>
          </Part>
          <Part title={t('settings')} shown={settings.length > 0}>
            <Changes changes={settings} names={names} />
          </Part>
          <Part title={t('tools')} shown={tools.length > 0 || !!reordered}>
            {tools.map(({ change, name, server_id, sub_agent_id, settings }) => (
              <Stack key={`${server_id ?? sub_agent_id}/${name}`} gap={4}>
                <Group gap="xs">
                  <StatusBadge tone={tones[change]}>{t(change)}</StatusBadge>
                  <Text ff="monospace" style={{ overflowWrap: 'anywhere' }}>
                    {name}
                  </Text>
                  <Text c="dimmed">{names[server_id ?? sub_agent_id ?? '']}</Text>
                </Group>
                {change !== 'removed' && <Changes changes={settings} names={names} />}
              </Stack>
            ))}
            {reordered && <Text c="dimmed">{t('reordered')}</Text>}
          </Part>
        </Stack>
      )}
    </Loaded>
  )
}

const Part = ({ title, shown, children }: { title: string; shown: boolean; children: ReactNode }) =>
  shown && (
    <Stack gap={6}>
      <Title order={3}>{title}</Title>
      {children}
    </Stack>
  )

function Changes({ changes, names }: { changes: Schemas['VersionChange'][]; names: Names }) {
  const t = useText()
  const format = useFormat()
  function word(field: string, value: unknown): string {
    if (typeof value === 'boolean') return t(value ? 'yes' : 'no')
    if (typeof value === 'number') return field.endsWith('_ms') ? format.duration(value) : format.number(value)
    if (typeof value === 'string') {
      if (field.endsWith('_id')) return names[value] ?? t('gone')
      return /^(permission|approver)/.test(field) ? choiceName(value) : value
    }
    if (Array.isArray(value)) return value.map((item) => word('', item)).join(', ') || t('unset')
    // A fixed value's keys are the tool's own.
    const part = ([key, inner]: [string, unknown]) => {
      if (key === '$context') return `‹${inner}›`
      return field === 'fixed' || !field ? `${key}: ${word('', inner)}` : `${fieldName(key)}: ${word(key, inner)}`
    }
    const parts = Object.entries(value ?? {}).map(part)
    return parts.join(' · ') || t('unset')
  }
  return (
    <dl className={classes.changes}>
      {changes.map(({ field, from, to }) => (
        <Fragment key={field}>
          <dt>{fieldName(field)}</dt>
          <dd>
            {from !== undefined && (
              <>
                <del>{word(field, from)}</del> <span aria-hidden>→</span>
                <VisuallyHidden>{t('becomes')}</VisuallyHidden>{' '}
              </>
            )}
            <ins>{word(field, to)}</ins>
          </dd>
        </Fragment>
      ))}
    </dl>
  )
}
