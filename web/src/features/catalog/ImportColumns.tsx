import { Divider, NativeSelect, SimpleGrid, Text } from '@mantine/core'
import type { Schemas } from '@/api'
import { Section } from '@/ui'
import { useText } from './text'

const fields = [
  'ignore',
  'name',
  'code',
  'price',
  'description',
  'category',
  'stock',
  'available',
  'image_url',
  'link',
] as const

/** What the user has chosen in place of the API's own reading. */
export type Reading = { sheet?: string; header_row?: number; columns?: string[]; decimal?: string }

type Props = { name: string; report: Schemas['CatalogReport']; reading: Reading; onChange(reading: Reading): void }

export function ImportColumns({ name, report, reading, onChange }: Props) {
  const t = useText()
  const chosen = reading.columns ?? report.columns.map(({ field }) => field)
  // A field has one column, so choosing it here takes it from any other.
  const map = (column: number, field: string) =>
    onChange({
      ...reading,
      columns: chosen.map((old, index) => (index === column ? field : old === field ? 'ignore' : old)),
    })
  const rows = Array.from({ length: Math.max(report.header_row, 30) + 1 }, (_, row) => ({
    value: String(row),
    label: row ? t('rowNumber', { row }) : t('noHeader'),
  }))
  const marks = [
    { value: '', label: t('automatic') },
    { value: 'comma', label: t('comma') },
    { value: 'point', label: t('point') },
  ]
  return (
    <Section title={t('columns')} description={name}>
      <SimpleGrid cols={{ base: 2, md: 4 }}>
        {report.columns.map(({ heading, samples }, index) => (
          <div key={index}>
            <NativeSelect
              label={heading || t('column', { number: index + 1 })}
              data={fields.map((value) => ({ value, label: t(value) }))}
              value={chosen[index]}
              onChange={(event) => map(index, event.target.value)}
            />
            <Text c="dimmed" size="xs" mt={4} truncate>
              {samples.join(' · ')}
            </Text>
          </div>
        ))}
      </SimpleGrid>
      <Divider />
      <SimpleGrid cols={{ base: 2, md: 4 }}>
        {report.sheets.length > 1 && (
          <NativeSelect
            label={t('sheet')}
            data={report.sheets}
            value={reading.sheet ?? report.sheet}
            onChange={(event) => onChange({ sheet: event.target.value })}
          />
        )}
        <NativeSelect
          label={t('headerRow')}
          data={rows}
          value={reading.header_row ?? report.header_row}
          onChange={(event) => onChange({ ...reading, columns: undefined, header_row: Number(event.target.value) })}
        />
        <NativeSelect
          label={t('decimal')}
          data={marks}
          value={reading.decimal ?? ''}
          onChange={(event) => onChange({ ...reading, decimal: event.target.value || undefined })}
        />
      </SimpleGrid>
    </Section>
  )
}
