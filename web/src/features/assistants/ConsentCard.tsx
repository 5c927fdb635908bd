import { Alert, Button, Group, Stack, Text, Textarea } from '@mantine/core'
import { useForm } from '@mantine/form'
import { type MouseEvent, type ReactNode, useState } from 'react'
import { Problem, request, type Schemas, useAction } from '@/api'
import { formatPhone } from '@/features/contacts/names'
import { partsOf, useTemplates } from '@/features/inbox/composer/templates'
import { defineText } from '@/i18n'
import { useFormat } from '@/i18n/format'
import { useSession } from '@/shell/session'
import { AnchorLink, confirm, Fold, FormDialog, JsonTree, Section, toast } from '@/ui'
import { type Element, ElementView, Wall } from '@/whatsapp'
import { fill } from '@/whatsapp/parts'
import classes from './assistants.module.css'
import { type Consent, useHeadline } from './consents'

const useText = defineText({
  who: ['Quem pede', 'Who asks'],
  madeBy: ['{{name}}, com uma chave criada por {{maker}}', '{{name}}, with a key made by {{maker}}'],
  why: ['Motivo, segundo o assistente', 'Why, in its own words'],
  question: ['O agente perguntou', 'The agent asked'],
  answer: ['Resposta', 'Answer'],
  handsBack: ['A conversa também volta para o agente.', 'The conversation also goes back to the agent.'],
  agentWrites: ['Depois disso, o agente pode escrever ao cliente.', 'The agent may then write to the customer.'],
  forGood: ['Não dá para desfazer.', 'This cannot be undone.'],
  onlyAdmins: ['Só um administrador pode autorizar.', 'Only an admin can allow it.'],
  preview: ['O que o cliente recebe', 'What the customer gets'],
  exact: ['Pedido exato', 'The exact request'],
  open: ['Abrir conversa', 'Open conversation'],
  until: ['Expira às {{time}}', 'Expires at {{time}}'],
  allow: ['Autorizar', 'Allow'],
  erase: ['Apagar para sempre', 'Erase for good'],
  deny: ['Negar', 'Deny'],
  denyTitle: ['Negar o pedido', 'Deny the request'],
  denyWhy: ['O que dizer ao assistente (opcional)', 'What to tell the assistant (optional)'],
  allowed: ['Pedido autorizado', 'Request allowed'],
  denied: ['Pedido negado', 'Request denied'],
})

type Arguments = { conversation_id?: string; answer?: string; hand_back?: boolean }

export function ConsentCard({ consent }: { consent: Consent }) {
  const t = useText()
  const format = useFormat()
  const { can } = useSession()
  const title = useHeadline()(consent)
  const { id, tool, preview, contact, key_name: name, key_maker: maker } = consent
  const asked = consent.arguments as Arguments
  const erases = tool.startsWith('erase_')
  const conversation = consent.conversation_id ?? asked.conversation_id
  const [denying, setDenying] = useState(false)
  const form = useForm({ initialValues: { detail: '' } })
  const decide = useAction(
    (body: Schemas['AssistantDecision']) => request('post', '/consents/{id}/decide', { path: { id }, body }),
    {
      refresh: ['/consents'],
      onSuccess: ({ state, detail }) =>
        state === 'failed'
          ? toast.failed(new Problem(409, { detail }))
          : toast.done(t(state === 'denied' ? 'denied' : 'allowed')),
    },
  )
  const allow = async ({ detail: clicks }: MouseEvent) => {
    // A double click's second half would land on the request that has moved up into this one's place.
    if (clicks > 1) return
    if (!erases || (await confirm({ title: `${title}?`, body: t('forGood'), action: t('erase'), danger: true })))
      decide.mutate({ decision: 'allow' })
  }
  const footer = (
    <Group gap="xs" w="100%" justify="flex-end">
      <Text c="dimmed" size="xs" flex={1}>
        {t('until', { time: format.time(consent.expires_at) })}
      </Text>
      <Button variant="default" onClick={() => setDenying(true)}>
        {t('deny')}
      </Button>
      {(!erases || can('admin')) && (
        <Button color={erases ? 'red' : undefined} loading={decide.isPending} onClick={allow}>
          {t('allow')}
        </Button>
      )}
    </Group>
  )
  return (
    <Section
      title={title}
      description={
        <>
          {contact.phone && formatPhone(contact.phone)}
          {contact.phone && conversation && ' · '}
          {conversation && <AnchorLink to={`/inbox/${conversation}` as string}>{t('open')}</AnchorLink>}
        </>
      }
      footer={footer}
    >
      <div className={classes.request}>
        <Stack gap="sm" miw={0}>
          <dl className={classes.facts}>
            <Fact label={t('who')}>{maker ? t('madeBy', { name, maker }) : name}</Fact>
            <Fact label={t('why')}>{consent.reason}</Fact>
            <Fact label={t('question')}>{preview.question}</Fact>
            <Fact label={t('answer')}>{asked.answer}</Fact>
          </dl>
          {(asked.answer || preview.status === 'bot') && (
            <Alert color="blue" role="note">
              {asked.hand_back && t('handsBack')} {t('agentWrites')}
            </Alert>
          )}
          {erases && (
            <Alert color="red" role="note">
              {t('forGood')} {!can('admin') && t('onlyAdmins')}
            </Alert>
          )}
          <Fold label={t('exact')}>
            <JsonTree value={asked} />
          </Fold>
        </Stack>
        {preview.elements && (
          <figure className={classes.preview} data-screen>
            <figcaption>{t('preview')}</figcaption>
            <Wall className={classes.wall}>
              {preview.elements.map((element, index) => (
                <Drawn key={index} element={element} channelId={preview.channel_id} first={index === 0} />
              ))}
            </Wall>
          </figure>
        )}
      </div>
      {denying && (
        <FormDialog
          title={t('denyTitle')}
          form={form}
          action={{ ...decide, mutate: ({ detail }) => decide.mutate({ decision: 'deny', detail }) }}
          submit={t('deny')}
          onClose={() => setDenying(false)}
        >
          <Textarea label={t('denyWhy')} rows={3} maxLength={1000} {...form.getInputProps('detail')} />
        </FormDialog>
      )}
    </Section>
  )
}

const Fact = ({ label, children }: { label: string; children: ReactNode }) =>
  children && (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  )

function Drawn({ element, channelId, first }: { element: Element; channelId?: string; first: boolean }) {
  const templates = useTemplates(element.type === 'template' ? channelId : undefined).data
  const template = templates?.find(({ name, language }) => name === element.name && language === element.language)
  const { header, body, footer } = template ? partsOf(template) : ({} as Record<string, undefined>)
  const parts = template && { header: header && fill(header, element.header_parameters), footer }
  return <ElementView element={{ ...element, ...parts }} templateBody={body} tail={first} />
}
