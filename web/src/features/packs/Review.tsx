import { Alert, Button, Group, Text } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useNavigate } from '@tanstack/react-router'
import { useEffect, useRef } from 'react'
import { request, type Schemas, useAction, useAll } from '@/api'
import { explain } from '@/api/problem'
import { ModelFields } from '@/features/agents/ModelFields'
import { useText as useAgentText } from '@/features/agents/text'
import { ButtonLink, Fold, Form, Loaded, PageHeader, Section } from '@/ui'
import { AgentReview } from './AgentReview'
import { initialValues, mistakesIn, toChoice, type Values } from './form'
import { Verbatim } from './Part'
import { ServerFields } from './ServerFields'
import { useText } from './text'

type Props = { review: Schemas['PackReview']; onBack(): void }

/** What a pack would add, and then what its installer must supply. */
export function Review({ review, onBack }: Props) {
  const t = useText()
  const agentText = useAgentText()
  const providers = useAll('/model-providers')
  const top = useRef<HTMLDivElement>(null)
  useEffect(() => top.current?.focus(), [])
  const back = (
    <Button variant="default" onClick={onBack}>
      {t('another')}
    </Button>
  )
  const connect = <ButtonLink to="/settings/providers/new">{agentText('connectProvider')}</ButtonLink>
  return (
    <>
      <div ref={top} tabIndex={-1} style={{ outline: 0, overflowWrap: 'anywhere' }}>
        <PageHeader title={t('reviewOf', { name: review.name })} description={review.description} actions={back} />
        <Text mt="sm">{t('reviewLead')}</Text>
      </div>
      {review.agents.map((agent, index) => (
        <AgentReview key={agent.name} agent={agent} main={index === 0} />
      ))}
      <Fold label={t('wholeFile')}>
        <Verbatim label={t('file')} machine>
          {review.content}
        </Verbatim>
      </Fold>
      <Loaded query={providers}>
        {([first]) =>
          first ? (
            <Supply review={review} providerId={first.id} />
          ) : (
            <Section title={agentText('noProvider')} description={agentText('noProviderLead')} footer={connect} />
          )
        }
      </Loaded>
    </>
  )
}

function Supply({ review, providerId }: { review: Props['review']; providerId: string }) {
  const t = useText()
  const navigate = useNavigate()
  const form = useForm({ initialValues: initialValues(review, providerId), validate: mistakesIn })
  const install = useAction(
    ({ servers, ...model }: Values) =>
      request('post', '/packs/install', {
        body: { ...model, content: review.content, servers: servers.map(toChoice) },
      }),
    {
      form,
      quiet: true,
      refresh: ['/agents', '/mcp-servers', '/checklist'],
      done: t('installed'),
      onSuccess: ({ id }) => navigate({ to: '/agents/$agentId', params: { agentId: id } }),
    },
  )
  return (
    <Form form={form} onSubmit={install.mutate}>
      {review.servers.map((server, index) => (
        <ServerFields key={server.name} wanted={server} form={form} index={index} />
      ))}
      <Section title={t('model')} description={t('modelLead')}>
        <ModelFields value={form.values} onChange={form.setValues} errors={form.errors} />
      </Section>
      {install.error && (
        <Alert color="red" title={t('notInstalled')}>
          {Object.values(install.error.fields ?? {})[0] ?? explain(install.error).detail}
        </Alert>
      )}
      <Group justify="flex-end">
        <Button type="submit" loading={install.isPending}>
          {t('install')}
        </Button>
      </Group>
    </Form>
  )
}
