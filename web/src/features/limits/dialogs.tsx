import { SimpleGrid, Text, Textarea } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { request, useAction, useGet } from '@/api'
import { useFormat } from '@/i18n/format'
import { Dialog, ErrorState, FormDialog, useCommonText } from '@/ui'
import { AmountInput, BudgetFields, checkCurrency, paces, type Standing, toBudget, toValues, useBytes } from './fields'
import { useText } from './text'

type Props = { tenant: { id: string; name: string }; onClose(): void }

const refresh = ['/overview', '/tenants', '/limits', '/alerts'] as const

export function LimitsDialog(props: Props) {
  const t = useText()
  const { id, name } = props.tenant
  const { data, error } = useGet('/tenants/{id}/limits', { path: { id }, gcTime: 0 })
  if (data) return <LimitsForm standing={data} {...props} />
  return (
    error && (
      <Dialog title={t('limitsOf', { name })} onClose={props.onClose}>
        <ErrorState error={error} />
      </Dialog>
    )
  )
}

function LimitsForm({ standing: { limits, use }, tenant: { id, name }, onClose }: Props & { standing: Standing }) {
  const t = useText()
  const common = useCommonText()
  const format = useFormat()
  const bytes = useBytes()
  const required = isNotEmpty(common('required'))
  const form = useForm({
    initialValues: { ...limits, budget: toValues(limits.budget) },
    validate: {
      ...Object.fromEntries([...paces, 'storage_mb'].map((field) => [field, required])),
      budget: { currency: checkCurrency },
    },
  })
  const save = useAction(
    (values: typeof form.values) =>
      request('patch', '/tenants/{id}/limits', { path: { id }, body: { ...values, budget: toBudget(values.budget) } }),
    { form, refresh: [...refresh], done: common('saved'), onSuccess: onClose },
  )
  const used = [
    `${format.number(use.tokens)} tokens`,
    ...Object.entries(use.cost).map(([currency, amount]) => format.money(amount, currency)),
  ].join(' · ')
  return (
    <FormDialog
      title={t('limitsOf', { name })}
      size="lg"
      form={form}
      action={save}
      submit={common('save')}
      onClose={onClose}
    >
      <Text c="dimmed">{t('usedThisMonth', { used })}</Text>
      <BudgetFields field={(part) => form.getInputProps(`budget.${part}`)} />
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <AmountInput
          label={t('storage_mb')}
          description={t('usedNow', { used: bytes(use.file_bytes + use.knowledge_bytes) })}
          {...form.getInputProps('storage_mb')}
        />
        {paces.map((pace) => (
          <AmountInput key={pace} label={t(pace)} description={t(`${pace}_past`)} {...form.getInputProps(pace)} />
        ))}
      </SimpleGrid>
    </FormDialog>
  )
}

export function SuspendDialog({ tenant: { id, name }, onClose }: Props) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({ initialValues: { reason: '' }, validate: { reason: isNotEmpty(common('required')) } })
  const suspend = useAction(
    (body: typeof form.values) => request('post', '/tenants/{id}/suspend', { path: { id }, body }),
    { form, refresh: [...refresh], done: t('suspended'), onSuccess: onClose },
  )
  return (
    <FormDialog
      title={t('suspendTitle', { name })}
      form={form}
      action={suspend}
      submit={t('suspend')}
      danger
      onClose={onClose}
    >
      <Text c="dimmed">{t('suspendBody')}</Text>
      <Textarea label={t('reason')} description={t('reasonHint')} maxLength={500} {...form.getInputProps('reason')} />
    </FormDialog>
  )
}

export function ResumeDialog({ tenant: { id, name }, onClose }: Props) {
  const t = useText()
  const form = useForm({})
  const resume = useAction((_: typeof form.values) => request('post', '/tenants/{id}/resume', { path: { id } }), {
    refresh: [...refresh],
    done: t('resumed'),
    onSuccess: onClose,
  })
  return (
    <FormDialog title={t('resumeTitle', { name })} form={form} action={resume} submit={t('resume')} onClose={onClose}>
      <Text c="dimmed">{t('resumeBody')}</Text>
    </FormDialog>
  )
}
