import { Stack } from '@mantine/core'
import { refresh, useLive } from '@/api'
import { Facts } from './Facts'
import { Notebook } from './Notebook'

type Props = { contactId: string; conversationId: string }

/** What the agent remembers of a contact and a conversation, for a narrow pane. It reads and saves by itself. */
export function Memory({ contactId, conversationId }: Props) {
  // An agent writes its memory before it answers.
  useLive('message.created', ({ contact_id, message }) => {
    if (contact_id === contactId && message.turn_id) refresh('/contacts/{id}/facts', '/conversations/{id}/notebook')
  })
  return (
    <Stack gap="lg" key={conversationId}>
      <Facts contactId={contactId} />
      <Notebook conversationId={conversationId} />
    </Stack>
  )
}
