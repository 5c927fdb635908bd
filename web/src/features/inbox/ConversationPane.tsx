import { Button, Drawer, Stack } from '@mantine/core'
import { useLocalStorage, useMediaQuery } from '@mantine/hooks'
import { useState } from 'react'
import { nameOf } from '@/features/contacts/names'
import { TraceDrawer } from '@/features/trace'
import { ErrorState, Loading } from '@/ui'
import { Composer } from './composer/Composer'
import { Details } from './Details'
import { Header } from './Header'
import classes from './inbox.module.css'
import { useText } from './text'
import { Thread } from './thread/Thread'
import { useThread } from './thread/useThread'
import { useConversation } from './useConversation'
import { useView } from './view'

export function ConversationPane({ id }: { id: string }) {
  const t = useText()
  const { view, open } = useView()
  const { data: conversation, error, refetch } = useConversation(id)
  const thread = useThread(id, view.at)
  const [turnId, setTurnId] = useState<string>()
  const wide = useMediaQuery('(width >= 84em)', false, { getInitialValueInEffect: false })
  const [beside, setBeside] = useLocalStorage({
    key: 'prosa.inbox.details',
    defaultValue: true,
    getInitialValueInEffect: false,
  })
  const [over, setOver] = useState(false)

  if (error && (!conversation || error.status === 404)) {
    return (
      <Stack m="auto" align="center" gap={0}>
        <ErrorState error={error} onRetry={error.status === 404 ? undefined : refetch} />
        <Button variant="subtle" onClick={() => open()}>
          {t('back')}
        </Button>
      </Stack>
    )
  }
  if (!conversation) return <Loading p="xl" flex={1} />
  return (
    <>
      <section className={classes.conversation} aria-label={nameOf(conversation.contact)}>
        <Header
          conversation={conversation}
          detailed={wide ? beside : over}
          onDetails={() => (wide ? setBeside(!beside) : setOver(true))}
        />
        <Thread key={thread.opening} thread={thread} conversation={conversation} onTrace={setTurnId} />
        <Composer conversation={conversation} onSent={thread.sent} onTrace={setTurnId} />
      </section>
      {wide && beside && (
        <aside className={classes.details} aria-label={t('details')}>
          <Details conversation={conversation} />
        </aside>
      )}
      <Drawer opened={over && !wide} onClose={() => setOver(false)} position="right" size="sm" title={t('details')}>
        <Details conversation={conversation} />
      </Drawer>
      {turnId && <TraceDrawer turnId={turnId} onClose={() => setTurnId(undefined)} />}
    </>
  )
}
