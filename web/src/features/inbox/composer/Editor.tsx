import { Combobox, Text, Textarea, useCombobox } from '@mantine/core'
import { type ComponentProps, type KeyboardEvent, useEffect, useState } from 'react'
import { useAll } from '@/api'
import classes from './composer.module.css'
import { useText } from './text'

type Props = Omit<ComponentProps<typeof Textarea>, 'value' | 'onChange' | 'onKeyDown'> & {
  value: string
  onChange(text: string): void
  /** Gets the keys that the quick replies do not take. */
  onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void
}

const plain = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase()

/** The text box. A last word that starts with a slash calls up the quick replies. */
export function Editor({ value, onChange, onKeyDown, ...textarea }: Props) {
  const t = useText()
  const [closedAt, setClosedAt] = useState<string>()
  const typed = value === closedAt ? undefined : /(?:^|\s)\/(\S{0,32})$/.exec(value)?.[1]
  const all = useAll('/quick-replies', { staleTime: 60_000 }).data
  const wanted = plain(typed ?? '')
  const matches = (typed === undefined ? [] : (all ?? []))
    .filter(({ shortcut, text }) => plain(`${shortcut} ${text}`).includes(wanted))
    .sort((a, b) => Number(plain(b.shortcut).startsWith(wanted)) - Number(plain(a.shortcut).startsWith(wanted)))
    .slice(0, 6)
  const combobox = useCombobox({ opened: matches.length > 0 || (typed === '' && !!all) })
  const [active, setActive] = useState<string>()
  const { selectFirstOption, getSelectedOptionIndex, listId } = combobox
  const choices = matches.map(({ id }) => id).join()
  useEffect(() => setActive((choices && selectFirstOption()) || undefined), [choices, selectFirstOption])

  const insert = (id?: string) => {
    const reply = matches.find((one) => one.id === id)
    if (reply) onChange(value.slice(0, -`/${typed}`.length) + reply.text)
  }
  const pick = () => insert((matches[getSelectedOptionIndex()] ?? matches[0])?.id)
  const choosing: Record<string, () => void> = {
    ArrowDown: () => setActive(combobox.selectNextOption() ?? undefined),
    ArrowUp: () => setActive(combobox.selectPreviousOption() ?? undefined),
    Enter: pick,
    Tab: pick,
    Escape: () => setClosedAt(value),
  }
  const press = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    if (event.nativeEvent.isComposing) return
    const choose = matches.length > 0 && choosing[event.key]
    if (!choose) return onKeyDown(event)
    event.preventDefault()
    choose()
  }
  return (
    <Combobox store={combobox} position="top-start" withinPortal={false} onOptionSubmit={insert}>
      <Combobox.DropdownTarget>
        <Textarea
          variant="unstyled"
          autosize
          minRows={2}
          maxRows={8}
          classNames={{ input: classes.input }}
          aria-autocomplete="list"
          aria-controls={(active && listId) || undefined}
          aria-activedescendant={active}
          value={value}
          onChange={(event) => onChange(event.target.value)}
          onKeyDown={press}
          {...textarea}
        />
      </Combobox.DropdownTarget>
      <Combobox.Dropdown>
        {!matches.length && <Combobox.Empty>{t('noQuickReplies')}</Combobox.Empty>}
        <Combobox.Options aria-label={t('quickReplies')}>
          {matches.map(({ id, shortcut, text }) => (
            <Combobox.Option key={id} value={id}>
              <Text truncate inherit>
                <b>/{shortcut}</b> {text}
              </Text>
            </Combobox.Option>
          ))}
        </Combobox.Options>
      </Combobox.Dropdown>
    </Combobox>
  )
}
