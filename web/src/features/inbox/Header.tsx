import { Button, Menu, Text, Title } from '@mantine/core'
import {
  IconArrowBackUp,
  IconArrowLeft,
  IconCheck,
  IconDots,
  IconFlask,
  IconHandStop,
  IconLayoutSidebarRight,
  IconSearch,
  IconSparkles,
  IconTrash,
  IconUserShare,
  IconZzz,
} from '@tabler/icons-react'
import { useState } from 'react'
import { request, useAction, useGet } from '@/api'
import { SaveAsTest } from '@/features/agent-tests/SaveAsTest'
import { ContactAvatar } from '@/features/contacts/ContactAvatar'
import { nameOf } from '@/features/contacts/names'
import { useFormat } from '@/i18n/format'
import { useSession } from '@/shell/session'
import { confirm, useNow } from '@/ui'
import { SnoozeDialog, TransferDialog } from './dialogs'
import { IconButton } from './IconButton'
import classes from './inbox.module.css'
import { keyName, keys, useKeys } from './keys'
import { Status } from './Status'
import { useText } from './text'
import type { Conversation } from './types'
import { useDesk } from './useConversation'
import { useView } from './view'
import { whyWaiting } from './words'

type Props = { conversation: Conversation; detailed: boolean; onDetails(): void }

export function Header({ conversation, detailed, onDetails }: Props) {
  const t = useText()
  const { id, status, assignee, contact, snoozed_until } = conversation
  const { can } = useSession()
  const { open } = useView()
  const desk = useDesk(id)
  const statuses = useGet('/tenant').data?.statuses ?? []
  const [dialog, setDialog] = useState<'transfer' | 'snooze' | 'test'>()
  const erase = useAction(() => request('delete', '/conversations/{id}', { path: { id } }), { onSuccess: () => open() })
  const askToErase = async () =>
    (await confirm({ title: `${t('erase')}?`, body: t('eraseBody'), action: t('erase'), danger: true })) &&
    erase.mutate()

  const claim = !assignee && desk.claim
  const handBack = status !== 'bot' && (() => desk.update({ status: 'bot' }))
  const resolve = status !== 'resolved' && (() => desk.update({ status: 'resolved' }))
  const snooze = (status === 'waiting' || status === 'human') && (() => setDialog('snooze'))
  const transfer = () => setDialog('transfer')
  useKeys({
    [keys.claim]: claim,
    [keys.handBack]: handBack,
    [keys.resolve]: resolve,
    [keys.snooze]: snooze,
    [keys.transfer]: transfer,
    [keys.details]: onDetails,
  })
  const item = (
    name: 'transfer' | 'handBack' | 'resolve' | 'snooze',
    Glyph: typeof IconZzz,
    act: false | (() => void),
  ) =>
    act && (
      <Menu.Item
        leftSection={<Glyph size={16} />}
        rightSection={<kbd className={classes.key}>{keyName(keys[name])}</kbd>}
        onClick={act}
      >
        {t(name)}
      </Menu.Item>
    )

  return (
    <>
      <div className={classes.header}>
        <IconButton icon={IconArrowLeft} label={t('back')} hiddenFrom="sm" onClick={() => open()} />
        <ContactAvatar contact={contact} visibleFrom="sm" />
        <div className={classes.who}>
          <Title order={2}>{nameOf(contact)}</Title>
          <Status conversation={conversation} />
        </div>
        {claim ? (
          <Button size="xs" loading={desk.busy} onClick={claim}>
            {t(status === 'resolved' ? 'reopen' : 'claim')}
          </Button>
        ) : (
          <Button
            size="xs"
            variant="default"
            visibleFrom="sm"
            leftSection={<IconSparkles size={15} />}
            onClick={handBack || undefined}
          >
            {t('handBack')}
          </Button>
        )}
        {resolve && <IconButton icon={IconCheck} label={t('resolve')} shortcut={keys.resolve} onClick={resolve} />}
        <Menu position="bottom-end" width={250}>
          <Menu.Target>
            <IconButton icon={IconDots} label={t('more')} />
          </Menu.Target>
          <Menu.Dropdown>
            {item('transfer', IconUserShare, transfer)}
            {item('handBack', IconSparkles, handBack)}
            {status === 'human' && (
              <Menu.Item leftSection={<IconArrowBackUp size={16} />} onClick={desk.unassign}>
                {t('unassign')}
              </Menu.Item>
            )}
            {item('snooze', IconZzz, snooze)}
            {snoozed_until && (
              <Menu.Item leftSection={<IconArrowBackUp size={16} />} onClick={desk.wake}>
                {t('wake')}
              </Menu.Item>
            )}
            {item('resolve', IconCheck, resolve)}
            {statuses.length > 0 && <Menu.Label>{t('ownStatuses')}</Menu.Label>}
            {statuses.map(({ name }) => (
              <Menu.Item key={name} onClick={() => desk.update({ status: name })}>
                {name}
              </Menu.Item>
            ))}
            <Menu.Divider />
            <Menu.Item leftSection={<IconSearch size={16} />} onClick={() => open(undefined, { within: id })}>
              {t('searchHere')}
            </Menu.Item>
            {can('admin') && (
              <Menu.Item leftSection={<IconFlask size={16} />} onClick={() => setDialog('test')}>
                {t('saveAsTest')}
              </Menu.Item>
            )}
            {can('admin') && (
              <Menu.Item color="red" leftSection={<IconTrash size={16} />} onClick={askToErase}>
                {t('erase')}
              </Menu.Item>
            )}
          </Menu.Dropdown>
        </Menu>
        <IconButton
          icon={IconLayoutSidebarRight}
          label={t('details')}
          shortcut={keys.details}
          aria-expanded={detailed}
          onClick={onDetails}
        />
      </div>
      <Reason conversation={conversation} />
      {dialog === 'transfer' && <TransferDialog conversation={conversation} onClose={() => setDialog(undefined)} />}
      {dialog === 'test' && <SaveAsTest from="conversations" id={id} onClose={() => setDialog(undefined)} />}
      {dialog === 'snooze' && <SnoozeDialog conversation={conversation} onClose={() => setDialog(undefined)} />}
    </>
  )
}

function Reason({ conversation }: { conversation: Conversation }) {
  const t = useText()
  const format = useFormat()
  const now = useNow()
  const { waiting_since, reason_detail } = conversation
  if (!waiting_since) return null
  return (
    <div className={classes.reason}>
      <IconHandStop size={16} />
      <Text flex={1} lineClamp={3} title={reason_detail} inherit>
        <b>{whyWaiting(conversation) ?? t('waiting')}</b>
        {reason_detail && ` · ${reason_detail}`}
      </Text>
      <span>{t('waitingFor', { time: format.duration(Math.max(now - Date.parse(waiting_since), 60_000)) })}</span>
    </div>
  )
}
