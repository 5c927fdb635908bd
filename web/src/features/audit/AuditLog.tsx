import { Select, SimpleGrid, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useAll, usePages } from '@/api'
import { Page, PageHeader } from '@/ui'
import { AuditTable } from './AuditTable'
import { useText } from './text'

const kinds = [
  'user',
  'member',
  'invitation',
  'tenant',
  'agent',
  'MCP server',
  'model provider',
  'channel',
  'conversation',
  'contact',
  'approval',
  'consent',
  'API key',
  'webhook endpoint',
] as const

const moment = (day: string, time: string) => (day ? new Date(`${day}T${time}`).toISOString() : undefined)

export function AuditLog() {
  const t = useText()
  const filter = useForm({
    initialValues: { actor: null as string | null, kind: null as string | null, since: '', until: '' },
  })
  const { actor, kind, since, until } = filter.values
  const entries = usePages('/audit-log', {
    query: {
      actor_id: actor ?? undefined,
      object_kind: kind ?? undefined,
      since: moment(since, '00:00'),
      until: moment(until, '23:59:59.999'),
    },
    staleTime: 0,
  })
  const actors = [
    ...(useAll('/members').data ?? []).map(({ id, name }) => ({ value: id, label: name })),
    ...(useAll('/api-keys').data ?? []).map(({ id, name }) => ({ value: id, label: t('byKey', { name }) })),
  ]
  return (
    <Page>
      <PageHeader title={t('title')} description={t('lead')} />
      <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="xs">
        <Select
          label={t('who')}
          placeholder={t('anyone')}
          searchable
          clearable
          data={actors}
          {...filter.getInputProps('actor')}
        />
        <Select
          label={t('about')}
          placeholder={t('anything')}
          clearable
          data={kinds.map((value) => ({ value, label: t(value) }))}
          {...filter.getInputProps('kind')}
        />
        <TextInput type="date" max="9999-12-31" label={t('since')} {...filter.getInputProps('since')} />
        <TextInput type="date" max="9999-12-31" label={t('until')} {...filter.getInputProps('until')} />
      </SimpleGrid>
      <AuditTable query={entries} />
    </Page>
  )
}
