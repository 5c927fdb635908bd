import { Text } from '@mantine/core'
import { IconWebhook } from '@tabler/icons-react'
import { useNavigate } from '@tanstack/react-router'
import { useState } from 'react'
import { usePages } from '@/api'
import { NewButton } from '@/features/settings/parts'
import { AnchorLink, type Column, EmptyState, Page, PagedTable, PageHeader } from '@/ui'
import { type Endpoint, EndpointDialog, EventList, Health } from './parts'
import { useText } from './text'

export function Endpoints() {
  const t = useText()
  const navigate = useNavigate()
  const endpoints = usePages('/webhook-endpoints')
  const [creating, setCreating] = useState(false)
  const columns: Column<Endpoint>[] = [
    {
      title: t('url'),
      cell: ({ id, url, description }) => (
        <div style={{ overflowWrap: 'anywhere' }}>
          <AnchorLink to="/settings/webhooks/$id" params={{ id } as never} fw={600} c="inherit" underline="hover">
            {url}
          </AnchorLink>
          <Text c="dimmed">{description}</Text>
        </div>
      ),
    },
    { title: t('events'), secondary: true, cell: (endpoint) => <EventList endpoint={endpoint} /> },
    { title: t('state'), cell: (endpoint) => <Health endpoint={endpoint} /> },
  ]
  return (
    <Page>
      <PageHeader
        title={t('title')}
        description={t('lead')}
        actions={<NewButton onClick={() => setCreating(true)}>{t('create')}</NewButton>}
      />
      <PagedTable
        label={t('title')}
        query={endpoints}
        columns={columns}
        rowKey={({ id }) => id}
        onRowClick={({ id }) => navigate({ to: '/settings/webhooks/$id', params: { id } })}
        empty={
          <EmptyState icon={IconWebhook} title={t('empty')} steps={[t('stepAdd'), t('stepVerify'), t('stepTest')]}>
            {t('emptyBody')}
          </EmptyState>
        }
      />
      {creating && <EndpointDialog onClose={() => setCreating(false)} />}
    </Page>
  )
}
