import { Button, Kbd } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import { IconMessages } from '@tabler/icons-react'
import { useLiveStatus } from '@/api'
import { EmptyState, useTitle } from '@/ui'
import { ConversationPane } from './ConversationPane'
import classes from './inbox.module.css'
import { useKeys } from './keys'
import { ListPane } from './list/ListPane'
import { Shortcuts } from './Shortcuts'
import { useText } from './text'
import { useView } from './view'

export function InboxPage() {
  const t = useText()
  const { openId } = useView()
  const [helping, help] = useDisclosure()
  const dropped = useLiveStatus() === 'reconnecting'
  useTitle(t('inbox'))
  useKeys({ 'shift+?': help.open })
  const shortcuts = (
    <Button variant="default" rightSection={<Kbd size="xs">?</Kbd>} onClick={help.open}>
      {t('shortcuts')}
    </Button>
  )
  return (
    <div className={classes.inbox} data-immersive={openId && ''}>
      <div role="status" className={classes.dropped}>
        {dropped && t('reconnecting')}
      </div>
      <ListPane onHelp={help.open} />
      <div className={classes.stage}>
        {openId ? (
          <ConversationPane key={openId} id={openId} />
        ) : (
          <EmptyState icon={IconMessages} title={t('pick')} action={shortcuts}>
            {t('pickBody')}
          </EmptyState>
        )}
      </div>
      {helping && <Shortcuts onClose={help.close} />}
    </div>
  )
}
