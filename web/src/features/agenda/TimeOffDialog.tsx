import { NativeSelect, Text, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { request, useAction } from '@/api'
import { useLanguage } from '@/i18n'
import { confirm, FormDialog, useCommonText } from '@/ui'
import { type Business, choices, type TimeOff } from './business'
import { useText } from './text'
import { addDays, instantOf } from './time'

export function TimeOffDialog({
  business: { zone, staff },
  date,
  onClose,
}: {
  business: Business
  date: string
  onClose(): void
}) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: { staff_id: '', starts_at: `${date}T00:00`, ends_at: `${addDays(date, 1)}T00:00`, reason: '' },
    validate: {
      starts_at: isNotEmpty(common('required')),
      ends_at: (end, { starts_at }) => (end > starts_at ? null : t('afterStart')),
    },
  })
  const save = useAction(
    ({ staff_id, starts_at, ends_at, reason }: typeof form.values) =>
      request('post', '/agenda/time-off', {
        body: {
          staff_id: staff_id || undefined,
          starts_at: instantOf(starts_at, zone),
          ends_at: instantOf(ends_at, zone),
          reason,
        },
      }),
    { form, refresh: ['/agenda/time-off'], done: common('saved'), onSuccess: onClose },
  )
  return (
    <FormDialog title={t('block')} form={form} action={save} submit={t('block')} onClose={onClose}>
      <Text c="dimmed">{t('blockBody')}</Text>
      {staff.length > 0 && (
        <NativeSelect
          label={t('member')}
          data={[{ value: '', label: t('everyone') }, ...choices(staff)]}
          {...form.getInputProps('staff_id')}
        />
      )}
      <TextInput type="datetime-local" label={t('from')} {...form.getInputProps('starts_at')} />
      <TextInput type="datetime-local" label={t('to')} {...form.getInputProps('ends_at')} />
      <TextInput label={t('reason')} {...form.getInputProps('reason')} />
    </FormDialog>
  )
}

/** Returns a function that asks, and then removes time off. */
export function useUnblock({ zone }: Business) {
  const t = useText()
  const dates = new Intl.DateTimeFormat(useLanguage(), { dateStyle: 'medium', timeStyle: 'short', timeZone: zone })
  const remove = useAction((id: string) => request('delete', '/agenda/time-off/{id}', { path: { id } }), {
    refresh: ['/agenda/time-off'],
    done: t('removed'),
  })
  return async ({ id, starts_at, ends_at }: TimeOff) => {
    const body = dates.formatRange(new Date(starts_at), new Date(ends_at))
    if (await confirm({ title: t('unblockTitle'), body, action: t('unblock') })) remove.mutate(id)
  }
}
