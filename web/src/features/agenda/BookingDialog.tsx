import { Button, Group, Modal, NativeSelect, SimpleGrid, Text, Textarea, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { Problem, request, useAction, useGet } from '@/api'
import { confirm, Form, useCommonText } from '@/ui'
import { type Booking, type Business, choices } from './business'
import { useText } from './text'
import { instantOf, wallOf } from './time'

/** A booking to change, or where a new one starts out. */
export type Draft = { date: string; time?: string; staff_id?: string; booking?: Booking }

type Props = { business: Business; draft: Draft; onSaved(date: string): void; onClose(): void }

export function BookingDialog({ business: { zone, services, staff }, draft, onSaved, onClose }: Props) {
  const t = useText()
  const common = useCommonText()
  const { booking } = draft
  const path = { id: booking?.id ?? '' }
  const wall = booking && wallOf(booking.starts_at, zone)
  const required = isNotEmpty(common('required'))
  const form = useForm({
    initialValues: {
      customer_name: booking?.customer_name ?? '',
      service_id: booking?.service_id ?? services[0]?.id ?? '',
      staff_id: booking?.staff_id ?? draft.staff_id ?? '',
      date: wall?.slice(0, 10) ?? draft.date,
      time: wall?.slice(11) ?? draft.time ?? '',
      notes: booking?.notes ?? '',
    },
    validate: { customer_name: booking ? undefined : required, date: required, time: required },
  })
  const { service_id, staff_id, date, time } = form.values
  const slots = useGet('/agenda/slots', { query: { service_id, date }, enabled: !!date, staleTime: 0 })
  const free = slots.data?.items.filter(({ staff_ids }) => !staff_id || staff_ids.includes(staff_id))

  const save = useAction(
    async ({ customer_name, notes }: typeof form.values) => {
      const starts_at = booking && wall === `${date}T${time}` ? booking.starts_at : instantOf(`${date}T${time}`, zone)
      const body = { customer_name, notes, starts_at, staff_id: staff_id || undefined }
      try {
        if (booking) await request('patch', '/agenda/bookings/{id}', { path, body })
        else await request('post', '/agenda/bookings', { body: { ...body, service_id } })
      } catch (error) {
        throw error instanceof Problem && error.status === 409 ? Problem.about('time', t('taken')) : error
      }
      onSaved(date)
    },
    { form, refresh: ['/agenda/bookings'], done: t('booked'), onSuccess: onClose },
  )
  const cancel = useAction(() => request('patch', '/agenda/bookings/{id}', { path, body: { cancelled: true } }), {
    refresh: ['/agenda/bookings'],
    done: t('cancelled'),
    onSuccess: onClose,
  })
  const askToCancel = async () => {
    const question = {
      title: t('cancelTitle'),
      body: t('notTold'),
      action: t('cancelBooking'),
      cancel: t('keep'),
      danger: true,
    }
    if (booking?.simulated || (await confirm(question))) cancel.mutate()
  }

  return (
    <Modal opened onClose={onClose} title={booking?.service_name ?? t('newBooking')}>
      <Form form={form} onSubmit={save.mutate}>
        <TextInput
          label={t('customer')}
          description={booking?.phone && `+${booking.phone}`}
          data-autofocus
          {...form.getInputProps('customer_name')}
        />
        {!booking && (
          <NativeSelect label={t('service')} data={choices(services)} {...form.getInputProps('service_id')} />
        )}
        {staff.length > 0 && (
          <NativeSelect
            label={t('member')}
            data={[...(booking ? [] : [{ value: '', label: t('anyone') }]), ...choices(staff)]}
            {...form.getInputProps('staff_id')}
          />
        )}
        <SimpleGrid cols={2}>
          <TextInput type="date" label={t('date')} {...form.getInputProps('date')} />
          <TextInput type="time" label={t('time')} {...form.getInputProps('time')} />
        </SimpleGrid>
        <Group gap={6} role="group" aria-label={t('freeTimes')}>
          {free?.map(({ starts_at }) => {
            const clock = wallOf(starts_at, zone).slice(11)
            return (
              <Button
                key={starts_at}
                size="compact-sm"
                variant={clock === time ? 'light' : 'default'}
                aria-pressed={clock === time}
                onClick={() => form.setFieldValue('time', clock)}
              >
                {clock}
              </Button>
            )
          })}
          {free?.length === 0 && <Text c="dimmed">{t('noFreeTimes')}</Text>}
        </Group>
        <Textarea label={t('notes')} autosize maxRows={6} {...form.getInputProps('notes')} />
        {booking?.contact_id && <Text c="dimmed">{t('notTold')}</Text>}
        <Group justify="flex-end" gap="xs">
          {booking && (
            <Button variant="subtle" color="red" mr="auto" loading={cancel.isPending} onClick={askToCancel}>
              {t('cancelBooking')}
            </Button>
          )}
          <Button type="submit" loading={save.isPending}>
            {booking ? common('save') : t('book')}
          </Button>
        </Group>
      </Form>
    </Modal>
  )
}
