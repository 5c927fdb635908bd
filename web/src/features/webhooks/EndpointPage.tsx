import { Alert, Button, Select } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useNavigate, useParams } from '@tanstack/react-router'
import { useState } from 'react'
import { refresh, request, useAction, useGet } from '@/api'
import { useFormat } from '@/i18n/format'
import { confirm, FormDialog, Loaded, Page, PageHeader, RowMenu, useCommonText } from '@/ui'
import { Deliveries } from './Deliveries'
import { Attempt, type Endpoint, EndpointDialog, EventList, Health, SecretDialog } from './parts'
import { useText } from './text'

export function EndpointPage() {
  const { id } = useParams({ from: '/shell/settings/webhooks/$id' })
  return (
    <Page>
      <Loaded query={useGet('/webhook-endpoints/{id}', { path: { id } })}>
        {(endpoint) => <Details endpoint={endpoint} />}
      </Loaded>
    </Page>
  )
}

function Details({ endpoint }: { endpoint: Endpoint }) {
  const t = useText()
  const common = useCommonText()
  const navigate = useNavigate()
  const { id, url, description, enabled, disabled_reason } = endpoint
  const path = { id }
  const [dialog, setDialog] = useState<'edit' | 'rotate'>()
  const close = () => setDialog(undefined)
  const test = useAction(() => request('post', '/webhook-endpoints/{id}/test', { path }), {
    refresh: ['/webhook-endpoints'],
  })
  const toggle = useAction(() => request('patch', '/webhook-endpoints/{id}', { path, body: { enabled: !enabled } }), {
    refresh: ['/webhook-endpoints'],
  })
  const remove = useAction(() => request('delete', '/webhook-endpoints/{id}', { path }), {
    onSuccess: () => navigate({ to: '/settings/webhooks' }).then(() => refresh('/webhook-endpoints')),
  })
  const askToRemove = async () => {
    if (await confirm({ title: t('deleteTitle'), body: t('deleteBody'), action: common('delete'), danger: true }))
      remove.mutate()
  }
  const title = description || new URL(url).host
  const actions = (
    <>
      <Button loading={test.isPending} onClick={() => test.mutate()}>
        {t('test')}
      </Button>
      <Button variant="default" onClick={() => setDialog('edit')}>
        {common('edit')}
      </Button>
      <RowMenu
        name={title}
        actions={[
          { label: t(enabled ? 'switchOff' : 'switchOn'), run: toggle.mutate },
          { label: t('rotate'), run: () => setDialog('rotate') },
          { label: common('delete'), danger: true, run: askToRemove },
        ]}
      />
    </>
  )
  return (
    <>
      <PageHeader
        title={title}
        back={{ to: '/settings/webhooks', label: t('title') }}
        badge={<Health endpoint={endpoint} />}
        description={
          <>
            {url} · <EventList endpoint={endpoint} />
          </>
        }
        actions={actions}
      />
      {disabled_reason && (
        <Alert color="yellow" title={t('switchedOff')}>
          {disabled_reason}
        </Alert>
      )}
      {test.data && (
        <Alert color={test.data.ok ? 'green' : 'red'} title={t(test.data.ok ? 'testOk' : 'testFailed')}>
          <Attempt attempt={test.data} />
        </Alert>
      )}
      <Deliveries id={id} />
      {dialog === 'edit' && <EndpointDialog endpoint={endpoint} onClose={close} />}
      {dialog === 'rotate' && <RotateDialog id={id} onClose={close} />}
    </>
  )
}

function RotateDialog({ id, onClose }: { id: string; onClose(): void }) {
  const t = useText()
  const format = useFormat()
  const form = useForm({ initialValues: { overlap: '86400' } })
  const rotate = useAction(({ overlap }: typeof form.values) =>
    request('post', '/webhook-endpoints/{id}/rotate-secret', { path: { id }, body: { overlap_seconds: +overlap } }),
  )
  if (rotate.data?.secret) return <SecretDialog secret={rotate.data.secret} onClose={onClose} />
  const overlaps = [86400, 3600, 0].map((seconds) => ({
    value: `${seconds}`,
    label: seconds ? format.duration(seconds * 1000) : t('noOverlap'),
  }))
  return (
    <FormDialog title={t('rotate')} form={form} action={rotate} submit={t('rotate')} onClose={onClose}>
      <Select label={t('overlap')} data={overlaps} {...form.getInputProps('overlap')} />
    </FormDialog>
  )
}
