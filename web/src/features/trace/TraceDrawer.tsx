import { Drawer, Group } from '@mantine/core'
import { useState } from 'react'
import { ButtonLink } from '@/ui'
import { CopyLink, StoredTrace } from './StoredTrace'
import { useText } from './text'

/** Why the agent answered as it did, over the current screen. It is open while it has a `turnId`. */
export function TraceDrawer({ turnId, onClose }: { turnId: string | null | undefined; onClose(): void }) {
  const t = useText()
  // The last turn stays drawn while the drawer slides away.
  const [shown, setShown] = useState(turnId)
  if (turnId && turnId !== shown) setShown(turnId)
  return (
    <Drawer opened={!!turnId} onClose={onClose} position="right" size="42rem" title={t('title')}>
      {shown && (
        <>
          <StoredTrace turnId={shown} />
          <Group gap="xs" mt="lg">
            <CopyLink turnId={shown} />
            <ButtonLink to="/turns/$turnId" params={{ turnId: shown }} variant="subtle">
              {t('openPage')}
            </ButtonLink>
          </Group>
        </>
      )}
    </Drawer>
  )
}
