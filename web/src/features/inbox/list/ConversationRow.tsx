import { Badge, VisuallyHidden } from '@mantine/core'
import { IconClock, IconSparkles } from '@tabler/icons-react'
import { Link } from '@tanstack/react-router'
import { memo } from 'react'
import { ContactAvatar } from '@/features/contacts/ContactAvatar'
import { nameOf } from '@/features/contacts/names'
import { useFormat } from '@/i18n/format'
import { RelativeTime, useNow } from '@/ui'
import { Ticks } from '@/whatsapp'
import { useDraft } from '../composer/draft'
import shared from '../inbox.module.css'
import { Status } from '../Status'
import { ticksOf } from '../thread/Delivery'
import type { Summary } from '../types'
import type { View } from '../view'
import { previewOf, whyWaiting } from '../words'
import classes from './list.module.css'
import { useText } from './text'

const longWait = 15 * 60_000

function Wait({ since }: { since: string }) {
  const t = useText()
  const format = useFormat()
  const waited = Math.max(useNow() - Date.parse(since), 60_000)
  return (
    <span className={classes.wait} data-long={waited > longWait || undefined} title={format.dateTime(since)}>
      <IconClock size={13} />
      <VisuallyHidden>{t('waiting')}</VisuallyHidden>
      {format.duration(waited)}
    </span>
  )
}

export const ConversationRow = memo(({ conversation }: { conversation: Summary }) => {
  const t = useText()
  const { id, contact, unread, tags, waiting_since, snoozed_until, last_message: last, last_message_at } = conversation
  const [draft] = useDraft(id)
  const why = !snoozed_until && whyWaiting(conversation)
  const ticks = last && ticksOf(last.state)
  return (
    <Link
      to="/inbox/$id"
      params={{ id }}
      search={(view: View) => ({ ...view, at: undefined })}
      activeOptions={{ includeSearch: false }}
      preload={false}
      className={classes.row}
      data-unread={unread > 0 || undefined}
    >
      <ContactAvatar contact={contact} />
      <span className={classes.line}>
        <b>{nameOf(contact)}</b>
        {waiting_since ? <Wait since={waiting_since} /> : last_message_at && <RelativeTime at={last_message_at} />}
      </span>
      <span className={classes.line}>
        {draft.reply ? <em>{t('draft')}</em> : ticks && <Ticks state={ticks} />}
        {!draft.reply && last?.author === 'agent' && <IconSparkles size={13} />}
        <span className={classes.preview}>{draft.reply || previewOf(conversation)}</span>
        {unread > 0 && (
          <span className={shared.count} role="img" aria-label={t('unread', { count: unread })}>
            {unread > 99 ? '99+' : unread}
          </span>
        )}
      </span>
      <span className={`${classes.line} ${classes.badges}`}>
        {why ? <Badge color="yellow">{why}</Badge> : <Status conversation={conversation} />}
        {tags.slice(0, 4).map((tag) => (
          <Badge key={tag} color="gray">
            {tag}
          </Badge>
        ))}
      </span>
    </Link>
  )
})
