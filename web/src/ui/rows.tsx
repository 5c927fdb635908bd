import { ActionIcon, Menu, Text } from '@mantine/core'
import { IconDots } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Column } from './PagedTable'
import { useText } from './text'

/** A row's name, with a quieter line under it. */
export const Named = ({ name, children }: { name: ReactNode; children?: ReactNode }) => (
  <div style={{ overflowWrap: 'anywhere' }}>
    <Text fw={600}>{name}</Text>
    {children && <Text c="dimmed">{children}</Text>}
  </div>
)

export type RowAction = { label: string; run(): unknown; danger?: boolean }

/** What can be done to the thing called `name`. */
export function RowMenu({ name, actions }: { name: string; actions: RowAction[] }) {
  const t = useText()
  if (!actions.length) return null
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon aria-label={t('actionsOf', { name })}>
          <IconDots size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {actions.map(({ label, run, danger }) => (
          <Menu.Item key={label} c={danger ? 'var(--mantine-color-error)' : undefined} onClick={() => run()}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  )
}

/** A table's last column, with each row's RowMenu. */
export const menuColumn = <Row,>(name: (row: Row) => string, actions: (row: Row) => RowAction[]): Column<Row> => ({
  title: useText.t('rowActions'),
  untitled: true,
  align: 'right',
  width: 56,
  cell: (row) => <RowMenu name={name(row)} actions={actions(row)} />,
})
