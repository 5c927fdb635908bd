import { Badge, Button, CloseButton, Group, Loader, Text, TextInput } from '@mantine/core'
import { IconSparkles, IconTool } from '@tabler/icons-react'
import { type Ref, useState } from 'react'
import { explain } from '@/api'
import { ElementView, Formatted } from '@/whatsapp'
import shared from '../inbox.module.css'
import { keyName, keys } from '../keys'
import classes from './composer.module.css'
import { useText } from './text'
import type { Copilot } from './useCopilot'

type Props = {
  copilot: Copilot
  /** Its text is in the composer. */
  editing: boolean
  steerRef: Ref<HTMLInputElement>
  onEdit(): void
  /** Gives the focus back to the composer. */
  onDone(): void
  onTrace(turnId: string): void
}

export const Key = ({ name }: { name: string }) => (
  <kbd className={shared.key} aria-hidden>
    {keyName(name)}
  </kbd>
)

export function SuggestionCard({ copilot, editing, steerRef, onEdit, onDone, onTrace }: Props) {
  const t = useText()
  const { suggestion, usable, ask, accept, sendDraft } = copilot
  const [instruction, setInstruction] = useState('')
  if (!suggestion && !ask.isPending && !ask.error) return null

  const steer = () => {
    ask.mutate(instruction)
    setInstruction('')
    onDone()
  }
  const dismiss = () => {
    ask.reset()
    copilot.dismiss()
    onDone()
  }
  const shown = ask.isPending ? undefined : suggestion
  return (
    <section className={classes.card} aria-label={t('suggestion')}>
      <div className={classes.cardHead}>
        {ask.isPending ? <Loader size={14} /> : <IconSparkles size={16} />}
        <b role="status">{t(ask.isPending ? 'thinking' : editing ? 'editing' : 'suggestion')}</b>
        {shown && (
          <Button variant="subtle" color="gray" size="compact-xs" onClick={() => onTrace(shown.turn_id)}>
            {t('why')}
          </Button>
        )}
        {!ask.isPending && <CloseButton size="sm" aria-label={t('dismiss')} title="Esc" onClick={dismiss} />}
      </div>
      {ask.error && (
        <Text role="alert" size="xs" c="red">
          {t('noSuggestion')} {explain(ask.error).detail}
        </Text>
      )}
      {shown?.state === 'stale' && (
        <Group gap="xs">
          <Text size="xs">{t('stale')}</Text>
          <Button size="compact-xs" variant="default" onClick={steer}>
            {t('again')}
          </Button>
        </Group>
      )}
      {shown && usable && !editing && (
        <div className={classes.words}>
          <Formatted text={shown.text} />
        </div>
      )}
      {!!shown?.tools.length && (
        <Group gap={4}>
          {shown.tools.map(({ name, failed }, index) => (
            <Badge key={index} color={failed ? 'red' : 'gray'} leftSection={<IconTool size={11} />}>
              {failed ? t('toolFailed', { name }) : name}
            </Badge>
          ))}
        </Group>
      )}
      {shown?.state === 'open' && !editing && (
        <Group gap={6}>
          {usable && (
            <>
              <Button
                size="xs"
                variant="default"
                loading={accept.isPending}
                rightSection={<Key name={keys.accept} />}
                onClick={() => accept.mutate()}
              >
                {t('accept')}
              </Button>
              <Button size="xs" variant="default" rightSection={<Key name="Tab" />} onClick={onEdit}>
                {t('edit')}
              </Button>
            </>
          )}
          <TextInput
            ref={steerRef}
            size="xs"
            flex="1 1 12rem"
            maxLength={2000}
            aria-label={t('steer')}
            placeholder={t('steer')}
            value={instruction}
            onChange={(event) => setInstruction(event.target.value)}
            onKeyDown={(event) => {
              if (event.key === 'Escape') instruction ? onDone() : dismiss()
              if (event.key !== 'Enter' || !instruction.trim()) return
              // The focus moves to the composer, which must not get this key.
              event.preventDefault()
              event.stopPropagation()
              steer()
            }}
          />
        </Group>
      )}
      {shown?.drafts.map(
        ({ element, tool, sent }, index) =>
          !sent && (
            <div key={index} className={classes.draft}>
              <Group gap="xs" justify="space-between">
                <small>{t('draftBy', { tool })}</small>
                <Button
                  size="compact-xs"
                  variant="default"
                  loading={sendDraft.isPending}
                  onClick={() => sendDraft.mutate(index)}
                >
                  {t('sendDraft')}
                </Button>
              </Group>
              <ElementView element={element} tail={false} />
            </div>
          ),
      )}
    </section>
  )
}
