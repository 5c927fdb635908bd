import { Select, Text, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { request, type Schemas, useAction, useGet } from '@/api'
import { defineText } from '@/i18n'
import { Form, Loaded, Page, PageHeader, Section, useCommonText, useUnsavedGuard } from '@/ui'
import { AddButton, FieldRow, SaveButton } from './parts'
import { useText as useNames } from './text'

const useText = defineText({
  lead: [
    'Dê nome às etapas do seu atendimento. Atendentes e ferramentas podem pôr uma conversa em qualquer uma delas.',
    'Name the stages of your service. Attendants and tools can put a conversation in any of them.',
  ],
  own: ['Seus status', 'Your statuses'],
  ownLead: [
    'Cada um se comporta como um dos quatro do Prosa, que decide a fila e quem responde.',
    "Each behaves as one of Prosa's four, which decides the queue and who answers.",
  ],
  none: [
    'Nenhum ainda. Um exemplo: “aguardando-pagamento”, em que o agente continua respondendo.',
    'None yet. An example: “awaiting-payment”, in which the agent goes on answering.',
  ],
  kind: ['Comporta-se como', 'Behaves as'],
  bot: ['Com o agente', 'With the agent'],
  waiting: ['Aguardando uma pessoa', 'Waiting for a person'],
  human: ['Com a equipe', 'With the team'],
  resolved: ['Resolvida', 'Resolved'],
  add: ['Adicionar status', 'Add a status'],
})

export function Statuses() {
  const t = useText()
  const names = useNames()
  return (
    <Page width="narrow">
      <PageHeader title={names('statuses')} description={t('lead')} />
      <Loaded query={useGet('/tenant')}>{({ statuses }) => <StatusesForm statuses={statuses} />}</Loaded>
    </Page>
  )
}

function StatusesForm({ statuses }: { statuses: Schemas['TenantStatus'][] }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: { statuses },
    validate: { statuses: { name: isNotEmpty(common('required')) } },
  })
  const save = useAction((body: typeof form.values) => request('patch', '/tenant', { body }), {
    form,
    refresh: ['/tenant'],
    done: common('saved'),
    onSuccess: (_, saved) => form.resetDirty(saved),
  })
  useUnsavedGuard(form.isDirty)
  const kinds = (['bot', 'waiting', 'human', 'resolved'] as const).map((value) => ({ value, label: t(value) }))
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('own')} description={t('ownLead')} footer={<SaveButton action={save} />}>
        {!form.values.statuses.length && <Text c="dimmed">{t('none')}</Text>}
        {form.values.statuses.map((_, index) => (
          <FieldRow key={index} index={index} onRemove={() => form.removeListItem('statuses', index)}>
            <TextInput label={common('name')} maxLength={60} {...form.getInputProps(`statuses.${index}.name`)} />
            <Select label={t('kind')} data={kinds} {...form.getInputProps(`statuses.${index}.kind`)} />
          </FieldRow>
        ))}
        <AddButton onClick={() => form.insertListItem('statuses', { name: '', kind: 'bot' })}>{t('add')}</AddButton>
      </Section>
    </Form>
  )
}
