import { Select, SimpleGrid, Text } from '@mantine/core'
import { useForm } from '@mantine/form'
import { request, type Schemas, useAction } from '@/api'
import { SaveButton } from '@/features/settings/parts'
import { confirm, Form, Section, useCommonText, useUnsavedGuard } from '@/ui'
import { useText } from './text'

type Periods = Schemas['PrivacyRetention']

const fields = ['message_days', 'trace_days'] as const
const usual = { message_days: [30, 90, 180, 365, 730, 1825], trace_days: [7, 30, 90, 180, 365] }
const never = { message_days: 'forever', trace_days: 'asMessages' } as const

export function Retention({ saved }: { saved: Periods }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({ initialValues: saved })
  const save = useAction((body: Periods) => request('put', '/retention', { body }), {
    form,
    refresh: ['/retention'],
    done: common('saved'),
    onSuccess: (_, values) => form.resetDirty(values),
  })
  useUnsavedGuard(form.isDirty)
  const period = (days: number) => (days % 365 ? t('days', { count: days }) : t('years', { count: days / 365 }))
  const submit = async (values: Periods) => {
    const losses = fields
      .filter((field) => values[field] > 0 && values[field] < (saved[field] || Infinity))
      .map((field) => <Text key={field}>{t(`${field}Lost`, { period: period(values[field]) })}</Text>)
    const question = { title: t('shortenTitle'), body: losses, action: t('shorten'), danger: true }
    if (!losses.length || (await confirm(question))) save.mutate(values)
  }
  return (
    <Form form={form} onSubmit={submit}>
      <Section title={t('retention')} description={t('retentionLead')} footer={<SaveButton action={save} />}>
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          {fields.map((field) => (
            <Select
              key={field}
              label={t(field)}
              description={t(`${field}Hint`)}
              data={[...new Set([0, saved[field], ...usual[field]])]
                .sort((a, b) => a - b)
                .map((days) => ({ value: `${days}`, label: days ? period(days) : t(never[field]) }))}
              value={`${form.values[field]}`}
              onChange={(days) => days && form.setFieldValue(field, Number(days))}
            />
          ))}
        </SimpleGrid>
      </Section>
    </Form>
  )
}
