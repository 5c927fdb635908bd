import { Button, Card, Table, VisuallyHidden } from '@mantine/core'
import type { MouseEvent, ReactNode } from 'react'
import { Loaded, type Pending } from './states'
import { useText } from './text'
import classes from './ui.module.css'

export type Column<Row> = {
  title: string
  cell(row: Row): ReactNode
  align?: 'right'
  width?: number | string
  /** Left out on a phone. */
  secondary?: boolean
  /** The title is only for screen readers, as for a column of buttons. */
  untitled?: boolean
}

type Props<Row> = {
  label: string
  /** What `usePages` returns. */
  query: Pending<unknown> & { items: Row[]; hasNextPage?: boolean; isFetching?: boolean; fetchNextPage?(): unknown }
  columns: Column<Row>[]
  rowKey(row: Row): string
  empty: ReactNode
  /** A shortcut for the mouse. Put a link or a button in a cell too, for the keyboard. */
  onRowClick?(row: Row): void
}

/** A list that grows a page at a time. It is a card of its own, or the content of a flush Section. */
export function PagedTable<Row>({ label, query, columns, rowKey, empty, onRowClick }: Props<Row>) {
  const t = useText()
  const place = ({ align, width, secondary }: Column<Row>) =>
    ({ ta: align, w: width, visibleFrom: secondary ? 'sm' : undefined }) as const
  const click = (row: Row) => (event: MouseEvent) => {
    const target = event.target as Element
    // A cell's menu or dialog is in a portal, and its clicks bubble here too.
    if (event.currentTarget.contains(target) && !target.closest('a, button, input, label')) onRowClick?.(row)
  }
  const table = () => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a wide table
    <div className={classes.scroller} tabIndex={0}>
      <Table aria-label={label} highlightOnHover={!!onRowClick}>
        <Table.Thead>
          <Table.Tr>
            {columns.map((column) => (
              <Table.Th key={column.title} {...place(column)}>
                {column.untitled ? <VisuallyHidden>{column.title}</VisuallyHidden> : column.title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody style={{ cursor: onRowClick && 'pointer' }}>
          {query.items.map((row) => (
            <Table.Tr key={rowKey(row)} onClick={click(row)}>
              {columns.map((column) => (
                <Table.Td key={column.title} {...place(column)}>
                  {column.cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  )
  return (
    <Card padding={0} className={classes.table}>
      <Loaded query={query}>{query.items.length ? table : () => empty}</Loaded>
      {query.hasNextPage && (
        <Button variant="subtle" m="xs" loading={query.isFetching} onClick={() => query.fetchNextPage?.()}>
          {t('more')}
        </Button>
      )}
    </Card>
  )
}
