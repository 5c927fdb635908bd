import { ActionIcon, Alert, Group, Select, Stack, Text, Textarea, TextInput } from '@mantine/core'
import { IconPlus, IconX } from '@tabler/icons-react'
import { type Schemas, useAll } from '@/api'
import { AnchorLink, Section } from '@/ui'
import { useAgentForm } from '../form'
import { fold } from './fold'
import { Tokens } from './Tokens'
import { useText } from './text'
import classes from './tools.module.css'

const maxSubAgents = 20

export function SubAgents() {
  const t = useText()
  const agents = useAll('/agents').data
  const { agent, values, errors, estimate, set } = useAgentForm()
  const subs = values.sub_agents
  const nameOf = (id: string) => agents?.find((other) => other.id === id)?.name ?? '…'
  const free = agents?.filter(({ id }) => id !== agent.id && !subs.some((sub) => sub.agent_id === id)) ?? []
  function add(id: string) {
    const name = fold(nameOf(id)).replace(/\W+/g, '_').replace(/^_|_$/g, '').slice(0, 64)
    set({ sub_agents: [...subs, { agent_id: id, name, description: '' }] })
  }
  return (
    <Section title={t('subAgents')} description={t('subAgentsLead')}>
      {errors.sub_agents && (
        <Alert color="red" title={t('badChain')}>
          {errors.sub_agents}
        </Alert>
      )}
      {subs.map((sub, index) => {
        const name = nameOf(sub.agent_id)
        const put = (change: Partial<Schemas['SubAgent']>) =>
          set({ sub_agents: subs.with(index, { ...sub, ...change }) })
        return (
          <Stack key={index} gap="xs" role="group" aria-label={name} className={classes.subAgent}>
            <Group gap="xs" wrap="nowrap">
              <AnchorLink
                to="/agents/$agentId"
                params={{ agentId: sub.agent_id }}
                c="inherit"
                fw={600}
                underline="hover"
                mr="auto"
              >
                {name}
              </AnchorLink>
              <Tokens count={estimate?.tools.find((part) => part.sub_agent_id === sub.agent_id)?.tokens} />
              <ActionIcon
                aria-label={t('removeSubAgent', { name })}
                onClick={() => set({ sub_agents: subs.toSpliced(index, 1) })}
              >
                <IconX size={16} />
              </ActionIcon>
            </Group>
            <Textarea
              label={t('when')}
              placeholder={t('whenExample')}
              maxLength={2000}
              value={sub.description}
              onChange={({ target }) => put({ description: target.value })}
            />
            <TextInput
              label={t('toolName')}
              spellCheck={false}
              value={sub.name}
              onChange={({ target }) => put({ name: target.value })}
              error={errors[`sub_agents.${index}.name`]}
            />
          </Stack>
        )
      })}
      {free.length > 0 && subs.length < maxSubAgents && (
        <Select
          key={subs.length}
          aria-label={t('addSubAgent')}
          placeholder={t('addSubAgent')}
          leftSection={<IconPlus size={15} />}
          searchable
          limit={100}
          data={free.map(({ id, name }) => ({ value: id, label: name }))}
          onChange={(id) => id && add(id)}
        />
      )}
      {agents?.length === 1 && (
        <Text size="xs" c="dimmed">
          {t('noOthers')}
        </Text>
      )}
    </Section>
  )
}
