import { Button, Group, Text } from '@mantine/core'
import { IconLock, IconSparkles } from '@tabler/icons-react'
import { type KeyboardEvent, type SyntheticEvent, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { useNow } from '@/ui'
import { keys, useKeys } from '../keys'
import type { Conversation, Message } from '../types'
import { Approvals } from './Approvals'
import { Countdown } from './Countdown'
import classes from './composer.module.css'
import { Editor } from './Editor'
import { type Extra, ExtraButtons, ExtraDialog } from './Extras'
import { Key, SuggestionCard } from './SuggestionCard'
import { type Receipt, SendError } from './send'
import { useText } from './text'
import { useCopilot } from './useCopilot'
import { useWriting } from './useWriting'

type Props = { conversation: Conversation; onSent(messages: Message[]): void; onTrace(turnId: string): void }

export function Composer({ conversation, onSent, onTrace }: Props) {
  const t = useText()
  const { id, status, window_until = '' } = conversation
  const input = useRef<HTMLTextAreaElement>(null)
  const steerInput = useRef<HTMLInputElement>(null)
  const [extra, setExtra] = useState<Extra>()
  const received = ({ messages }: Receipt) => onSent(messages)
  const { draft, change, text, type, busy, error, submit } = useWriting(id, onSent)
  const copilot = useCopilot(id, received)
  const windowOpen = Date.parse(window_until) > useNow()
  const noting = !!draft.noting
  const replying = windowOpen && !noting

  const focus = () => input.current?.focus()
  const setNoting = (next: boolean) => {
    flushSync(() => change({ noting: next }))
    focus()
  }
  const ask = () => {
    if (steerInput.current) return steerInput.current.focus()
    if (!copilot.ask.isPending) copilot.ask.mutate(undefined)
    focus()
  }
  const edit = () => {
    const { id, text } = copilot.suggestion ?? {}
    change({ reply: [draft.reply, text].filter(Boolean).join('\n'), suggestionId: draft.key ? undefined : id })
    focus()
  }
  const offered = replying && copilot.usable && !text
  useKeys({
    r: () => setNoting(false),
    [keys.note]: () => setNoting(!noting),
    [keys.ask]: replying && ask,
    [keys.accept]: offered ? () => copilot.accept.mutate() : (noting || windowOpen) && submit,
  })

  function press(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return
    const act = {
      // On a phone's keyboard Enter is the only way to a new line.
      Enter: matchMedia('(pointer: fine), (pointer: none)').matches && submit,
      Tab: offered && edit,
      Escape: replying && copilot.suggestion && !text ? copilot.dismiss : () => input.current?.blur(),
    }[event.key]
    if (!act) return
    event.preventDefault()
    act()
  }
  function takeFiles(event: SyntheticEvent, { files }: DataTransfer) {
    if (!files.length) return
    event.preventDefault()
    if (replying) setExtra([...files])
  }

  return (
    <div className={classes.dock}>
      <div className={classes.cards} data-screen>
        <Approvals conversation={conversation} onTrace={onTrace} />
        {replying && (
          <SuggestionCard
            copilot={copilot}
            editing={!!draft.suggestionId && draft.suggestionId === copilot.suggestion?.id}
            steerRef={steerInput}
            onEdit={edit}
            onDone={focus}
            onTrace={onTrace}
          />
        )}
      </div>
      <div className={classes.box} data-noting={noting || undefined}>
        <div className={classes.modes}>
          <button type="button" aria-pressed={!noting} onClick={() => setNoting(false)}>
            {t('reply')}
          </button>
          <button type="button" aria-pressed={noting} onClick={() => setNoting(true)}>
            <IconLock size={13} />
            {t('note')}
          </button>
          {replying && <Countdown until={window_until} />}
        </div>
        {noting || windowOpen ? (
          <>
            <Editor
              ref={input}
              aria-label={t(noting ? 'note' : 'reply')}
              placeholder={t(noting ? 'noteHint' : status === 'bot' ? 'takeoverHint' : 'replyHint')}
              maxLength={10_000}
              value={text}
              onChange={type}
              onKeyDown={press}
              onPaste={(event) => !event.clipboardData.getData('text') && takeFiles(event, event.clipboardData)}
              onDrop={(event) => takeFiles(event, event.dataTransfer)}
            />
            <SendError error={error} />
            <Group gap={2} wrap="nowrap">
              {!noting && (
                <>
                  <ExtraButtons onPick={setExtra} />
                  <Button
                    size="xs"
                    px="xs"
                    variant="subtle"
                    leftSection={<IconSparkles size={16} />}
                    rightSection={<Key name={keys.ask} />}
                    onClick={ask}
                  >
                    {t('suggest')}
                  </Button>
                </>
              )}
              <Button
                size="xs"
                ml="auto"
                variant={noting ? 'default' : 'filled'}
                leftSection={noting && <IconLock size={14} />}
                disabled={!text.trim()}
                loading={busy}
                onClick={() => {
                  submit()
                  focus()
                }}
              >
                {t(noting ? 'saveNote' : 'send')}
              </Button>
            </Group>
          </>
        ) : (
          <Group gap="xs" p={6}>
            <Text flex="1 1 14rem" size="xs" c="dimmed">
              <Text span display="block" fw={600} c="var(--ink)">
                {t('windowClosed')}
              </Text>
              {t('windowClosedBody')}
            </Text>
            <Button size="xs" variant="default" onClick={() => setExtra('template')}>
              {t('chooseTemplate')}
            </Button>
          </Group>
        )}
      </div>
      {extra && (
        <ExtraDialog extra={extra} conversation={conversation} onSent={received} onClose={() => setExtra(undefined)} />
      )}
    </div>
  )
}
