import { Alert, ScrollArea, SimpleGrid, Stack, Text } from '@mantine/core'
import { IconAlertTriangle } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api'
import { useFormat } from '@/i18n/format'
import { type Column, PagedTable, Section, StatusBadge } from '@/ui'
import { useProductColumns } from './cells'
import { useText } from './text'

type Row = Schemas['CatalogRow']

const tones = { create: 'good', update: 'info', keep: 'neutral' } as const

/** What an import would do. The children are the button that does it. */
export function ImportReview({ report, children }: { report: Schemas['CatalogReport']; children: ReactNode }) {
  const t = useText()
  const format = useFormat()
  const { rows, failed, skipped } = report
  const columns: Column<Row>[] = [
    { title: t('row'), width: 70, secondary: true, cell: ({ row }) => row },
    ...useProductColumns(
      (row: Row) => row.product,
      (row) => <Text fw={600}>{row.product.name}</Text>,
    ),
    { title: t('action'), cell: ({ action }) => <StatusBadge tone={tones[action]}>{t(action)}</StatusBadge> },
  ]
  const problems = report.problems.map(({ row, field, cause, value }) => ({
    row,
    text: (field ? `${t(field as Schemas['CatalogColumn']['field'])}: ` : '') + t(cause, { value }),
  }))
  const partial = rows.length < report.created + report.updated + report.unchanged
  return (
    <Section title={t('review')} description={partial && t('firstRows', { count: rows.length })} actions={children}>
      <Stack>
        <SimpleGrid cols={{ base: 2, sm: 4 }} role="status">
          {(['created', 'updated', 'unchanged', 'failed'] as const).map((outcome) => (
            <div key={outcome}>
              <Text fz={26} fw={650} lh={1.2}>
                {format.number(report[outcome])}
              </Text>
              <Text c="dimmed">{t(outcome)}</Text>
            </div>
          ))}
        </SimpleGrid>
        {failed > 0 && (
          <Alert color="red" icon={<IconAlertTriangle />} title={t('problems', { count: failed })}>
            <Lines lines={problems} />
          </Alert>
        )}
        {skipped > 0 && (
          <Alert color="gray" title={t('asides', { count: skipped })}>
            <Lines lines={report.asides} />
          </Alert>
        )}
        {rows.length > 0 && (
          <PagedTable
            label={t('review')}
            query={{ data: rows, items: rows, error: null, refetch() {} }}
            columns={columns}
            rowKey={({ row }) => String(row)}
            empty={null}
          />
        )}
      </Stack>
    </Section>
  )
}

function Lines({ lines }: { lines: { row: number; text: string }[] }) {
  const t = useText()
  return (
    <ScrollArea.Autosize mah={200} type="auto" viewportProps={{ tabIndex: 0 }}>
      {lines.map(({ row, text }) => (
        <Text key={row} style={{ overflowWrap: 'anywhere' }}>
          <b>{t('rowNumber', { row })}</b> · {text}
        </Text>
      ))}
    </ScrollArea.Autosize>
  )
}
