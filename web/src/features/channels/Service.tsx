import { Button, Select, Switch, TextInput } from '@mantine/core'
import { type GetInputPropsReturnType, isNotEmpty, useForm } from '@mantine/form'
import { request, type Schemas, useAction, useAll } from '@/api'
import { Form, Section, useCommonText, useUnsavedGuard } from '@/ui'
import { useText } from './text'

type Agents = Schemas['AgentConfig'][]

const optionsOf = (agents: Agents) => agents.map(({ id, name }) => ({ value: id, label: name }))

/** Chooses an agent, or with an empty value none. It takes `form.getInputProps`. */
export function Answerer({ agents, ...input }: { agents: Agents } & GetInputPropsReturnType) {
  const t = useText()
  return (
    <Select
      label={t('answerer')}
      description={t(input.value ? 'agentHint' : 'noAgentHint')}
      data={[...optionsOf(agents), { value: '', label: t('noAgent') }]}
      {...input}
    />
  )
}

export function Service({ channel }: { channel: Schemas['Channel'] }) {
  const t = useText()
  const common = useCommonText()
  const agents = useAll('/agents').data ?? []
  const { id, name, agent_id = '', copilot_agent_id = '', copilot_ahead } = channel
  const form = useForm({
    initialValues: { name, agent_id, copilot_agent_id, copilot_ahead },
    validate: { name: isNotEmpty(common('required')) },
  })
  const save = useAction(
    (values: typeof form.values) =>
      request('patch', '/channels/{id}', {
        path: { id },
        body: { ...values, agent_id: values.agent_id || null, copilot_agent_id: values.copilot_agent_id || null },
      }),
    { form, refresh: ['/channels'], done: common('saved'), onSuccess: (_, saved) => form.resetDirty(saved) },
  )
  useUnsavedGuard(form.isDirty)
  const submit = (
    <Button type="submit" loading={save.isPending}>
      {common('save')}
    </Button>
  )
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('service')} description={t('serviceLead')} footer={submit}>
        <TextInput label={common('name')} description={t('nameHint')} {...form.getInputProps('name')} />
        <Answerer agents={agents} {...form.getInputProps('agent_id')} />
        <Select
          label={t('copilot')}
          description={t('copilotHint')}
          data={[{ value: '', label: t(form.values.agent_id ? 'sameAgent' : 'noCopilot') }, ...optionsOf(agents)]}
          {...form.getInputProps('copilot_agent_id')}
        />
        {(form.values.agent_id || form.values.copilot_agent_id) && (
          <Switch
            label={t('ahead')}
            description={t('aheadHint')}
            {...form.getInputProps('copilot_ahead', { type: 'checkbox' })}
          />
        )}
      </Section>
    </Form>
  )
}
