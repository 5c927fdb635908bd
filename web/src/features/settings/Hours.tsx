import { ActionIcon, Button, Checkbox, Group, Pill, Stack, Switch, Text, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconPlus, IconX } from '@tabler/icons-react'
import { useState } from 'react'
import { request, type Schemas, useAction, useGet } from '@/api'
import { defineText, useLanguage } from '@/i18n'
import { Form, Loaded, Page, PageHeader, Section, useCommonText, useUnsavedGuard } from '@/ui'
import { SaveButton } from './parts'
import classes from './settings.module.css'
import { useText as useNames } from './text'

const useText = defineText({
  lead: [
    'Os agentes respondem a qualquer hora. Fora do expediente, avisam quando a equipe volta e seguram os lembretes.',
    'Agents answer at any hour. While you are closed they say when the team is back, and hold follow-ups.',
  ],
  week: ['Expediente', 'Business hours'],
  zone: ['No fuso {{zone}}.', 'In the zone {{zone}}.'],
  always: ['Aberto 24 horas, todos os dias', 'Open 24 hours, every day'],
  mon: ['Segunda', 'Monday'],
  tue: ['Terça', 'Tuesday'],
  wed: ['Quarta', 'Wednesday'],
  thu: ['Quinta', 'Thursday'],
  fri: ['Sexta', 'Friday'],
  sat: ['Sábado', 'Saturday'],
  sun: ['Domingo', 'Sunday'],
  closed: ['Fechado', 'Closed'],
  opens: ['Abre', 'Opens'],
  closes: ['Fecha', 'Closes'],
  nextDay: ['do dia seguinte', 'the next day'],
  addRange: ['Adicionar um intervalo', 'Add a range'],
  removeRange: ['Remover o intervalo', 'Remove the range'],
  noDay: ['Abra em pelo menos um dia.', 'Open on at least one day.'],
  noTime: ['Preencha todos os horários.', 'Fill in every time.'],
  holidays: ['Feriados', 'Holidays'],
  holidaysLead: ['Dias em que a empresa não abre.', 'Days on which the business does not open.'],
  date: ['Data', 'Date'],
  yearly: ['Todo ano', 'Every year'],
  everyYear: ['{{date}}, todo ano', '{{date}}, every year'],
  removeHoliday: ['Remover {{date}}', 'Remove {{date}}'],
})

const days = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const
type Span = { from: string; to: string }
const usual: Span = { from: '09:00', to: '18:00' }

/** Each day's spans, from Monday. With no hours yet it proposes an ordinary week. */
export const toWeek = (weekly: Schemas['HourRange'][]) =>
  days.map((day, index): Span[] => {
    if (!weekly.length) return index < 5 ? [usual] : []
    // A time input has no 24:00, and 00:00 as an end means the same.
    return weekly
      .filter((range) => range.days.includes(day))
      .map(({ from, to }) => ({ from, to: to.replace('24:', '00:') }))
  })

export function toWeekly(week: Span[][]) {
  const ranges: Record<string, Schemas['HourRange']> = {}
  for (const [index, day] of days.entries()) {
    for (const span of week[index] ?? []) {
      const key = span.from + span.to
      ranges[key] = { ...span, days: [...new Set([...(ranges[key]?.days ?? []), day])] }
    }
  }
  return Object.values(ranges)
}

export function Hours() {
  const t = useText()
  const names = useNames()
  return (
    <Page width="narrow">
      <PageHeader title={names('hours')} description={t('lead')} />
      <Loaded query={useGet('/tenant')}>{(tenant) => <HoursForm tenant={tenant} />}</Loaded>
    </Page>
  )
}

function HoursForm({ tenant }: { tenant: Schemas['Tenant'] }) {
  const t = useText()
  const common = useCommonText()
  const { weekly = [], holidays = [] } = tenant.hours
  const form = useForm({
    initialValues: { always: !weekly.length, week: toWeek(weekly), holidays },
    validate: {
      week(week, { always }) {
        if (always) return null
        if (!week.flat().length) return t('noDay')
        return week.flat().some(({ from, to }) => !from || !to) ? t('noTime') : null
      },
    },
  })
  const save = useAction(
    ({ always, week, holidays }: typeof form.values) =>
      request('patch', '/tenant', { body: { hours: { weekly: always ? [] : toWeekly(week), holidays } } }),
    { refresh: ['/tenant'], done: common('saved'), onSuccess: (_, saved) => form.resetDirty(saved) },
  )
  useUnsavedGuard(form.isDirty)
  const { always, week } = form.values
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('week')} description={t('zone', { zone: tenant.time_zone.replaceAll('_', ' ') })}>
        <Switch label={t('always')} mb={always ? 0 : 'xs'} {...form.getInputProps('always', { type: 'checkbox' })} />
        {!always && <Week week={week} onChange={(days) => form.setFieldValue('week', days)} />}
      </Section>
      <Section title={t('holidays')} description={t('holidaysLead')}>
        <Holidays dates={form.values.holidays} onChange={(dates) => form.setFieldValue('holidays', dates)} />
      </Section>
      <Group justify="flex-end">
        <Text role="alert" c="var(--mantine-color-error)">
          {form.errors.week}
        </Text>
        <SaveButton action={save} />
      </Group>
    </Form>
  )
}

