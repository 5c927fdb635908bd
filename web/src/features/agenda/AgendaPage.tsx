import { ActionIcon, Alert, Button, Card, Group, NativeSelect, SegmentedControl, Text, Title } from '@mantine/core'
import { useMediaQuery } from '@mantine/hooks'
import { IconCalendarEvent, IconChevronLeft, IconChevronRight, IconPlus } from '@tabler/icons-react'
import { useState } from 'react'
import { request, useAction, useAll } from '@/api'
import { useLanguage } from '@/i18n'
import { useSession } from '@/shell/session'
import { ButtonLink, EmptyState, ErrorState, Loaded, Page, PageHeader, useNow } from '@/ui'
import { BookingDialog, type Draft } from './BookingDialog'
import { type Business, choices, hasHours, useBusiness } from './business'
import { DayList } from './DayList'
import { Grid } from './Grid'
import { TimeOffDialog, useUnblock } from './TimeOffDialog'
import { useText } from './text'
import { addDays, instantOf, wallOf, weekdayOf } from './time'

export function AgendaPage() {
  const business = useBusiness()
  return (
    <Page width="wide">
      <Loaded query={business}>{(data) => <Agenda business={data} />}</Loaded>
    </Page>
  )
}

function Agenda({ business }: { business: Business }) {
  const t = useText()
  const language = useLanguage()
  const admin = useSession().can('admin')
  const phone = useMediaQuery('(max-width: 48em)', false, { getInitialValueInEffect: false })
  const { zone, staff, services } = business
  const now = wallOf(useNow(), zone)
  const [date, setDate] = useState(now.slice(0, 10))
  const [view, setView] = useState(phone ? 'day' : 'week')
  const [member, setMember] = useState('')
  const [draft, setDraft] = useState<Draft>()
  const [blocking, setBlocking] = useState(false)

  const length = view === 'week' ? 7 : 1
  const first = view === 'week' ? addDays(date, -weekdayOf(date)) : date
  const dates = Array.from({ length }, (_, day) => addDays(first, day))
  const query = { from: instantOf(`${first}T00:00`, zone), to: instantOf(`${addDays(first, length)}T00:00`, zone) }
  const bookings = useAll('/agenda/bookings', { query, refetchInterval: 15_000 })
  const timeOff = useAll('/agenda/time-off', { query })
  const clear = useAction(() => request('delete', '/agenda/simulated-bookings'), {
    refresh: ['/agenda/bookings'],
    done: t('removed'),
  })
  const unblock = useUnblock(business)

  const setup = admin && (
    <ButtonLink to="/agenda/setup" variant={services.length ? 'default' : 'filled'}>
      {t('setup')}
    </ButtonLink>
  )
  if (!services.length && !bookings.data?.length) {
    return (
      <>
        <PageHeader title={t('title')} />
        <Card>
          <EmptyState
            icon={IconCalendarEvent}
            title={t('empty')}
            steps={[t('stepHours'), t('stepService'), t('stepOn')]}
            action={setup}
          >
            {t('emptyBody')}
          </EmptyState>
        </Card>
      </>
    )
  }

  const theirs = ({ staff_id }: { staff_id?: string }) => !member || !staff_id || staff_id === member
  const shown = {
    business,
    dates,
    now,
    bookings: bookings.data?.filter(theirs) ?? [],
    timeOff: timeOff.data?.filter(theirs) ?? [],
    onOpen: setDraft,
    onUnblock: unblock,
  }
  const period = new Intl.DateTimeFormat(language, { dateStyle: length > 1 ? 'medium' : 'full', timeZone: 'UTC' })
  const actions = (
    <>
      {setup}
      <Button variant="default" onClick={() => setBlocking(true)}>
        {t('block')}
      </Button>
      <Button leftSection={<IconPlus size={16} />} onClick={() => setDraft({ date, staff_id: member })}>
        {t('newBooking')}
      </Button>
    </>
  )
  return (
    <>
      <PageHeader title={t('title')} actions={actions} />
      {!hasHours(business) && <Alert color="yellow">{t('noHours')}</Alert>}
      {shown.bookings.some(({ simulated }) => simulated) && (
        <Alert color="blue">
          <Group justify="space-between" gap="xs">
            {t('hasSimulated')}
            <Button variant="default" size="compact-sm" loading={clear.isPending} onClick={() => clear.mutate()}>
              {t('clearSimulated')}
            </Button>
          </Group>
        </Alert>
      )}
      <Group gap="xs">
        <Button variant="default" onClick={() => setDate(now.slice(0, 10))}>
          {t('today')}
        </Button>
        <ActionIcon aria-label={t('earlier')} onClick={() => setDate(addDays(date, -length))}>
          <IconChevronLeft size={18} />
        </ActionIcon>
        <ActionIcon aria-label={t('later')} onClick={() => setDate(addDays(date, length))}>
          <IconChevronRight size={18} />
        </ActionIcon>
        <Title order={2} mr="auto" aria-live="polite">
          {period.formatRange(new Date(first), new Date(addDays(first, length - 1)))}
        </Title>
        {staff.length > 1 && (
          <NativeSelect
            aria-label={t('member')}
            data={[{ value: '', label: t('everyone') }, ...choices(staff)]}
            value={member}
            onChange={(event) => setMember(event.target.value)}
          />
        )}
        <SegmentedControl
          aria-label={t('view')}
          data={(['day', 'week'] as const).map((value) => ({ value, label: t(value) }))}
          value={view}
          onChange={setView}
        />
      </Group>
      {bookings.error ? (
        <ErrorState error={bookings.error} onRetry={bookings.refetch} />
      ) : phone ? (
        <Loaded query={bookings}>{() => <DayList {...shown} />}</Loaded>
      ) : (
        <Grid {...shown} member={staff.find(({ id }) => id === member)} />
      )}
      <Text c="dimmed" size="xs">
        {t('zone', { zone })}
      </Text>
      {draft && (
        <BookingDialog business={business} draft={draft} onSaved={setDate} onClose={() => setDraft(undefined)} />
      )}
      {blocking && <TimeOffDialog business={business} date={date} onClose={() => setBlocking(false)} />}
    </>
  )
}
