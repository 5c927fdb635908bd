import { Anchor, Badge, Drawer, Group, Stack, TextInput, Title } from '@mantine/core'
import { useDebouncedValue } from '@mantine/hooks'
import { IconAddressBook, IconSearch } from '@tabler/icons-react'
import { useState } from 'react'
import { type Reply, usePages } from '@/api'
import { useFormat } from '@/i18n/format'
import { type Column, EmptyState, Page, PagedTable, PageHeader, useCommonText } from '@/ui'
import { ContactAvatar } from './ContactAvatar'
import { ContactCard } from './ContactCard'
import { ContactData } from './ContactData'
import { Conversations, useConversationsOf } from './Conversations'
import { formatPhone, nameOf } from './names'
import { useText } from './text'

type Contact = Reply<'get', '/contacts/{id}'>

export function ContactsPage() {
  const t = useText()
  const common = useCommonText()
  const format = useFormat()
  const [typed, setTyped] = useState('')
  const [q] = useDebouncedValue(typed.trim(), 250)
  const contacts = usePages('/contacts', { query: { q: q || undefined } })
  const [open, setOpen] = useState<Contact>()
  const columns: Column<Contact>[] = [
    {
      title: common('name'),
      cell: (contact) => (
        <Group gap="sm" wrap="nowrap">
          <ContactAvatar contact={contact} size={30} />
          <Anchor component="button" c="inherit" fw={600} ta="left" underline="hover" onClick={() => setOpen(contact)}>
            {nameOf(contact)}
          </Anchor>
          {contact.opted_out && <Badge color="gray">{t('optedOut')}</Badge>}
        </Group>
      ),
    },
    { title: t('phone'), width: 170, cell: ({ phone }) => formatPhone(phone) || t('noPhone') },
    { title: t('since'), width: 180, secondary: true, cell: ({ created_at }) => format.date(created_at) },
  ]
  const search = (
    <TextInput
      type="search"
      w="18rem"
      maxLength={200}
      aria-label={t('search')}
      placeholder={t('search')}
      leftSection={<IconSearch size={16} />}
      value={typed}
      onChange={(event) => setTyped(event.target.value)}
    />
  )
  return (
    <Page>
      <PageHeader title={t('contacts')} description={t('about')} actions={search} />
      <PagedTable
        label={t('contacts')}
        query={contacts}
        columns={columns}
        rowKey={({ id }) => id}
        onRowClick={(contact: Contact) => setOpen(contact)}
        empty={
          <EmptyState icon={IconAddressBook} title={t(q ? 'noResults' : 'empty')}>
            {!q && t('emptyBody')}
          </EmptyState>
        }
      />
      <Drawer opened={!!open} onClose={() => setOpen(undefined)} position="right" size="sm" title={t('contact')}>
        {open && <Opened contact={open} onDeleted={() => setOpen(undefined)} />}
      </Drawer>
    </Page>
  )
}

function Opened({ contact, onDeleted }: { contact: Contact; onDeleted(): void }) {
  const t = useText()
  const conversations = useConversationsOf(contact.id)
  return (
    <Stack>
      <ContactCard id={contact.id} />
      {conversations.length > 0 && <Title order={3}>{t('conversations')}</Title>}
      <Conversations conversations={conversations} />
      <ContactData id={contact.id} onErased={onDeleted} />
    </Stack>
  )
}
