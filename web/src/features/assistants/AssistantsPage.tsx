import { Badge, Group } from '@mantine/core'
import { IconSparkles } from '@tabler/icons-react'
import { useState } from 'react'
import { request, type Schemas, useAction, useAll } from '@/api'
import { NewButton } from '@/features/settings/parts'
import {
  ButtonLink,
  type Column,
  confirm,
  EmptyState,
  menuColumn,
  Named,
  Page,
  PagedTable,
  PageHeader,
  RelativeTime,
  Section,
  StatusBadge,
} from '@/ui'
import { Connect } from './Connect'
import { NewAssistant } from './NewAssistant'
import { useText } from './text'

type Key = Schemas['TenantKey']

export function AssistantsPage() {
  const t = useText()
  const keys = useAll('/api-keys')
  const [creating, setCreating] = useState(false)
  const revoke = useAction((id: string) => request('delete', '/api-keys/{id}', { path: { id } }), {
    refresh: ['/api-keys', '/consents'],
    done: t('revoked'),
  })
  const askToRevoke = async ({ id, name }: Key) => {
    if (await confirm({ title: t('revokeTitle', { name }), body: t('revokeBody'), action: t('revoke'), danger: true }))
      revoke.mutate(id)
  }
  const columns: Column<Key>[] = [
    { title: t('assistant'), cell: ({ name, hint }) => <Named name={name}>••••{hint}</Named> },
    {
      title: t('reach'),
      secondary: true,
      cell: ({ scopes }) => (
        <Group gap={4}>
          {scopes.map((scope) => (
            <Badge key={scope} color="gray">
              {t(scope)}
            </Badge>
          ))}
        </Group>
      ),
    },
    {
      title: t('consent'),
      cell: ({ autonomous }) => (
        <StatusBadge tone={autonomous ? 'warning' : 'good'}>{t(autonomous ? 'autonomous' : 'asks')}</StatusBadge>
      ),
    },
    {
      title: t('lastUsed'),
      secondary: true,
      cell: ({ last_used_at: at }) => (at ? <RelativeTime at={at} /> : t('never')),
    },
    menuColumn(
      (key) => key.name,
      (key) => [{ label: t('revoke'), danger: true, run: () => askToRevoke(key) }],
    ),
  ]
  const items = keys.data?.filter((key) => key.assistant) ?? []
  return (
    <Page>
      <PageHeader
        title={t('title')}
        description={t('lead')}
        actions={
          <>
            <ButtonLink to="/consents" variant="default">
              {t('requests')}
            </ButtonLink>
            <NewButton onClick={() => setCreating(true)}>{t('create')}</NewButton>
          </>
        }
      />
      <PagedTable
        label={t('title')}
        query={{ ...keys, items }}
        columns={columns}
        rowKey={(key) => key.id}
        empty={
          <EmptyState icon={IconSparkles} title={t('empty')}>
            {t('emptyBody')}
          </EmptyState>
        }
      />
      {items.length > 0 && (
        <Section title={t('how')} description={t('howLead')}>
          <Connect />
        </Section>
      )}
      {creating && <NewAssistant onClose={() => setCreating(false)} />}
    </Page>
  )
}
