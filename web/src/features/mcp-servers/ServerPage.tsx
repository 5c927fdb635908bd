import { ActionIcon, Alert, Button, Menu, Tabs, Text } from '@mantine/core'
import { IconAlertTriangle, IconDots, IconPlugConnected, IconRadar2, IconRefresh, IconTrash } from '@tabler/icons-react'
import { useNavigate, useParams } from '@tanstack/react-router'
import { useState } from 'react'
import { Problem, refresh, request, type Schemas, useAction, useGet } from '@/api'
import { PackMark } from '@/features/packs/PackMark'
import { NextStep } from '@/features/start/NextStep'
import { confirm, Fold, Loaded, Page, PageHeader, RelativeTime, Section, useCommonText } from '@/ui'
import { Accounts } from './accounts/Accounts'
import { Calls } from './Calls'
import { Changes } from './Changes'
import { ServerForm } from './form/ServerForm'
import classes from './mcp.module.css'
import { Report } from './report/Report'
import { Health, OnOff } from './state'
import { Tools } from './Tools'
import { useText } from './text'

type Props = { server: Schemas['MCPServer'] }

export function ServerPage() {
  const { id = '' } = useParams({ strict: false })
  const query = useGet('/mcp-servers/{id}', {
    path: { id },
    refetchInterval: 30_000,
  })
  return (
    <Page>
      <Loaded query={query}>{(server) => <Server key={id} server={server} />}</Loaded>
    </Page>
  )
}

function Server({ server }: Props) {
  const t = useText()
  const common = useCommonText()
  const path = { id: server.id }
  const [tab, setTab] = useState<string | null>('tools')
  const [saves, setSaves] = useState(0)
  const test = useAction(() => request('post', '/mcp-servers/{id}/test', { path }))
  const sync = useAction(
    () =>
      request('post', '/mcp-servers/{id}/sync', { path }).catch((error: Problem) => {
        if (error.status !== 422) throw error
        refresh('/mcp-servers')
        test.mutate()
        throw new Problem(409, { detail: t('unlisted') })
      }),
    { refresh: ['/mcp-servers', '/agents'], onSuccess: test.reset },
  )
  const close = (reset: () => void) => (
    <Button variant="subtle" size="xs" onClick={reset}>
      {common('close')}
    </Button>
  )
  return (
    <>
      <PageHeader
        title={server.name}
        back={{ to: '/mcp-servers', label: t('title') }}
        badge={
          <>
            <Health server={server} />
            <PackMark pack={server.pack} />
          </>
        }
        description={
          <span className={classes.machine}>{server.stdio ? t('hosted', { name: server.stdio }) : server.url}</span>
        }
        actions={
          <>
            <Button
              variant="default"
              leftSection={<IconPlugConnected size={16} />}
              loading={test.isPending}
              onClick={() => test.mutate()}
            >
              {t('test')}
            </Button>
            <Button
              variant={server.drifted ? 'filled' : 'default'}
              leftSection={<IconRefresh size={16} />}
              loading={sync.isPending}
              onClick={() => sync.mutate()}
            >
              {t('sync')}
            </Button>
            <OnOff server={server} label={t('enabled')} />
            <MoreActions server={server} />
          </>
        }
      />
      <NextStep after="mcp_server" />
      <Trouble server={server} />
      {test.data && <Report report={test.data} stdio={!!server.stdio} actions={close(test.reset)} />}
      {sync.data && (
        <div role="status">
          <Section title={t('synced')} actions={close(sync.reset)}>
            <Changes changes={sync.data.changes} />
          </Section>
        </div>
      )}
      {server.drift && server.drifted && (
        <Section title={t('driftTitle')} description={t('driftLead')}>
          <Changes changes={server.drift} />
        </Section>
      )}
      {server.auth.type === 'oauth' && <Accounts server={server} />}
      <Tabs keepMountedMode="display-none" value={tab} onChange={setTab}>
        <Tabs.List mb="md">
          <Tabs.Tab value="tools">{t('tools')}</Tabs.Tab>
          <Tabs.Tab value="calls">{t('calls')}</Tabs.Tab>
          <Tabs.Tab value="settings">{t('settings')}</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="tools">
          <Tools server={server} />
        </Tabs.Panel>
        <Tabs.Panel value="calls">{tab === 'calls' && <Calls id={server.id} />}</Tabs.Panel>
        <Tabs.Panel value="settings" maw="44rem">
          <ServerForm key={saves} server={server} onSaved={() => setSaves(saves + 1)} />
        </Tabs.Panel>
      </Tabs>
    </>
  )
}

function Trouble({ server: { health } }: Props) {
  const t = useText()
  if (!health.last_error_at) return null
  const cause = (
    <Text mt={6} className={classes.machine}>
      <RelativeTime at={health.last_error_at} /> · <span lang="en">{health.last_error}</span>
    </Text>
  )
  if (health.state !== 'failing') return <Fold label={t('lastError')}>{cause}</Fold>
  return (
    <Alert color="red" icon={<IconAlertTriangle />} title={t('failingTitle')}>
      {t('failingLead')}
      {cause}
    </Alert>
  )
}

function MoreActions({ server: { id, name } }: Props) {
  const t = useText()
  const common = useCommonText()
  const navigate = useNavigate()
  const check = useAction(() => request('post', '/mcp-servers/{id}/check', { path: { id } }), {
    refresh: ['/mcp-servers'],
    done: t('checkedNow'),
  })
  const remove = useAction(
    () =>
      request('delete', '/mcp-servers/{id}', { path: { id } }).catch((error: Problem) =>
        Problem.reword(409, t('inUse', { agents: error.message.replace(/^.*?: /, '') }))(error),
      ),
    {
      done: t('deleted'),
      onSuccess: () => navigate({ to: '/mcp-servers', ignoreBlocker: true }).then(() => refresh('/mcp-servers')),
    },
  )
  async function askToRemove() {
    const question = { title: t('deleteTitle', { name }), body: t('deleteBody'), action: common('delete') }
    if (await confirm({ ...question, danger: true })) remove.mutate()
  }
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon size="lg" aria-label={t('more')} loading={check.isPending || remove.isPending}>
          <IconDots size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item leftSection={<IconRadar2 size={16} />} onClick={() => check.mutate()}>
          {t('check')}
        </Menu.Item>
        <Menu.Item color="red" leftSection={<IconTrash size={16} />} onClick={askToRemove}>
          {common('delete')}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  )
}
