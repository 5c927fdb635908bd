import { ActionIcon, Alert, Avatar, Button, Text } from '@mantine/core'
import { IconRoute, IconSend2 } from '@tabler/icons-react'
import { useEffect, useRef, useState } from 'react'
import { explain, type Schemas } from '@/api'
import { reasonName } from '@/features/inbox/words'
import { useFormat } from '@/i18n/format'
import { useSession } from '@/shell/session'
import { Bubble, ElementView, Formatted, type Tap, Ticks, Wall } from '@/whatsapp'
import classes from './phone.module.css'
import { Request } from './Request'
import type { Session } from './session'
import { useText } from './text'

type Props = { session: Session; onExplain(turnId: string): void }

/** The conversation as the customer would see it, with what is asked of the tester on top. */
export function Phone({ session, onExplain }: Props) {
  const t = useText()
  const business = useSession().tenant?.tenant_name
  const { simulation, working, error, move } = session
  const messages = simulation?.messages.filter(({ author }) => author !== 'system' && author !== 'notice') ?? []
  const paused = simulation?.state === 'paused'
  const ready = !working && !paused
  const withPeople = simulation?.status === 'waiting' || simulation?.status === 'human'
  // A customer confirms by tapping, and nothing else can be decided during a pause.
  const asked = simulation?.approvals.find(
    ({ state, pause, approver }) => state === 'pending' && (paused ? pause : approver === 'attendant'),
  )

  // The column is reversed, so it stays at its end unless the reader scrolls up.
  const scroller = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (working) scroller.current?.scrollTo({ top: 0 })
  }, [working])

  return (
    <div className={classes.phone} data-screen>
      <div className={classes.header}>
        <Avatar name={business} size={32} radius="50%" aria-hidden />
        <div>
          <Text fw={600} truncate>
            {business}
          </Text>
          <Text size="xs" c="dimmed" lh={1.1} role="status">
            {t(working ? 'typing' : 'online')}
          </Text>
        </div>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div ref={scroller} className={classes.scroller} role="log" aria-label={t('chat')} tabIndex={0}>
        <Wall className={classes.wall}>
          <p className={classes.notice}>{t('pretend')}</p>
          {messages.map((message, index) => (
            <Message
              key={message.id}
              message={message}
              tail={messages[index - 1]?.author !== message.author}
              onTap={({ id }) => ready && move({ say: { tap: { message_id: message.id, id } } })}
              onExplain={onExplain}
            />
          ))}
          {withPeople && (
            <p className={classes.notice}>
              <b>{reasonName(simulation.reason || 'tool')}.</b> {t('handBack')}
            </p>
          )}
          {!messages.length && (
            <div className={classes.starters}>
              {[t('hello'), t('whatCanYouDo')].map((text) => (
                <Button
                  key={text}
                  variant="default"
                  size="xs"
                  radius="xl"
                  disabled={!ready}
                  onClick={() => move({ say: { text } })}
                >
                  {text}
                </Button>
              ))}
            </div>
          )}
        </Wall>
      </div>
      {asked && !working && (
        <Request key={asked.id} request={asked} onDecide={(decide) => move({ approval: asked.id, decide })} />
      )}
      {error && (
        <Alert
          color="red"
          radius={0}
          p="xs"
          title={Object.keys(error.fields)[0]?.startsWith('draft.') ? t('badDraft') : explain(error).title}
        >
          <Text size="xs">{explain(error).detail}</Text>
        </Alert>
      )}
      <Composer ready={ready} move={move} />
    </div>
  )
}

type MessageProps = Pick<Props, 'onExplain'> & {
  message: Schemas['InboxMessage']
  tail: boolean
  onTap(tap: Tap): void
}

function Message({ message, tail, onTap, onExplain }: MessageProps) {
  const t = useText()
  const { author, state, element, content, turn_id } = message
  const time = useFormat().time(message.created_at)
  const text = content?.choice?.title ?? content?.text ?? element?.text ?? ''
  if (state === 'note') {
    return (
      <p className={classes.notice} data-note>
        <b>{t('note')}</b> {text}
      </p>
    )
  }
  if (author === 'customer') {
    return (
      <Bubble
        side="end"
        tail={tail}
        meta={
          <>
            {time} <Ticks state="read" />
          </>
        }
      >
        <Formatted text={text} />
      </Bubble>
    )
  }
  const why = turn_id && (
    <ActionIcon size="xs" c="inherit" aria-label={t('why')} title={t('why')} onClick={() => onExplain(turn_id)}>
      <IconRoute size={13} />
    </ActionIcon>
  )
  return (
    element && (
      <ElementView
        element={element}
        tail={tail}
        onTap={onTap}
        meta={
          <>
            {why} {time}
          </>
        }
      />
    )
  )
}

function Composer({ ready, move }: { ready: boolean; move: Session['move'] }) {
  const t = useText()
  const [text, setText] = useState('')
  const sendable = ready && !!text.trim()
  function send() {
    if (!sendable) return
    setText('')
    move({ say: { text } }, { onError: () => setText((typed) => typed || text) })
  }
  return (
    <div className={classes.composer}>
      <textarea
        rows={1}
        maxLength={4096}
        aria-label={t('message')}
        placeholder={t('message')}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return
          event.preventDefault()
          send()
        }}
      />
      <ActionIcon
        variant="filled"
        color="green"
        size={36}
        radius="50%"
        aria-label={t('send')}
        disabled={!sendable}
        onClick={send}
      >
        <IconSend2 size={18} />
      </ActionIcon>
    </div>
  )
}