/** Edits what `toWeek` gives. */
export function Week({ week, onChange }: { week: Span[][]; onChange(week: Span[][]): void }) {
  const t = useText()
  return days.map((day, index) => (
    <Day key={day} name={t(day)} spans={week[index] ?? []} onChange={(spans) => onChange(week.with(index, spans))} />
  ))
}

function Day({ name, spans, onChange }: { name: string; spans: Span[]; onChange(spans: Span[]): void }) {
  const t = useText()
  return (
    <fieldset className={classes.day} aria-label={name}>
      <Switch
        w={130}
        my={8}
        label={name}
        checked={spans.length > 0}
        onChange={() => onChange(spans.length ? [] : [usual])}
      />
      <Stack gap={6} mb={8}>
        {!spans.length && (
          <Text c="dimmed" mt={8} mb={7}>
            {t('closed')}
          </Text>
        )}
        {spans.map((span, index) => (
          <Group key={index} gap={6}>
            {(['from', 'to'] as const).map((end) => (
              <TextInput
                key={end}
                type="time"
                aria-label={t(end === 'from' ? 'opens' : 'closes')}
                value={span[end]}
                error={!span[end]}
                onChange={(event) => onChange(spans.with(index, { ...span, [end]: event.target.value }))}
              />
            ))}
            {index === 0 ? (
              <ActionIcon
                aria-label={t('addRange')}
                onClick={() => onChange([...spans, { from: '19:00', to: '22:00' }])}
              >
                <IconPlus size={16} />
              </ActionIcon>
            ) : (
              <ActionIcon aria-label={t('removeRange')} onClick={() => onChange(spans.toSpliced(index, 1))}>
                <IconX size={16} />
              </ActionIcon>
            )}
            {span.to && span.to <= span.from && <Text c="dimmed">{t('nextDay')}</Text>}
          </Group>
        ))}
      </Stack>
    </fieldset>
  )
}

function Holidays({ dates, onChange }: { dates: string[]; onChange(dates: string[]): void }) {
  const t = useText()
  const common = useCommonText()
  const language = useLanguage()
  const [date, setDate] = useState('')
  const [yearly, setYearly] = useState(true)
  const add = () => {
    onChange([...new Set([...dates, yearly ? date.slice(-5) : date])].sort())
    setDate('')
  }
  const wording = (holiday: string) => {
    const once = holiday.length > 5
    const options = { timeZone: 'UTC', day: 'numeric', month: 'long', year: once ? 'numeric' : undefined } as const
    const day = new Date(once ? holiday : `2024-${holiday}`).toLocaleDateString(language, options) // a leap year
    return once ? day : t('everyYear', { date: day })
  }
  return (
    <>
      <Group gap="sm">
        <TextInput
          type="date"
          max="9999-12-31"
          aria-label={t('date')}
          value={date}
          onChange={(event) => setDate(event.target.value)}
        />
        <Checkbox label={t('yearly')} checked={yearly} onChange={() => setYearly(!yearly)} />
        <Button variant="default" disabled={!date} onClick={add}>
          {common('add')}
        </Button>
      </Group>
      {dates.length > 0 && (
        <Pill.Group>
          {dates.map((holiday, index) => (
            <Pill
              key={holiday}
              size="md"
              withRemoveButton
              removeButtonProps={{
                'aria-label': t('removeHoliday', { date: wording(holiday) }),
                'aria-hidden': false,
                tabIndex: 0,
              }}
              onRemove={() => onChange(dates.toSpliced(index, 1))}
            >
              {wording(holiday)}
            </Pill>
          ))}
        </Pill.Group>
      )}
    </>
  )
}
