import { VisuallyHidden } from '@mantine/core'
import { IconLock, IconRoute, IconSparkles } from '@tabler/icons-react'
import { memo } from 'react'
import { useFormat } from '@/i18n/format'
import { Bubble, type Element, ElementView, Formatted, Ticks } from '@/whatsapp'
import { partsOf, useTemplates } from '../composer/templates'
import type { Message } from '../types'
import { kindName } from '../words'
import { Attachment } from './Attachment'
import { wordCue } from './cues'
import { Delivery, ticksOf } from './Delivery'
import { abandoned } from './entries'
import { Received } from './Received'
import { useText } from './text'
import classes from './thread.module.css'

type Props = {
  message: Message
  /** It comes straight after another from the same author. */
  follows?: boolean
  resent?: boolean
  /** A search led here. */
  found: boolean
  channelId: string
  onTrace(turnId: string): void
}

const isUpload = ({ type, url = '' }: Element) => type === 'media' && /^https?:\/\/[^/]+\/files\//.test(url)

export const MessageView = memo(({ message, follows, resent, found, channelId, onTrace }: Props) => {
  const t = useText()
  const format = useFormat()
  const { id, author, sender, state, content, element, quote, reaction, turn_id, created_at } = message
  const templates = useTemplates(element?.type === 'template' ? channelId : undefined).data
  const time = (
    <time dateTime={created_at} title={format.dateTime(created_at)}>
      {format.time(created_at)}
    </time>
  )
  const why = turn_id && (
    <button type="button" className={classes.why} onClick={() => onTrace(turn_id)}>
      <IconRoute size={13} />
      {t('why')}
    </button>
  )

  if (state === 'note' || author === 'system') {
    return (
      <div className={classes.message} data-found={found || undefined}>
        <div className={classes.note} data-cue={state !== 'note' || undefined}>
          <div>
            <IconLock size={13} />
            <b>{t(state === 'note' ? 'note' : 'system')}</b>
            <span>{[sender, t('onlyTeam')].filter(Boolean).join(' · ')}</span>
            {why}
            {time}
          </div>
          <Formatted text={state === 'note' ? (content?.text ?? '') : wordCue(content?.text ?? '')} />
        </div>
      </div>
    )
  }

  const ticks = ticksOf(state)
  const ours = author !== 'customer'
  const template = templates?.find(({ name, language }) => name === element?.name && language === element.language)
  const bubble = {
    side: ours ? 'end' : 'start',
    tail: !follows,
    author: ours && !follows && (
      <>
        {author === 'agent' && <IconSparkles size={13} role="img" title={t('agent')} />}
        {author === 'api' && sender ? `${sender} · API` : sender || t(author)}
      </>
    ),
    meta: (
      <>
        {why}
        {message.edited && `${t('edited')} `}
        {time}
        {ticks && <Ticks state={ticks} />}
      </>
    ),
  } as const
  return (
    <div
      className={classes.message}
      data-side={bubble.side}
      data-follows={follows || undefined}
      data-found={found || undefined}
      data-unsent={abandoned(message) || undefined}
    >
      {(!ours || follows) && <VisuallyHidden>{sender || t(author)}: </VisuallyHidden>}
      {element ? (
        <ElementView
          {...bubble}
          element={element}
          templateBody={template && partsOf(template).body}
          media={
            isUpload(element) ? <Attachment id={id} kind={element.kind ?? ''} filename={element.filename} /> : undefined
          }
        />
      ) : (
        <Bubble {...bubble}>
          {quote && <div className={classes.quote}>{quote}</div>}
          {state === 'deleted' || !content ? <i>{kindName('deleted')}</i> : <Received id={id} content={content} />}
        </Bubble>
      )}
      {reaction && (
        <span className={classes.reaction} role="img" aria-label={t('reaction', { emoji: reaction })}>
          {reaction}
        </span>
      )}
      {(abandoned(message) || state === 'queued' || state === 'parked') && (
        <Delivery message={message} resent={resent} />
      )}
    </div>
  )
})
