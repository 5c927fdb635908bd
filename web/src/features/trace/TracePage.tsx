import { Card } from '@mantine/core'
import { useParams } from '@tanstack/react-router'
import { useFormat } from '@/i18n/format'
import { ButtonLink, Page, PageHeader } from '@/ui'
import { CopyLink, StoredTrace, useTurn } from './StoredTrace'
import { useText } from './text'

export function TracePage() {
  const t = useText()
  const format = useFormat()
  const { turnId } = useParams({ from: '/shell/turns/$turnId' })
  const turn = useTurn(turnId).data
  const actions = (
    <>
      {turn && (
        <ButtonLink to="/inbox/$id" params={{ id: turn.conversation_id }} variant="default">
          {t('openConversation')}
        </ButtonLink>
      )}
      <CopyLink turnId={turnId} />
    </>
  )
  return (
    <Page>
      <PageHeader
        title={t('title')}
        description={turn ? format.dateTime(turn.started_at) : '\u00a0'}
        actions={actions}
      />
      <Card>
        <StoredTrace turnId={turnId} />
      </Card>
    </Page>
  )
}
