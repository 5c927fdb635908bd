import { Checkbox, Code, Stack, Text, TextInput } from '@mantine/core'
import { isNotEmpty, matches, useForm } from '@mantine/form'
import { request, type Schemas, useAction } from '@/api'
import { useFormat } from '@/i18n/format'
import { Dialog, FormDialog, SecretOnce, StatusBadge, useCommonText } from '@/ui'
import { useText } from './text'

export type Endpoint = Schemas['WebhookEndpoint']

export const eventTypes = [
  'message.created',
  'message.updated',
  'conversation.updated',
  'conversion.created',
  'alert.opened',
  'alert.closed',
] as const

export function useEventName() {
  const t = useText()
  return (type: string) => {
    const known = eventTypes.find((each) => each === type)
    return known ? t(known) : type
  }
}

/** The types that an endpoint gets. Naming none means all. */
export const eventsOf = (endpoint?: Endpoint) =>
  eventTypes.filter((type) => !endpoint?.events.length || endpoint.events.includes(type))

export function EventList({ endpoint }: { endpoint: Endpoint }) {
  const t = useText()
  const events = eventsOf(endpoint)
  return events.length === eventTypes.length ? t('allEvents') : events.map((type) => t(type)).join(', ')
}

export function Health({ endpoint: { enabled, failing_since } }: { endpoint: Endpoint }) {
  const t = useText()
  if (!enabled) return <StatusBadge tone="neutral">{t('off')}</StatusBadge>
  return <StatusBadge tone={failing_since ? 'bad' : 'good'}>{t(failing_since ? 'failing' : 'on')}</StatusBadge>
}

/** An attempt's status and duration. */
export function Outcome({ attempt: { status, duration_ms } }: { attempt: Schemas['WebhookAttempt'] }) {
  const t = useText()
  return `${status ? `HTTP ${status}` : t('noAnswer')} · ${useFormat().duration(duration_ms)}`
}

export function Attempt({ attempt }: { attempt: Schemas['WebhookAttempt'] }) {
  const said = attempt.error || attempt.response
  return (
    <div>
      <Text>
        {useFormat().dateTime(attempt.at)} ·{' '}
        <b>
          <Outcome attempt={attempt} />
        </b>
      </Text>
      {said && (
        <Code block mt={4} style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
          {said}
        </Code>
      )}
    </div>
  )
}

export function SecretDialog({ secret, onClose }: { secret: string; onClose(): void }) {
  const t = useText()
  return (
    <Dialog title={t('secretTitle')} onClose={onClose}>
      <SecretOnce label={t('secret')} value={secret}>
        {t('secretUse')}
      </SecretOnce>
    </Dialog>
  )
}

/** Edits an endpoint, or makes one and shows its secret. */
export function EndpointDialog({ endpoint, onClose }: { endpoint?: Endpoint; onClose(): void }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: { url: endpoint?.url ?? '', description: endpoint?.description ?? '', events: eventsOf(endpoint) },
    validate: { url: matches(/^https?:\/\/\S+$/, t('badUrl')), events: isNotEmpty(t('noEvent')) },
  })
  const save = useAction(
    (body: typeof form.values) =>
      endpoint
        ? request('patch', '/webhook-endpoints/{id}', { path: { id: endpoint.id }, body })
        : request('post', '/webhook-endpoints', { body }),
    { form, refresh: ['/webhook-endpoints'], onSuccess: endpoint && onClose },
  )
  if (save.data?.secret) return <SecretDialog secret={save.data.secret} onClose={onClose} />
  return (
    <FormDialog
      title={t(endpoint ? 'edit' : 'create')}
      form={form}
      action={save}
      submit={endpoint ? common('save') : t('submit')}
      onClose={onClose}
    >
      <TextInput type="url" label={t('url')} placeholder="https://" {...form.getInputProps('url')} />
      <TextInput label={t('description')} {...form.getInputProps('description')} />
      <Checkbox.Group label={t('events')} {...form.getInputProps('events')}>
        <Stack gap="xs" my={4}>
          {eventTypes.map((type) => (
            <Checkbox
              key={type}
              value={type}
              label={
                <>
                  {t(type)} <Code>{type}</Code>
                </>
              }
            />
          ))}
        </Stack>
      </Checkbox.Group>
    </FormDialog>
  )
}
