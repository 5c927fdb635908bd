import { Button, Stack, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { IconExternalLink } from '@tabler/icons-react'
import { useState } from 'react'
import { request, type Schemas, useAction, useAll } from '@/api'
import { ButtonLink, Form, Loaded, Page, PageHeader, reveal, Section, useCommonText, useUnsavedGuard } from '@/ui'
import classes from './channels.module.css'
import { checkId, MetaField, newVerifyToken } from './meta/fields'
import { Refusal, Warnings } from './meta/notices'
import { useText as useMetaText } from './meta/text'
import { Webhook } from './meta/Webhook'
import { Answerer } from './Service'
import { useText } from './text'

export function ConnectPage() {
  const t = useText()
  const meta = useMetaText()
  const agents = useAll('/agents')
  const openApps = (
    <Button
      component="a"
      href="https://developers.facebook.com/apps"
      target="_blank"
      rel="noreferrer"
      variant="default"
      rightSection={<IconExternalLink size={16} />}
    >
      {meta('openApps')}
    </Button>
  )
  return (
    <Page width="narrow">
      <PageHeader
        title={t('connect')}
        description={meta('lead')}
        back={{ to: '/settings/channels', label: t('title') }}
        actions={openApps}
      />
      <Loaded query={agents}>{(agents) => <Flow agents={agents} />}</Loaded>
    </Page>
  )
}

const steps = ['number', 'access', 'webhook'] as const

function Flow({ agents }: { agents: Schemas['AgentConfig'][] }) {
  const t = useText()
  const meta = useMetaText()
  const common = useCommonText()
  const [step, setStep] = useState<(typeof steps)[number]>('number')
  const [verifyToken] = useState(newVerifyToken)
  const required = isNotEmpty(common('required'))
  const form = useForm({
    initialValues: {
      name: '',
      phone_number_id: '',
      waba_id: '',
      agent_id: agents[0]?.id ?? '',
      access_token: '',
      app_secret: '',
    },
    validate:
      step === 'number'
        ? { name: required, phone_number_id: checkId, waba_id: checkId }
        : { access_token: required, app_secret: required },
  })
  const connect = useAction(
    ({ agent_id, phone_number_id, waba_id, ...values }: typeof form.values) =>
      request('post', '/channels', {
        body: {
          ...values,
          phone_number_id: phone_number_id.trim(),
          waba_id: waba_id.trim(),
          agent_id: agent_id || null,
          verify_token: verifyToken,
        },
      }),
    { form, quiet: true, refresh: ['/channels', '/checklist'], onSuccess: () => setStep('webhook') },
  )
  useUnsavedGuard(() => step !== 'webhook' && form.isDirty())
  const channel = connect.data
  const field = (name: Parameters<typeof MetaField>[0]['name']) => (
    <MetaField name={name} {...form.getInputProps(name)} />
  )
  return (
    <>
      <ol className={classes.steps}>
        {steps.map((name, index) => (
          <li
            key={name}
            aria-current={name === step ? 'step' : undefined}
            data-reached={index <= steps.indexOf(step) || undefined}
          >
            {index + 1}. {meta(name)}
          </li>
        ))}
      </ol>
      {step === 'number' && (
        <Form form={form} onSubmit={() => setStep('access')}>
          <Section
            title={meta('number')}
            description={meta('numberLead')}
            footer={<Button type="submit">{meta('next')}</Button>}
          >
            <TextInput autoFocus label={common('name')} description={t('nameHint')} {...form.getInputProps('name')} />
            {field('phone_number_id')}
            {field('waba_id')}
            <Answerer agents={agents} {...form.getInputProps('agent_id')} />
          </Section>
        </Form>
      )}
      {step === 'access' && (
        <Form form={form} onSubmit={connect.mutate}>
          <Section
            title={meta('access')}
            description={meta('accessLead')}
            footer={
              <>
                <Button variant="default" disabled={connect.isPending} onClick={() => setStep('number')}>
                  {meta('back')}
                </Button>
                <Button type="submit" loading={connect.isPending}>
                  {t('connect')}
                </Button>
              </>
            }
          >
            <MetaField name="access_token" autoFocus {...form.getInputProps('access_token')} />
            {field('app_secret')}
            <Refusal error={connect.error} />
          </Section>
        </Form>
      )}
      {channel && (
        <Stack ref={reveal} tabIndex={-1} style={{ outline: 'none' }}>
          <Warnings said={channel.warnings} />
          <Section
            title={meta('connected', { number: channel.display_number })}
            description={meta('webhookLead')}
            footer={
              <ButtonLink to="/settings/channels/$id" params={{ id: channel.id }}>
                {meta('finish')}
              </ButtonLink>
            }
          >
            <Webhook url={channel.webhook_url} verifyToken={verifyToken} />
          </Section>
        </Stack>
      )}
    </>
  )
}
