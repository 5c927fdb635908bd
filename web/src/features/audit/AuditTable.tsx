import { Text } from '@mantine/core'
import { IconHistory } from '@tabler/icons-react'
import type { ComponentProps } from 'react'
import type { Schemas } from '@/api'
import { useFormat } from '@/i18n/format'
import { type Column, EmptyState, PagedTable } from '@/ui'
import { useText } from './text'
import { changes, deed } from './words'

type Entry = Schemas['AuditEntry']

export function AuditTable({ query }: Pick<ComponentProps<typeof PagedTable<Entry>>, 'query'>) {
  const t = useText()
  const format = useFormat()
  const actor = ({ actor_kind, actor_name: name }: Entry) =>
    ({
      user: name || t('byErased'),
      operator: t('byOperator', { name }),
      key: t('byKey', { name }),
      operator_token: t('byToken'),
      shell: t('byShell'),
    })[actor_kind]
  const columns: Column<Entry>[] = [
    {
      title: t('what'),
      cell: (entry) => (
        <div style={{ overflowWrap: 'anywhere' }}>
          <Text>
            <Text span fw={600}>
              {actor(entry)}
            </Text>{' '}
            {deed(entry)}{' '}
            {entry.object_kind !== 'user' && entry.operation !== 'enter-tenant' && (
              <Text span fw={600}>
                {entry.object_name}
              </Text>
            )}
          </Text>
          <Text c="dimmed" size="xs">
            {changes(entry)}
          </Text>
          <Text c="dimmed" size="xs" hiddenFrom="sm">
            {format.dateTime(entry.at)}
          </Text>
        </div>
      ),
    },
    { title: t('address'), secondary: true, cell: (entry) => <Text c="dimmed">{entry.address}</Text> },
    {
      title: t('when'),
      align: 'right',
      secondary: true,
      width: 210,
      cell: (entry) => <Text c="dimmed">{format.dateTime(entry.at)}</Text>,
    },
  ]
  return (
    <PagedTable
      label={t('title')}
      query={query}
      columns={columns}
      rowKey={(entry) => entry.id}
      empty={
        <EmptyState icon={IconHistory} title={t('empty')}>
          {t('emptyBody')}
        </EmptyState>
      }
    />
  )
}
