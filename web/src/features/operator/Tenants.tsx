import { Avatar, Box, Button, Group, Stack, Text, TextInput } from '@mantine/core'
import { useDebouncedValue } from '@mantine/hooks'
import { IconBuildingStore, IconSearch } from '@tabler/icons-react'
import { keepPreviousData } from '@tanstack/react-query'
import { useState } from 'react'
import { apiUrl, request, type Schemas, useAction, usePages } from '@/api'
import { LimitsDialog, ResumeDialog, SuspendDialog } from '@/features/limits/dialogs'
import { useText as useLimitsText } from '@/features/limits/text'
import { Amounts, Tokens } from '@/features/reports/figures'
import { useFormat } from '@/i18n/format'
import { aboutLimits } from '@/shell/AlertsBanner'
import { enterTenant, useSession } from '@/shell/session'
import { useText as useShellText } from '@/shell/text'
import { type Column, confirm, EmptyState, PagedTable, RowMenu, StatusBadge, useCommonText, useNow } from '@/ui'
import { DeleteDialog, RenameDialog } from './dialogs'
import { useText } from './text'

type Tenant = Schemas['OverviewTenant']

/** Each trouble's tone, and the screen where it is mended. */
const troubles = {
  number_paused: { tone: 'bad', screen: '/settings/channels' },
  budget: { tone: 'bad', screen: '/settings/limits' },
  failing_server: { tone: 'bad', screen: '/mcp-servers' },
  unanswered: { tone: 'warning', screen: '/inbox' },
  alert: { tone: 'warning', screen: '/settings/channels' },
  suspended: { tone: 'neutral', screen: '/' },
  none: { tone: 'good', screen: '/' },
} as const

export function Tenants() {
  const t = useText()
  const common = useCommonText()
  const limits = useLimitsText()
  const { user } = useSession()
  const [search, setSearch] = useState('')
  const [q] = useDebouncedValue(search.trim(), 250)
  const tenants = usePages('/overview', { query: { q }, refetchInterval: 15_000, placeholderData: keepPreviousData })
  const [open, setOpen] = useState<{ Dialog: typeof LimitsDialog; tenant: Tenant }>()
  const enter = useAction(async ({ id, name, trouble }: Tenant) => {
    if (!user.memberships.some(({ tenant_id, role }) => tenant_id === id && role !== 'attendant')) {
      if (!(await confirm({ title: t('enterTitle', { name }), body: t('enterBody'), action: t('enter') }))) return
      await request('post', '/tenants/{id}/enter', { path: { id } })
    }
    enterTenant(id, troubles[trouble].screen)
  })
  const columns: Column<Tenant>[] = [
    {
      title: t('tenant'),
      cell: (tenant) => (
        <Group gap="sm" wrap="nowrap">
          <Avatar name={tenant.name} size={32} visibleFrom="sm" aria-hidden />
          <Stack gap={4} style={{ overflowWrap: 'anywhere' }}>
            <Text fw={600}>{tenant.name}</Text>
            <Box hiddenFrom="sm">
              <Trouble tenant={tenant} />
            </Box>
          </Stack>
        </Group>
      ),
    },
    { title: t('state'), secondary: true, width: '44%', cell: (tenant) => <Trouble tenant={tenant} /> },
    { title: t('waiting'), secondary: true, align: 'right', cell: (tenant) => tenant.waiting || '—' },
    {
      title: t('month'),
      secondary: true,
      align: 'right',
      cell: ({ month }) => (
        <>
          <Amounts of={month.cost} />
          <Text size="xs" c="dimmed">
            <Tokens of={month.tokens} />
          </Text>
        </>
      ),
    },
    {
      title: common('rowActions'),
      untitled: true,
      cell: (tenant) => (
        <Group gap={4} justify="flex-end" wrap="nowrap">
          <Button size="xs" variant="default" aria-label={t('enterNamed', tenant)} onClick={() => enter.mutate(tenant)}>
            {t('enter')}
          </Button>
          <RowMenu
            name={tenant.name}
            actions={[
              { label: t('rename'), run: () => setOpen({ Dialog: RenameDialog, tenant }) },
              { label: t('export'), run: () => location.assign(apiUrl(`/tenants/${tenant.id}/export`)) },
              { label: limits('limits'), run: () => setOpen({ Dialog: LimitsDialog, tenant }) },
              tenant.trouble === 'suspended'
                ? { label: limits('resume'), run: () => setOpen({ Dialog: ResumeDialog, tenant }) }
                : { label: limits('suspend'), run: () => setOpen({ Dialog: SuspendDialog, tenant }) },
              { label: common('delete'), danger: true, run: () => setOpen({ Dialog: DeleteDialog, tenant }) },
            ]}
          />
        </Group>
      ),
    },
  ]
  const empty = q ? (
    <EmptyState icon={IconSearch} title={t('noMatch')} />
  ) : (
    <EmptyState icon={IconBuildingStore} title={t('noTenants')}>
      {t('noTenantsBody')}
    </EmptyState>
  )
  return (
    <Stack>
      <TextInput
        type="search"
        maw={360}
        aria-label={t('search')}
        placeholder={t('search')}
        leftSection={<IconSearch size={16} />}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
      />
      <PagedTable label={t('tenants')} query={tenants} columns={columns} rowKey={({ id }) => id} empty={empty} />
      {open && <open.Dialog tenant={open.tenant} onClose={() => setOpen(undefined)} />}
    </Stack>
  )
}

const mostReasons = 3
/** How long a customer waits before the API counts it as trouble. */
const patience = 5 * 60_000

function Trouble({ tenant: { trouble, alerts, failing_servers, oldest_unanswered_at } }: { tenant: Tenant }) {
  const t = useText()
  const format = useFormat()
  const shell = useShellText()
  const waited = useNow() - Date.parse(oldest_unanswered_at ?? '')
  const paused = ({ kind }: Tenant['alerts'][number]) => kind === 'number_paused'
  const reasons: { name?: string; what?: string; detail?: string }[] = [
    ...alerts.filter(paused).map(({ channel, message }) => ({ name: channel, what: t('pausedBody'), detail: message })),
    ...failing_servers.map(({ name, error }) => ({ name, what: t('failingBody'), detail: error })),
    ...(waited >= patience ? [{ what: t('unansweredFor', { duration: format.duration(waited) }) }] : []),
    ...alerts
      .filter((alert) => !paused(alert))
      .map(({ kind, channel, message }) => {
        const limit = aboutLimits.find((known) => known === kind)
        return limit ? { what: shell(limit) } : { name: channel, detail: message }
      }),
  ]
  return (
    <Stack gap={4} align="flex-start" style={{ overflowWrap: 'anywhere' }}>
      <StatusBadge tone={troubles[trouble].tone}>{t(trouble)}</StatusBadge>
      {reasons.slice(0, mostReasons).map(({ name, what, detail }, index) => (
        <Text key={index} lineClamp={3} title={detail}>
          <b>{name}</b> {what}{' '}
          <Text span c="dimmed">
            {detail}
          </Text>
        </Text>
      ))}
      {reasons.length > mostReasons && (
        <Text c="dimmed">{t('moreReasons', { count: reasons.length - mostReasons })}</Text>
      )}
    </Stack>
  )
}
