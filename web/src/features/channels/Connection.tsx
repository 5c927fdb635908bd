import { Alert, Button, Stack, Text } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useNavigate } from '@tanstack/react-router'
import { refresh, request, type Schemas, useAction } from '@/api'
import { CopyField, confirm, Form, Section } from '@/ui'
import { checkId, MetaField, newVerifyToken } from './meta/fields'
import { Refusal, Warnings } from './meta/notices'
import { useText as useMetaText } from './meta/text'
import { Webhook } from './meta/Webhook'
import { useAlerts } from './Standing'
import { useText } from './text'

type Props = { channel: Schemas['Channel']; onReplaced(): void }

export function Connection({ channel, onReplaced }: Props) {
  const t = useText()
  const meta = useMetaText()
  const navigate = useNavigate()
  const path = { id: channel.id }
  const renew = useAction((verify_token: string) =>
    request('patch', '/channels/{id}', { path, body: { verify_token } }),
  )
  const disconnect = useAction(() => request('delete', '/channels/{id}', { path }), {
    done: t('disconnected'),
    onSuccess: () =>
      navigate({ to: '/settings/channels', ignoreBlocker: true }).then(() => refresh('/channels', '/alerts')),
  })
  async function askToDisconnect() {
    const title = t('disconnectTitle', { number: channel.display_number })
    if (await confirm({ title, body: t('disconnectBody'), action: t('disconnect'), danger: true })) disconnect.mutate()
  }
  return (
    <Stack>
      {useAlerts(channel.id)?.map(({ id, message }) => (
        <Alert key={id} color="red" title={t('troubled')}>
          {message}
        </Alert>
      ))}
      <Credentials channel={channel} onReplaced={onReplaced} />
      <Section
        title={meta('webhook')}
        description={meta('webhookLead')}
        footer={
          <Button variant="default" loading={renew.isPending} onClick={() => renew.mutate(newVerifyToken())}>
            {t('renew')}
          </Button>
        }
      >
        <Webhook url={channel.webhook_url} verifyToken={renew.isSuccess ? renew.variables : undefined} />
        {!renew.isSuccess && <Text c="dimmed">{t('renewHint')}</Text>}
      </Section>
      <Section
        title={t('disconnect')}
        description={t('disconnectBody')}
        actions={
          <Button variant="default" c="red" loading={disconnect.isPending} onClick={askToDisconnect}>
            {t('disconnect')}
          </Button>
        }
      />
    </Stack>
  )
}

function Credentials({ channel, onReplaced }: Props) {
  const t = useText()
  const meta = useMetaText()
  const blank = { access_token: '', app_secret: '', waba_id: channel.waba_id }
  const form = useForm({ initialValues: blank, validate: { waba_id: checkId } })
  const changes = Object.entries(form.values).filter(
    ([name, value]) => value.trim() !== blank[name as keyof typeof blank],
  )
  const save = useAction(
    () =>
      request('patch', '/channels/{id}', {
        path: { id: channel.id },
        body: Object.fromEntries(changes.map(([name, value]) => [name, value.trim()])),
      }),
    {
      form,
      quiet: true,
      refresh: ['/channels', '/alerts'],
      done: t('replaced'),
      onSuccess({ waba_id }) {
        form.setValues({ ...blank, waba_id })
        onReplaced()
      },
    },
  )
  const submit = (
    <Button type="submit" disabled={!changes.length} loading={save.isPending}>
      {t('replace')}
    </Button>
  )
  return (
    <Form form={form} onSubmit={() => save.mutate()}>
      <Section title={t('credentials')} description={t('credentialsLead')} footer={submit}>
        {(['access_token', 'app_secret', 'waba_id'] as const).map((name) => (
          <MetaField key={name} name={name} {...form.getInputProps(name)} />
        ))}
        <CopyField label={meta('phone_number_id')} variant="filled" value={channel.phone_number_id} />
        <Refusal error={save.error} />
        <Warnings said={save.data?.warnings} />
      </Section>
    </Form>
  )
}
