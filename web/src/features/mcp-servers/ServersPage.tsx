import { Box, Text } from '@mantine/core'
import { IconPlugConnected, IconPlus } from '@tabler/icons-react'
import { useNavigate } from '@tanstack/react-router'
import { usePages } from '@/api'
import { PackMark } from '@/features/packs/PackMark'
import { AnchorLink, ButtonLink, EmptyState, Page, PagedTable, PageHeader, RelativeTime } from '@/ui'
import classes from './mcp.module.css'
import { Health, OnOff } from './state'
import { useText } from './text'

export function ServersPage() {
  const t = useText()
  const navigate = useNavigate()
  const servers = usePages('/mcp-servers', { refetchInterval: 30_000 })
  const add = (
    <ButtonLink to="/mcp-servers/new" leftSection={<IconPlus size={16} />}>
      {t('add')}
    </ButtonLink>
  )
  return (
    <Page>
      <PageHeader title={t('title')} description={t('lead')} actions={servers.items.length > 0 && add} />
      <PagedTable
        label={t('title')}
        query={servers}
        rowKey={({ id }) => id}
        onRowClick={({ id }) => navigate({ to: '/mcp-servers/$id', params: { id } })}
        empty={
          <EmptyState
            icon={IconPlugConnected}
            title={t('empty')}
            steps={[t('emptyAddress'), t('emptyTest'), t('emptyBind')]}
            action={add}
          >
            {t('emptyLead')}
          </EmptyState>
        }
        columns={[
          {
            title: t('server'),
            cell: (server) => (
              <>
                <AnchorLink to="/mcp-servers/$id" params={{ id: server.id }} c="inherit" fw={600} underline="hover">
                  {server.name}
                </AnchorLink>
                <Text c="dimmed" className={classes.machine}>
                  {server.stdio ? t('hosted', { name: server.stdio }) : server.url}
                </Text>
                <PackMark pack={server.pack} mt={4} />
                <Box hiddenFrom="sm" mt={6}>
                  <Health server={server} />
                </Box>
              </>
            ),
          },
          { title: t('state'), secondary: true, cell: (server) => <Health server={server} /> },
          { title: t('tools'), secondary: true, align: 'right', cell: ({ tool_count }) => tool_count },
          {
            title: t('checked'),
            secondary: true,
            cell: ({ checked_at }) => (checked_at ? <RelativeTime at={checked_at} /> : '–'),
          },
          { title: t('enabled'), width: 72, cell: (server) => <OnOff server={server} /> },
        ]}
      />
    </Page>
  )
}
