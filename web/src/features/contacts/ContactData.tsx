import { Button, Group, Text } from '@mantine/core'
import { IconDownload, IconTrash } from '@tabler/icons-react'
import { apiUrl, refresh, request, useAction, useGet } from '@/api'
import { useSession } from '@/shell/session'
import { confirm } from '@/ui'
import { nameOf } from './names'
import { useText } from './text'

/** What an admin does when a customer asks for their data, or for its erasure. */
export function ContactData({ id, onErased }: { id: string; onErased(): void }) {
  const t = useText()
  const { can } = useSession()
  const contact = useGet('/contacts/{id}', { path: { id } }).data
  const erase = useAction(() => request('delete', '/contacts/{id}', { path: { id } }), {
    done: t('deleted'),
    onSuccess() {
      onErased()
      refresh('/contacts')
    },
  })
  if (!contact || !can('admin')) return null
  const body = (
    <>
      <Text>{t('deleteBody')}</Text>
      {contact.opted_out && <Text mt="xs">{t('deleteOptOut')}</Text>}
    </>
  )
  const question = { title: t('deleteTitle', { name: nameOf(contact) }), body, action: t('delete'), danger: true }
  return (
    <Group gap="xs">
      <Button
        component="a"
        href={apiUrl(`/contacts/${id}/export`)}
        download
        variant="default"
        size="xs"
        leftSection={<IconDownload size={14} />}
      >
        {t('export')}
      </Button>
      <Button
        variant="subtle"
        color="red"
        size="xs"
        leftSection={<IconTrash size={14} />}
        loading={erase.isPending}
        onClick={async () => (await confirm(question)) && erase.mutate()}
      >
        {t('delete')}
      </Button>
    </Group>
  )
}
