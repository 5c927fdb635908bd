import { CloseButton, Group, TextInput, Title } from '@mantine/core'
import { useDebouncedCallback, useDisclosure } from '@mantine/hooks'
import { IconEdit, IconKeyboard, IconSearch } from '@tabler/icons-react'
import { useEffect, useRef, useState } from 'react'
import { StartDialog } from '../composer/StartDialog'
import { IconButton } from '../IconButton'
import classes from '../inbox.module.css'
import { useKeys } from '../keys'
import { useView } from '../view'
import { AlertSettings, Filters, QueueTabs } from './controls'
import { QueueList } from './QueueList'
import { SearchResults } from './SearchResults'
import { useText } from './text'

function SearchField() {
  const t = useText()
  const { view, change } = useView()
  const input = useRef<HTMLInputElement>(null)
  const [typed, setTyped] = useState<string>()
  const search = useDebouncedCallback((text: string) => change({ q: text.trim() || undefined }), 250)
  const type = (text: string) => {
    setTyped(text)
    search(text)
  }
  const clear = () => {
    search.cancel()
    setTyped('')
    change({ q: undefined, within: undefined })
  }
  const focus = () => input.current?.select()
  useKeys({ '/': focus })
  useEffect(() => {
    if (view.within) input.current?.focus()
  }, [view.within])
  const label = t(view.within ? 'searchWithin' : 'search')
  const value = typed ?? view.q ?? ''
  return (
    <TextInput
      ref={input}
      role="searchbox"
      flex={1}
      aria-label={label}
      placeholder={label}
      maxLength={200}
      leftSection={<IconSearch size={16} />}
      rightSection={(value || view.within) && <CloseButton size="sm" aria-label={t('clearSearch')} onClick={clear} />}
      value={value}
      onChange={(event) => type(event.target.value)}
      onBlur={() => {
        search.flush()
        setTyped(undefined)
      }}
      onKeyDown={(event) => event.key === 'Escape' && clear()}
    />
  )
}

export function ListPane({ onHelp }: { onHelp(): void }) {
  const t = useText()
  const { view, queue, filter } = useView()
  const [starting, start] = useDisclosure()
  const name = [queue, ...Object.values(filter)].join()
  return (
    <section className={classes.list} aria-label={t('conversations')}>
      <Group gap={0} pl="md" pr="xs" pt="sm" pb="xs">
        <Title order={1} fz="xl" flex={1}>
          {t('conversations')}
        </Title>
        <IconButton icon={IconKeyboard} label={t('shortcuts')} shortcut="?" visibleFrom="sm" onClick={onHelp} />
        <AlertSettings />
        <IconButton icon={IconEdit} label={t('start')} onClick={start.open} />
      </Group>
      <Group gap={4} pl="sm" pr="xs" wrap="nowrap">
        <SearchField />
        {!view.q && <Filters />}
      </Group>
      {view.q ? (
        <SearchResults q={view.q} within={view.within} />
      ) : (
        <>
          <QueueTabs />
          <QueueList key={name} name={name} />
        </>
      )}
      {starting && <StartDialog onClose={start.close} />}
    </section>
  )
}
