import { ActionIcon, Avatar, Button, Text, TextInput, Title } from '@mantine/core'
import { IconDeviceMobileOff, IconExternalLink, IconSend2 } from '@tabler/icons-react'
import { Fragment, useState } from 'react'
import frame from '@/features/simulator/phone.module.css'
import { useFormat } from '@/i18n/format'
import { EmptyState, Logo, useTitle } from '@/ui'
import { Bubble, ElementView, Formatted, Ticks, Wall } from '@/whatsapp'
import { type Action, type Screen, useDemo } from './demo'
import classes from './phone.module.css'
import { useText } from './text'

const suggestions = ['order', 'slots', 'pix', 'bill', 'person'] as const

export function PhonePage() {
  const t = useText()
  useTitle(t('title'))
  const { screen, act, openPanel } = useDemo()
  const [text, setText] = useState('')
  if (screen.error) {
    return (
      <main className={classes.page}>
        <EmptyState icon={IconDeviceMobileOff} title={t('noDemo')}>
          {t('noDemoBody')}
        </EmptyState>
      </main>
    )
  }
  if (!screen.data) return null
  const { shop, typing } = screen.data
  const send = () => {
    setText('')
    act.mutate({ text }, { onError: () => setText(text) })
  }
  return (
    <main className={classes.page}>
      <div className={classes.about}>
        <Logo />
        <Title order={1}>{t('title')}</Title>
        <Text size="md" c="dimmed">
          {t('lead', { shop })}
        </Text>
        <Text size="md" c="dimmed">
          {t('panelLead')}
        </Text>
        <Button variant="default" rightSection={<IconExternalLink size={16} />} onClick={() => openPanel.mutate()}>
          {t('openPanel')}
        </Button>
      </div>
      <div className={classes.holder}>
        <div className={frame.phone} data-screen>
          <div className={frame.header}>
            <Avatar name={shop} variant="filled" color="brand" aria-hidden />
            <div>
              <Text fw={600} size="md" lh={1.2}>
                {shop}
              </Text>
              <Text size="xs" c="dimmed">
                {t(typing ? 'typing' : 'business')}
              </Text>
            </div>
          </div>
          <Thread screen={screen.data} onAct={act.mutate} />
          <fieldset className={classes.suggestions} aria-label={t('suggestions')}>
            {suggestions.map((key) => (
              <Button
                key={key}
                size="compact-xs"
                radius="xl"
                variant="default"
                onClick={() => act.mutate({ text: t(key) })}
              >
                {t(key)}
              </Button>
            ))}
          </fieldset>
          <form
            className={frame.composer}
            onSubmit={(event) => {
              event.preventDefault()
              if (text.trim()) send()
            }}
          >
            <TextInput
              flex={1}
              radius="xl"
              autoFocus
              autoComplete="off"
              maxLength={4096}
              aria-label={t('message')}
              placeholder={t('message')}
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
            <ActionIcon type="submit" size={36} radius="xl" variant="filled" color="brand" aria-label={t('send')}>
              <IconSend2 size={18} />
            </ActionIcon>
          </form>
        </div>
      </div>
    </main>
  )
}

function Thread({ screen: { messages, status }, onAct }: { screen: Screen; onAct(action: Action): void }) {
  const t = useText()
  const format = useFormat()
  const [paid, setPaid] = useState<string[]>([])
  const pay = (reference: string) => {
    setPaid([...paid, reference])
    onAct({ pay: reference })
  }
  const isOpen = (reference: string) =>
    !paid.includes(reference) &&
    !messages.some(({ element }) => element?.type === 'paid' && element.reference === reference)
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className={frame.scroller} role="log" aria-label={t('chat')} tabIndex={0}>
      <Wall className={frame.wall}>
        {!messages.length && <p className={frame.notice}>{t('begin')}</p>}
        {messages.map(({ id, content, element, created_at }, index) => {
          const tail = !element !== !messages[index - 1]?.element || index === 0
          const time = format.time(created_at)
          if (!element) {
            return (
              <Bubble
                key={id}
                side="end"
                tail={tail}
                meta={
                  <>
                    {time} <Ticks state="delivered" />
                  </>
                }
              >
                <Formatted text={content?.choice?.title ?? content?.text ?? ''} />
              </Bubble>
            )
          }
          const { type, reference } = element
          return (
            <Fragment key={id}>
              <ElementView element={element} tail={tail} meta={time} onTap={(tap) => onAct({ tap })} />
              {type === 'pix' && reference && isOpen(reference) && (
                <Button size="xs" variant="default" mr="auto" onClick={() => pay(reference)}>
                  {t('pay')}
                </Button>
              )}
            </Fragment>
          )
        })}
        {(status === 'waiting' || status === 'human') && <p className={frame.notice}>{t('withPeople')}</p>}
      </Wall>
    </div>
  )
}
