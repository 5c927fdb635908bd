import { Button, Group } from '@mantine/core'
import { type ReactNode, useState } from 'react'
import { useAction } from '@/api'
import { confirm, Named, RowMenu, Section, useCommonText } from '@/ui'
import { useText } from './text'

type Props<Item> = {
  title: string
  description: string
  /** The label of the button that adds one. */
  add: string
  /** What follows from deleting one. */
  warning: string
  items: Item[]
  about(item: Item): string
  remove(id: string): Promise<unknown>
  dialog(item: Item | undefined, close: () => void): ReactNode
}

/** A short list of services or staff, each edited in a dialog. */
export function Roster<Item extends { id: string; name: string }>({
  title,
  description,
  add,
  warning,
  items,
  about,
  remove,
  dialog,
}: Props<Item>) {
  const t = useText()
  const common = useCommonText()
  const [editing, setEditing] = useState<{ item?: Item }>()
  const removal = useAction(remove, { refresh: ['/agenda/services', '/agenda/staff'], done: t('removed') })
  const askToRemove = async ({ id, name }: Item) => {
    if (await confirm({ title: t('deleteTitle', { name }), body: warning, action: common('delete'), danger: true }))
      removal.mutate(id)
  }
  const rows = items.map((item) => (
    <Group key={item.id} justify="space-between" wrap="nowrap">
      <Named name={item.name}>{about(item)}</Named>
      <RowMenu
        name={item.name}
        actions={[
          { label: common('edit'), run: () => setEditing({ item }) },
          { label: common('delete'), run: () => askToRemove(item), danger: true },
        ]}
      />
    </Group>
  ))
  const button = (
    <Button variant="default" onClick={() => setEditing({})}>
      {add}
    </Button>
  )
  return (
    <>
      <Section title={title} description={description} actions={button}>
        {rows.length > 0 && rows}
      </Section>
      {editing && dialog(editing.item, () => setEditing(undefined))}
    </>
  )
}
