import { Group, Select, Stack, Switch, TagsInput, Title } from '@mantine/core'
import { IconRestore } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useGet } from '@/api'
import { ContactCard } from '@/features/contacts/ContactCard'
import { Conversations, useConversationsOf } from '@/features/contacts/Conversations'
import { Memory } from '@/features/memory'
import { useTeam } from './dialogs'
import { IconButton } from './IconButton'
import classes from './inbox.module.css'
import { useText } from './text'
import type { Conversation } from './types'
import { useDesk } from './useConversation'
import { groupName } from './words'

const Part = ({ title, children }: { title?: string; children: ReactNode }) => (
  <Stack gap="xs" className={classes.part}>
    {title && (
      <Title order={3} size="h4">
        {title}
      </Title>
    )}
    {children}
  </Stack>
)

export const useTags = () => useGet('/inbox/tags', { query: { limit: 200 } }).data?.items.map(({ name }) => name) ?? []

/** The contact, and what is set for this conversation alone. */
export function Details({ conversation }: { conversation: Conversation }) {
  const t = useText()
  const { id, contact, assignee, tags, switches } = conversation
  const desk = useDesk(id)
  const team = useTeam()
  const known = useTags()
  const others = useConversationsOf(contact.id).filter((other) => other.id !== id)
  const retag = (next: string[]) =>
    desk.update({
      add_tags: next.filter((tag) => !tags.includes(tag)),
      remove_tags: tags.filter((tag) => !next.includes(tag)),
    })
  return (
    <>
      <ContactCard id={contact.id} />
      <Part>
        <Select
          size="xs"
          label={t('assignee')}
          data={[{ value: 'nobody', label: t('nobody') }, ...team]}
          value={assignee?.id ?? 'nobody'}
          onChange={(user_id) => (user_id && user_id !== 'nobody' ? desk.assign({ user_id }) : desk.unassign())}
        />
        <TagsInput
          size="xs"
          label={t('tags')}
          placeholder={t('addTag')}
          data={known}
          limit={8}
          maxLength={100}
          acceptValueOnBlur={false}
          value={tags}
          onChange={retag}
        />
      </Part>
      {others.length > 0 && (
        <Part title={t('others')}>
          <Conversations conversations={others} />
        </Part>
      )}
      <Part>
        <Memory contactId={contact.id} conversationId={id} />
      </Part>
      <Part title={t('tools')}>
        {switches.map(({ name, kind, label, on, pinned }) => {
          const shown = kind === 'group' ? groupName(name) : label
          return (
            <Group key={name} justify="space-between" wrap="nowrap" mih={22}>
              <Switch size="xs" label={shown} checked={on} onChange={() => desk.pin(name, !on)} />
              {pinned && (
                <IconButton
                  icon={IconRestore}
                  label={t('useDefaultFor', { name: shown })}
                  my={-8}
                  onClick={() => desk.unpin(name)}
                />
              )}
            </Group>
          )
        })}
      </Part>
    </>
  )
}
