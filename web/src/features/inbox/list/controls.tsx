import { Button, Menu, Popover, Select, Stack, Switch, Text } from '@mantine/core'
import { IconBell, IconBellOff, IconChevronDown, IconFilter2 } from '@tabler/icons-react'
import { useState } from 'react'
import { useAll, useGet } from '@/api'
import { useTags } from '../Details'
import { useTeam } from '../dialogs'
import { IconButton } from '../IconButton'
import { canNotify, chime, useAlertSettings } from '../live/alerts'
import { type Queue, queues, useView } from '../view'
import classes from './list.module.css'
import { useText } from './text'

export function QueueTabs() {
  const t = useText()
  const { queue, filter, change } = useView()
  const counts = useGet('/inbox/counts', { query: filter }).data
  const count = (name: Queue) => counts && <small>{counts[name] > 999 ? '999+' : counts[name]}</small>
  // The third place shows whichever of the other queues is open.
  const shown = ['waiting', 'mine', queues.indexOf(queue) > 2 ? queue : 'bot'] as const
  return (
    <nav aria-label={t('queues')} className={classes.tabs}>
      {shown.map((name) => (
        <button key={name} type="button" aria-pressed={name === queue} onClick={() => change({ queue: name })}>
          <span>{t(name)}</span> {count(name)}
        </button>
      ))}
      <Menu position="bottom-end" width={200}>
        <Menu.Target>
          <IconButton icon={IconChevronDown} label={t('otherQueues')} ml="auto" />
        </Menu.Target>
        <Menu.Dropdown>
          {queues.slice(2).map((name) => (
            <Menu.Item key={name} rightSection={count(name)} onClick={() => change({ queue: name })}>
              {t(name)}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
    </nav>
  )
}

function FilterFields() {
  const t = useText()
  const { filter, change } = useView()
  const options = {
    assignee_id: useTeam(),
    tag: useTags(),
    channel_id: (useAll('/channels').data ?? []).map(({ id, name }) => ({ value: id, label: name })),
    status: (useGet('/tenant').data?.statuses ?? []).map(({ name }) => name),
  }
  const names = Object.keys(options) as (keyof typeof options)[]
  return (
    <Stack gap="xs">
      {names.map(
        (name) =>
          options[name].length > 0 && (
            <Select<string>
              key={name}
              size="xs"
              label={t(name)}
              placeholder={t('any')}
              data={options[name]}
              searchable
              allowDeselect
              comboboxProps={{ withinPortal: false }}
              value={filter[name] ?? null}
              onChange={(value) => change({ [name]: value ?? undefined })}
            />
          ),
      )}
      <Button
        variant="subtle"
        size="xs"
        onClick={() => change(Object.fromEntries(names.map((name) => [name, undefined])))}
      >
        {t('clearFilters')}
      </Button>
    </Stack>
  )
}

export function Filters() {
  const t = useText()
  const active = Object.values(useView().filter).filter(Boolean).length
  return (
    <Popover position="bottom-end" width={260} trapFocus returnFocus>
      <Popover.Target>
        <IconButton
          icon={IconFilter2}
          label={active ? `${t('filters')} (${active})` : t('filters')}
          {...(active ? { variant: 'filled', color: 'brand' } : {})}
        />
      </Popover.Target>
      <Popover.Dropdown>
        <FilterFields />
      </Popover.Dropdown>
    </Popover>
  )
}

export function AlertSettings() {
  const t = useText()
  const [settings, setSettings] = useAlertSettings()
  const [blocked, setBlocked] = useState(false)
  const setSound = (sound: boolean) => {
    if (sound) chime()
    setSettings({ ...settings, sound })
  }
  const setDesktop = async (wanted: boolean) => {
    const desktop = wanted && (await Notification.requestPermission()) === 'granted'
    setBlocked(wanted && !desktop)
    setSettings({ ...settings, desktop })
  }
  return (
    <Popover width={280} trapFocus returnFocus>
      <Popover.Target>
        <IconButton icon={settings.sound || settings.desktop ? IconBell : IconBellOff} label={t('alerts')} />
      </Popover.Target>
      <Popover.Dropdown>
        <Stack gap="sm">
          <Switch label={t('sound')} checked={settings.sound} onChange={(event) => setSound(event.target.checked)} />
          {canNotify && (
            <Switch
              label={t('desktop')}
              error={blocked && t('blocked')}
              checked={settings.desktop}
              onChange={(event) => setDesktop(event.target.checked)}
            />
          )}
          <Text size="xs" c="dimmed">
            {t('alertsHint')}
          </Text>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  )
}
