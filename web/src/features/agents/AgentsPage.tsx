import { Avatar, Group, Text } from '@mantine/core'
import { IconPackage, IconPlus, IconSparkles } from '@tabler/icons-react'
import { Outlet, useNavigate } from '@tanstack/react-router'
import { type Schemas, useAll, usePages } from '@/api'
import { PackMark } from '@/features/packs/PackMark'
import { useText as usePackText } from '@/features/packs/text'
import { AnchorLink, ButtonLink, type Column, EmptyState, Page, PagedTable, PageHeader, StatusBadge } from '@/ui'
import { useText } from './text'

type Agent = Schemas['AgentConfig']

export function AgentsPage() {
  const t = useText()
  const packText = usePackText()
  const navigate = useNavigate()
  const agents = usePages('/agents')
  const channels = useAll('/channels').data
  const create = (
    <>
      <ButtonLink to="/agents/install" variant="default" leftSection={<IconPackage size={16} />}>
        {packText('title')}
      </ButtonLink>
      <ButtonLink to="/agents/new" leftSection={<IconPlus size={16} />}>
        {t('newAgent')}
      </ButtonLink>
    </>
  )

  function duty({ id }: Agent) {
    if (!channels) return null
    const numbers = channels.filter((channel) => channel.agent_id === id).map(({ name }) => name)
    if (numbers.length > 1) return <StatusBadge tone="good">{t('answersMany', { count: numbers.length })}</StatusBadge>
    if (numbers[0]) return <StatusBadge tone="good">{t('answers', { name: numbers[0] })}</StatusBadge>
    if (channels.some((channel) => channel.copilot_agent_id === id))
      return <StatusBadge tone="info">Copilot</StatusBadge>
    const helps = agents.items.some((other) => other.sub_agents.some((sub) => sub.agent_id === id))
    return <StatusBadge tone={helps ? 'info' : 'neutral'}>{t(helps ? 'subAgent' : 'noNumber')}</StatusBadge>
  }

  function abilities({ tools, toolkit, sub_agents }: Agent) {
    const bound = tools.filter((binding) => binding.server_id).length
    const parts = [
      bound && t('toolCount', { count: bound }),
      toolkit.length && t('groupCount', { count: toolkit.length }),
      sub_agents.length && t('subAgentCount', { count: sub_agents.length }),
    ]
    return parts.filter(Boolean).join(' · ') || t('onlyTalks')
  }

  const columns: Column<Agent>[] = [
    {
      title: t('agent'),
      cell: (agent) => (
        <Group gap="sm" wrap="nowrap">
          <Avatar name={agent.name} visibleFrom="xs" aria-hidden />
          <div style={{ overflowWrap: 'anywhere' }}>
            <AnchorLink to="/agents/$agentId" params={{ agentId: agent.id }} c="inherit" fw={600} underline="hover">
              {agent.name}
            </AnchorLink>
            <Text size="xs" c="dimmed" lineClamp={1} maw="18rem">
              {agent.instructions.slice(0, 200)}
            </Text>
            <PackMark pack={agent.pack} mt={4} />
          </div>
        </Group>
      ),
    },
    {
      title: t('model'),
      secondary: true,
      cell: ({ model }) => (
        <Text ff="monospace" size="xs" truncate maw="13rem">
          {model}
        </Text>
      ),
    },
    { title: t('tools'), secondary: true, cell: abilities },
    { title: t('duty'), cell: duty },
  ]
  return (
    <Page>
      <PageHeader title={t('title')} description={t('lead')} actions={agents.items.length > 0 && create} />
      <PagedTable
        label={t('title')}
        query={agents}
        columns={columns}
        rowKey={({ id }) => id}
        onRowClick={({ id }) => navigate({ to: '/agents/$agentId', params: { agentId: id } })}
        empty={
          <EmptyState
            icon={IconSparkles}
            title={t('empty')}
            steps={[t('step1'), t('step2'), t('step3')]}
            action={create}
          >
            {t('emptyLead')}
          </EmptyState>
        }
      />
      <Outlet />
    </Page>
  )
}
