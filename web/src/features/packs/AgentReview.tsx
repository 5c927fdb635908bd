import { Group, List, Stack, Text } from '@mantine/core'
import type { Schemas } from '@/api'
import { builtinName } from '@/features/agents/tools/text'
import { groupName } from '@/features/inbox/words'
import { Fold, Section, StatusBadge } from '@/ui'
import { Part, Verbatim } from './Part'
import classes from './packs.module.css'
import { useText } from './text'

export function AgentReview({ agent, main }: { agent: Schemas['PackAgentReview']; main: boolean }) {
  const t = useText()
  const also = [
    ...agent.sub_agents.map((sub) => `${t('delegates', { name: sub.agent })} ${sub.description ?? ''}`),
    agent.ask_colleague && t('asksColleague'),
    ...(['quiet', 'unpaid_pix'] as const).map((kind) => {
      const reminder = agent.follow_ups[kind]
      if (!reminder) return false
      return `${t(kind, { minutes: reminder.after_minutes, times: reminder.max_times })} ${reminder.guidance ?? ''}`
    }),
  ].filter(Boolean)
  return (
    <Section title={agent.name} description={t(main ? 'main' : 'sub')}>
      <Stack>
        <Part label={t('instructions')}>
          <Verbatim label={t('instructionsOf', { name: agent.name })}>{agent.instructions.trimEnd()}</Verbatim>
        </Part>
        {agent.tools.length > 0 && (
          <Part label={t('tools')}>
            <Text size="xs" c="dimmed">
              {t('toolsLead')}
            </Text>
            <ul className={classes.tools}>
              {agent.tools.map((tool) => (
                <Tool key={`${tool.server} ${tool.name}`} tool={tool} />
              ))}
            </ul>
          </Part>
        )}
        {also.length > 0 && (
          <Part label={t('also')}>
            <Lines lines={also} />
          </Part>
        )}
        {agent.tests.length > 0 && (
          <Fold label={t('tests', { count: agent.tests.length })}>
            <Lines lines={agent.tests} />
          </Fold>
        )}
      </Stack>
    </Section>
  )
}

const Lines = ({ lines }: { lines: (string | false)[] }) => (
  <List size="sm">
    {lines.map((line, index) => (
      <List.Item key={index}>{line}</List.Item>
    ))}
  </List>
)

const ofContact = ['contact.id', 'contact.name', 'contact.phone'] as const

function Tool({ tool }: { tool: Schemas['PackToolReview'] }) {
  const t = useText()
  const sent = tool.customer_data.map((path) => {
    const known = ofContact.find((one) => one === path)
    return known ? t(known) : path.replace('contact.fields.', '')
  })
  return (
    <li>
      <div>
        <Text fw={500} ff={tool.group ? undefined : 'monospace'}>
          {tool.group ? builtinName(tool.name) : tool.name}
        </Text>
        <Text size="xs" c="dimmed">
          {tool.group ? groupName(tool.group) : tool.server}
        </Text>
        {Object.entries(tool.fixed ?? {}).map(([name, value]) => (
          <Text key={name} size="xs" c="dimmed" ff="monospace">
            {name} = {JSON.stringify(value)}
          </Text>
        ))}
      </div>
      <Group gap={6}>
        {sent.length > 0 && (
          <Text size="xs" fw={600}>
            {t('sends', { what: sent.join(', ') })}
          </Text>
        )}
        {tool.repeatable && <StatusBadge tone="warning">{t('repeatable')}</StatusBadge>}
        <StatusBadge tone={tool.writes ? 'warning' : 'neutral'}>{t(tool.writes ? 'writes' : 'reads')}</StatusBadge>
        <StatusBadge tone={tool.permission === 'allow' ? 'neutral' : 'info'}>
          {t(tool.permission === 'ask' ? `ask.${tool.approver}` : tool.permission)}
        </StatusBadge>
      </Group>
    </li>
  )
}
