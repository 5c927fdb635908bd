import { NumberInput, Select, SimpleGrid, Switch, Textarea, TextInput } from '@mantine/core'
import { isInRange, isNotEmpty, useForm } from '@mantine/form'
import { request, type Schemas, useAction, useGet } from '@/api'
import { defineText, languages } from '@/i18n'
import { Form, Loaded, Page, PageHeader, Section, useCommonText, useUnsavedGuard } from '@/ui'
import { SaveButton, ZoneSelect } from './parts'
import { useText as useNames } from './text'

const useText = defineText({
  lead: [
    'Quem você é para os clientes e como as conversas terminam.',
    'Who you are to customers, and how conversations end.',
  ],
  profile: ['Dados da empresa', 'Business details'],
  zone: ['Fuso horário', 'Time zone'],
  zoneHint: ['Vale para agentes, horários e relatórios.', 'For agents, hours and reports.'],
  language: ['Idioma dos clientes', "Customers' language"],
  languageHint: ['Dos textos que o próprio Prosa envia.', 'Of the texts that Prosa itself sends.'],
  idle: ['Resolver conversas paradas', 'Resolve idle conversations'],
  idleHint: [
    'Nunca as que aguardam uma pessoa ou uma resposta. Se o cliente escrever, a conversa reabre.',
    'Never those that await a person or an answer. If the customer writes, it reopens.',
  ],
  after: ['Depois de quantas horas', 'After how many hours'],
  range: ['Use de 1 a 8760 horas', 'Use 1 to 8760 hours'],
  notices: ['Avisos ao cliente', 'Notices to the customer'],
  noticesLead: [
    'Enviados quando o status muda, dentro da janela de 24 horas. Em branco, nada é enviado.',
    'Sent when the status changes, inside the 24-hour window. A blank one sends nothing.',
  ],
  waiting: ['Ao entrar na fila', 'On joining the queue'],
  waitingSample: ['Ex.: Já vamos te atender.', 'E.g. We will be right with you.'],
  human: ['Quando uma pessoa assume', 'When a person takes over'],
  humanSample: ['Ex.: Agora você fala com a nossa equipe.', 'E.g. You are now talking to our team.'],
  resolved: ['Ao resolver', 'On resolving'],
  resolvedSample: ['Ex.: Obrigado pelo contato!', 'E.g. Thanks for getting in touch!'],
})

export function Business() {
  const t = useText()
  const names = useNames()
  const tenant = useGet('/tenant')
  const inbox = useGet('/inbox/settings')
  return (
    <Page width="narrow">
      <PageHeader title={names('business')} description={t('lead')} />
      <Loaded query={tenant}>
        {(loaded) => (
          <>
            <Details tenant={loaded} />
            <Loaded query={inbox}>{({ notices }) => <Notices notices={notices} />}</Loaded>
          </>
        )}
      </Loaded>
    </Page>
  )
}

function Details({ tenant: { name, time_zone, locale, resolve_after_hours: hours } }: { tenant: Schemas['Tenant'] }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: { name, time_zone, locale, resolves: hours > 0, resolve_after_hours: hours || 72 },
    validate: {
      name: isNotEmpty(common('required')),
      resolve_after_hours: (value, { resolves }) => resolves && isInRange({ min: 1, max: 8760 }, t('range'))(value),
    },
  })
  const save = useAction(
    ({ resolves, ...body }: typeof form.values) =>
      request('patch', '/tenant', { body: resolves ? body : { ...body, resolve_after_hours: 0 } }),
    { form, refresh: ['/tenant', '/me'], done: common('saved'), onSuccess: (_, saved) => form.resetDirty(saved) },
  )
  useUnsavedGuard(form.isDirty)
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('profile')} footer={<SaveButton action={save} />}>
        <TextInput label={common('name')} maxLength={200} {...form.getInputProps('name')} />
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <ZoneSelect label={t('zone')} description={t('zoneHint')} {...form.getInputProps('time_zone')} />
          <Select
            label={t('language')}
            description={t('languageHint')}
            data={Object.entries(languages).map(([value, label]) => ({ value, label }))}
            {...form.getInputProps('locale')}
          />
        </SimpleGrid>
        <Switch
          mt="xs"
          label={t('idle')}
          description={t('idleHint')}
          {...form.getInputProps('resolves', { type: 'checkbox' })}
        />
        {form.values.resolves && (
          <NumberInput
            label={t('after')}
            maw={200}
            hideControls
            allowDecimal={false}
            allowNegative={false}
            {...form.getInputProps('resolve_after_hours')}
          />
        )}
      </Section>
    </Form>
  )
}

function Notices({ notices }: { notices: Schemas['InboxNotices'] }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({ initialValues: { notices: { waiting: '', human: '', resolved: '', ...notices } } })
  const save = useAction((body: typeof form.values) => request('patch', '/inbox/settings', { body }), {
    form,
    refresh: ['/inbox/settings'],
    done: common('saved'),
    onSuccess: (_, saved) => form.resetDirty(saved),
  })
  useUnsavedGuard(form.isDirty)
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('notices')} description={t('noticesLead')} footer={<SaveButton action={save} quiet />}>
        {(['waiting', 'human', 'resolved'] as const).map((status) => (
          <Textarea
            key={status}
            autosize
            maxLength={1000}
            label={t(status)}
            placeholder={t(`${status}Sample`)}
            {...form.getInputProps(`notices.${status}`)}
          />
        ))}
      </Section>
    </Form>
  )
}
