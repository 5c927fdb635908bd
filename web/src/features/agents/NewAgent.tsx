import { Textarea, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { IconCpu } from '@tabler/icons-react'
import { useNavigate } from '@tanstack/react-router'
import { request, useAction, useAll } from '@/api'
import { useSession } from '@/shell/session'
import { ButtonLink, Dialog, EmptyState, FormDialog, Loaded, useCommonText } from '@/ui'
import { ModelFields } from './ModelFields'
import { useText } from './text'

/** Asks only for what an agent cannot do without, then opens its form. */
export function NewAgent() {
  const t = useText()
  const navigate = useNavigate()
  const close = () => navigate({ to: '/agents' })
  const providers = useAll('/model-providers')
  const first = providers.data?.[0]
  if (first) return <Fields providerId={first.id} onClose={close} />
  if (providers.isPending) return null
  const connect = <ButtonLink to="/settings/providers/new">{t('connectProvider')}</ButtonLink>
  return (
    <Dialog title={t('newAgent')} onClose={close}>
      <Loaded query={providers}>
        {() => (
          <EmptyState icon={IconCpu} title={t('noProvider')} action={connect}>
            {t('noProviderLead')}
          </EmptyState>
        )}
      </Loaded>
    </Dialog>
  )
}

function Fields({ providerId, onClose }: { providerId: string; onClose(): void }) {
  const t = useText()
  const common = useCommonText()
  const navigate = useNavigate()
  const business = useSession().tenant?.tenant_name ?? ''
  const form = useForm({
    initialValues: { name: '', provider_id: providerId, model: '', instructions: t('starter', { business }) },
    validate: { name: isNotEmpty(common('required')), model: isNotEmpty(common('required')) },
  })
  const create = useAction((body: typeof form.values) => request('post', '/agents', { body }), {
    form,
    refresh: ['/agents', '/checklist'],
    onSuccess: ({ id }) => navigate({ to: '/agents/$agentId', params: { agentId: id }, search: { tab: 'tools' } }),
  })
  return (
    <FormDialog title={t('newAgent')} size="lg" form={form} action={create} submit={t('create')} onClose={onClose}>
      <TextInput label={common('name')} placeholder={t('nameExample')} data-autofocus {...form.getInputProps('name')} />
      <ModelFields value={form.values} onChange={form.setValues} errors={form.errors} />
      <Textarea label={t('instructions')} description={t('later')} rows={5} {...form.getInputProps('instructions')} />
    </FormDialog>
  )
}
