import { Group, Text } from '@mantine/core'
import { useAll, useGet } from '@/api'
import { Status } from '@/features/inbox/Status'
import type { Summary } from '@/features/inbox/types'
import { previewOf } from '@/features/inbox/words'
import { AnchorLink } from '@/ui'
import { useText } from './text'

export const useConversationsOf = (id: string) =>
  useGet('/contacts/{id}/conversations', { path: { id } }).data?.items ?? []

/** A contact's conversations, one for each of the business's numbers. */
export function Conversations({ conversations }: { conversations: Summary[] }) {
  const t = useText()
  const channels = useAll('/channels').data
  return conversations.map((conversation) => (
    <div key={conversation.id}>
      <Group justify="space-between" gap="xs">
        <AnchorLink to="/inbox/$id" params={{ id: conversation.id }}>
          {channels?.find(({ id }) => id === conversation.channel_id)?.name ?? t('conversations')}
        </AnchorLink>
        <Status conversation={conversation} />
      </Group>
      <Text size="xs" c="dimmed" truncate>
        {previewOf(conversation)}
      </Text>
    </div>
  ))
}
