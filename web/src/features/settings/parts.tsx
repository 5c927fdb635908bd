import { ActionIcon, Button, Select, type SelectProps } from '@mantine/core'
import { IconPlus, IconX } from '@tabler/icons-react'
import { type ReactNode, useMemo } from 'react'
import { useCommonText } from '@/ui'
import classes from './settings.module.css'

export function SaveButton({ action, quiet }: { action: { isPending: boolean }; quiet?: boolean }) {
  const common = useCommonText()
  return (
    <Button type="submit" variant={quiet ? 'default' : undefined} loading={action.isPending}>
      {common('save')}
    </Button>
  )
}

export const AddButton = ({ onClick, children }: { onClick(): void; children: ReactNode }) => (
  <Button variant="default" size="xs" mr="auto" leftSection={<IconPlus size={14} />} onClick={onClick}>
    {children}
  </Button>
)

/** The filled button of a list's page. */
export const NewButton = ({ onClick, children }: { onClick(): void; children: ReactNode }) => (
  <Button leftSection={<IconPlus size={16} />} onClick={onClick}>
    {children}
  </Button>
)

/** One item of a list in a form. On a wide screen only the first shows its labels. */
export function FieldRow({ index, onRemove, children }: { index: number; onRemove(): void; children: ReactNode }) {
  const common = useCommonText()
  return (
    <div className={classes.fieldRow} data-first={index === 0 || undefined}>
      <div>{children}</div>
      <ActionIcon aria-label={common('removeRow', { row: index + 1 })} onClick={onRemove}>
        <IconX size={16} />
      </ActionIcon>
    </div>
  )
}

export function ZoneSelect(props: SelectProps) {
  const { value } = props
  const zones = useMemo(
    () =>
      [...new Set([...Intl.supportedValuesOf('timeZone'), value ?? 'UTC'])].map((zone) => ({
        value: zone,
        label: zone.replaceAll('_', ' '),
      })),
    [value],
  )
  return <Select searchable data={zones} {...props} />
}
