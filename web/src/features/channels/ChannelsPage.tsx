import { Text } from '@mantine/core'
import { IconBrandWhatsapp, IconPlus } from '@tabler/icons-react'
import { useNavigate } from '@tanstack/react-router'
import { useAll, usePages } from '@/api'
import { AnchorLink, ButtonLink, EmptyState, Page, PagedTable, PageHeader } from '@/ui'
import { Standing } from './Standing'
import { useText } from './text'

export function ChannelsPage() {
  const t = useText()
  const navigate = useNavigate()
  const channels = usePages('/channels')
  const agents = useAll('/agents').data
  const connect = (
    <ButtonLink to="/settings/channels/new" leftSection={<IconPlus size={16} />}>
      {t('connect')}
    </ButtonLink>
  )
  return (
    <Page>
      <PageHeader title={t('title')} description={t('lead')} actions={channels.items.length > 0 && connect} />
      <PagedTable
        label={t('title')}
        query={channels}
        rowKey={({ id }) => id}
        onRowClick={({ id }) => navigate({ to: '/settings/channels/$id', params: { id } })}
        empty={
          <EmptyState
            icon={IconBrandWhatsapp}
            title={t('empty')}
            steps={[t('needApp'), t('needNumber'), t('needAdmin')]}
            action={connect}
          >
            {t('emptyLead')}
          </EmptyState>
        }
        columns={[
          {
            title: t('number'),
            cell: ({ id, name, display_number }) => (
              <>
                <AnchorLink to="/settings/channels/$id" params={{ id }} c="inherit" fw={600} underline="hover">
                  {name}
                </AnchorLink>
                <Text c="dimmed">{display_number}</Text>
              </>
            ),
          },
          {
            title: t('answerer'),
            secondary: true,
            cell: ({ agent_id }) => (agent_id ? agents?.find(({ id }) => id === agent_id)?.name : t('noAgent')),
          },
          { title: t('state'), cell: ({ id }) => <Standing id={id} /> },
        ]}
      />
    </Page>
  )
}
