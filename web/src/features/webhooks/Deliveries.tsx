import { Anchor, Button, Drawer, Group, Select, Stack, Text, Title } from '@mantine/core'
import { IconSend } from '@tabler/icons-react'
import { useState } from 'react'
import { request, type Schemas, useAction, useGet, usePages } from '@/api'
import { useFormat } from '@/i18n/format'
import {
  type Column,
  confirm,
  EmptyState,
  JsonTree,
  Loaded,
  PagedTable,
  RelativeTime,
  Section,
  StatusBadge,
  toast,
} from '@/ui'
import { Attempt, eventTypes, Outcome, useEventName } from './parts'
import { useText } from './text'

type Delivery = Schemas['WebhookDelivery']

const tones = { delivered: 'good', pending: 'warning', failed: 'bad' } as const
const states = Object.keys(tones) as Delivery['state'][]

export function Deliveries({ id }: { id: string }) {
  const t = useText()
  const eventName = useEventName()
  const [state, setState] = useState<Delivery['state'] | null>(null)
  const [type, setType] = useState<string | null>(null)
  const [open, setOpen] = useState<Delivery>()
  const deliveries = usePages('/webhook-endpoints/{id}/deliveries', {
    path: { id },
    query: { state: state ?? undefined, type: type ?? undefined },
    refetchInterval: 5000,
  })
  const replay = useAction(
    () =>
      request('post', '/webhook-endpoints/{id}/replay', { path: { id }, body: { since: new Date(0).toISOString() } }),
    { refresh: ['/webhook-endpoints'], onSuccess: ({ count }) => toast.done(t('replayed', { count })) },
  )
  const askToReplay = async () => {
    if (await confirm({ title: `${t('replayFailed')}?`, body: t('replayBody'), action: t('replay') })) replay.mutate()
  }
  const columns: Column<Delivery>[] = [
    {
      title: t('event'),
      cell: (delivery) => (
        <Anchor component="button" ta="left" fw={600} c="inherit" underline="hover" onClick={() => setOpen(delivery)}>
          {eventName(delivery.type)}
        </Anchor>
      ),
    },
    {
      title: t('state'),
      cell: (delivery) => <StatusBadge tone={tones[delivery.state]}>{t(delivery.state)}</StatusBadge>,
    },
    {
      title: t('answer'),
      secondary: true,
      cell: ({ attempts }) => attempts.slice(-1).map((last) => <Outcome key={last.at} attempt={last} />),
    },
    { title: t('when'), align: 'right', cell: (delivery) => <RelativeTime at={delivery.created_at} /> },
  ]
  const filters = (
    <>
      <Select
        size="xs"
        w={120}
        clearable
        aria-label={t('state')}
        placeholder={t('all')}
        data={states.map((value) => ({ value, label: t(value) }))}
        value={state}
        onChange={setState}
      />
      <Select
        size="xs"
        w={170}
        clearable
        aria-label={t('event')}
        placeholder={t('allEvents')}
        data={eventTypes.map((value) => ({ value, label: t(value) }))}
        value={type}
        onChange={setType}
      />
      <Button size="xs" variant="default" loading={replay.isPending} onClick={askToReplay}>
        {t('replayFailed')}
      </Button>
    </>
  )
  return (
    <Section title={t('deliveries')} description={t('deliveriesLead')} actions={filters} flush>
      <PagedTable
        label={t('deliveries')}
        query={deliveries}
        columns={columns}
        rowKey={(delivery) => delivery.event_id}
        onRowClick={(delivery) => setOpen(delivery)}
        empty={
          <EmptyState icon={IconSend} title={t('noDeliveries')}>
            {t('noDeliveriesBody')}
          </EmptyState>
        }
      />
      <Drawer
        opened={!!open}
        onClose={() => setOpen(undefined)}
        position="right"
        size="lg"
        title={open && eventName(open.type)}
      >
        {open && <DeliveryDetails path={{ id, event_id: open.event_id }} />}
      </Drawer>
    </Section>
  )
}

function DeliveryDetails({ path }: { path: { id: string; event_id: string } }) {
  const t = useText()
  const format = useFormat()
  const delivery = useGet('/webhook-endpoints/{id}/deliveries/{event_id}', { path, refetchInterval: 2000 })
  const replay = useAction(() => request('post', '/webhook-endpoints/{id}/deliveries/{event_id}/replay', { path }), {
    refresh: ['/webhook-endpoints'],
    done: t('replayed', { count: 1 }),
  })
  return (
    <Loaded query={delivery}>
      {({ state, attempts, next_attempt_at, payload }) => (
        <Stack>
          <Group gap="sm">
            <StatusBadge tone={tones[state]}>{t(state)}</StatusBadge>
            {next_attempt_at && <Text c="dimmed">{t('nextAttempt', { at: format.dateTime(next_attempt_at) })}</Text>}
            <Button ml="auto" size="xs" variant="default" loading={replay.isPending} onClick={() => replay.mutate()}>
              {t('replay')}
            </Button>
          </Group>
          <Title order={3}>{t('payload')}</Title>
          <JsonTree value={payload} depth={3} />
          {attempts.length > 0 && <Title order={3}>{t('attempts')}</Title>}
          {attempts.toReversed().map((attempt) => (
            <Attempt key={attempt.at} attempt={attempt} />
          ))}
        </Stack>
      )}
    </Loaded>
  )
}
