import { Anchor, Text } from '@mantine/core'
import { IconHistory } from '@tabler/icons-react'
import { useState } from 'react'
import { usePages } from '@/api'
import { TraceDrawer } from '@/features/trace'
import { useFormat } from '@/i18n/format'
import { EmptyState, PagedTable, RelativeTime, StatusBadge } from '@/ui'
import classes from './mcp.module.css'
import { useText } from './text'

const tones = { ok: 'good', failed: 'bad', unknown: 'warning' } as const

export function Calls({ id }: { id: string }) {
  const t = useText()
  const format = useFormat()
  const calls = usePages('/mcp-servers/{id}/calls', { path: { id }, staleTime: 0 })
  const [turn, setTurn] = useState<string>()
  return (
    <>
      <PagedTable
        label={t('calls')}
        // A call has no id, and one turn may make the same one twice at once.
        query={{ ...calls, items: calls.items.map((call, index) => ({ ...call, index })) }}
        rowKey={({ index }) => String(index)}
        onRowClick={({ turn_id }) => setTurn(turn_id)}
        empty={
          <EmptyState icon={IconHistory} title={t('noCalls')}>
            {t('noCallsLead')}
          </EmptyState>
        }
        columns={[
          {
            title: t('tool'),
            cell: ({ tool, error, turn_id }) => (
              <>
                <Anchor
                  component="button"
                  className={classes.machine}
                  ta="left"
                  aria-label={t('trace', { tool })}
                  onClick={() => setTurn(turn_id)}
                >
                  {tool}
                </Anchor>
                {error && (
                  <Text size="xs" c="dimmed" lineClamp={2} style={{ overflowWrap: 'anywhere' }}>
                    {error}
                  </Text>
                )}
              </>
            ),
          },
          { title: t('outcome'), cell: ({ status }) => <StatusBadge tone={tones[status]}>{t(status)}</StatusBadge> },
          { title: t('took'), secondary: true, align: 'right', cell: (call) => format.duration(call.duration_ms) },
          { title: t('when'), align: 'right', cell: ({ at }) => <RelativeTime at={at} /> },
        ]}
      />
      <TraceDrawer turnId={turn} onClose={() => setTurn(undefined)} />
    </>
  )
}
