import { Text } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api'
import { useFormat } from '@/i18n/format'
import { type Column, Money } from '@/ui'
import { useText } from './text'

type Details = Schemas['CatalogDetails']

/** The columns that the catalog and an import's preview share. */
export function useProductColumns<Row>(productOf: (row: Row) => Details, name: (row: Row) => ReactNode): Column<Row>[] {
  const t = useText()
  const format = useFormat()
  return [
    {
      title: t('name'),
      cell: (row) => (
        <div style={{ overflowWrap: 'anywhere' }}>
          {name(row)}
          <Text c="dimmed" size="xs">
            {[productOf(row).code, productOf(row).category].filter(Boolean).join(' · ')}
          </Text>
        </div>
      ),
    },
    {
      title: t('price'),
      align: 'right',
      cell(row) {
        const { price } = productOf(row)
        return price === undefined ? <Text c="dimmed">{t('onRequest')}</Text> : <Money amount={price} />
      },
    },
    {
      title: t('stock'),
      align: 'right',
      secondary: true,
      cell(row) {
        const { stock } = productOf(row)
        return typeof stock === 'number' ? format.number(stock) : '—'
      },
    },
  ]
}
