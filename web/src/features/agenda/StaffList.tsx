import { Checkbox, Group, Switch, Text, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { request, useAction } from '@/api'
import { useLanguage } from '@/i18n'
import { FormDialog, useCommonText } from '@/ui'
import { toWeek, toWeekly, Week } from '../settings/Hours'
import type { Business, Staff } from './business'
import { Roster } from './Roster'
import { useText } from './text'
import { describeHours } from './time'

export function StaffList({ business }: { business: Business }) {
  const t = useText()
  const language = useLanguage()
  const about = ({ all_services, service_ids, hours }: Staff) => {
    const names = business.services.filter(({ id }) => service_ids.includes(id)).map(({ name }) => name)
    return [
      all_services ? t('allServices') : names.join(', ') || t('noServices'),
      ...describeHours(hours, language),
    ].join(' · ')
  }
  return (
    <Roster
      title={t('staff')}
      description={t('staffLead')}
      add={t('newMember')}
      warning={t('deleteMember')}
      items={business.staff}
      about={about}
      remove={(id) => request('delete', '/agenda/staff/{id}', { path: { id } })}
      dialog={(member, close) => <StaffDialog business={business} member={member} onClose={close} />}
    />
  )
}

function StaffDialog({ business, member, onClose }: { business: Business; member?: Staff; onClose(): void }) {
  const t = useText()
  const common = useCommonText()
  const weekly = member?.hours.weekly
  const form = useForm({
    initialValues: {
      name: member?.name ?? '',
      all_services: member?.all_services ?? true,
      service_ids: member?.service_ids ?? [],
      own: !!weekly,
      week: toWeek(weekly ?? business.hours.weekly ?? []),
    },
    validate: {
      name: isNotEmpty(common('required')),
      week: (week, { own }) =>
        own && (!week.flat().length || week.flat().some(({ from, to }) => !from || !to)) ? t('badWeek') : null,
    },
  })
  const save = useAction(
    ({ own, week, ...rest }: typeof form.values) => {
      const body = { ...rest, hours: { ...member?.hours, weekly: own ? toWeekly(week) : [] } }
      return member
        ? request('patch', '/agenda/staff/{id}', { path: { id: member.id }, body })
        : request('post', '/agenda/staff', { body })
    },
    { form, refresh: ['/agenda/staff', '/agenda/bookings'], done: common('saved'), onSuccess: onClose },
  )
  const { all_services, own, week } = form.values
  return (
    <FormDialog
      title={member?.name ?? t('newMember')}
      size="lg"
      form={form}
      action={save}
      submit={common('save')}
      onClose={onClose}
    >
      <TextInput label={common('name')} data-autofocus {...form.getInputProps('name')} />
      <Switch label={t('allServices')} {...form.getInputProps('all_services', { type: 'checkbox' })} />
      {!all_services && (
        <Checkbox.Group label={t('services')} {...form.getInputProps('service_ids')}>
          <Group mt={6}>
            {business.services.map(({ id, name }) => (
              <Checkbox key={id} value={id} label={name} />
            ))}
          </Group>
        </Checkbox.Group>
      )}
      <Switch
        label={t('ownHours')}
        description={t('ownHoursLead')}
        {...form.getInputProps('own', { type: 'checkbox' })}
      />
      {own && <Week week={week} onChange={(days) => form.setFieldValue('week', days)} />}
      {form.errors.week && (
        <Text role="alert" c="var(--mantine-color-error)">
          {form.errors.week}
        </Text>
      )}
    </FormDialog>
  )
}
