import { ActionIcon, Button, Group, Input, Select, Stack, Switch, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconPlus, IconX } from '@tabler/icons-react'
import { request, type Schemas, useAction, useGet } from '@/api'
import { CopyField, Form, Loaded, Section, toPairs, toRecord, useCommonText, useUnsavedGuard } from '@/ui'
import { useText } from './text'

/** The only names that Meta takes for a conversation's events. */
const metaEvents = [
  'Purchase',
  'LeadSubmitted',
  'QualifiedLead',
  'ViewContent',
  'AddToCart',
  'InitiateCheckout',
  'CartAbandoned',
  'OrderCreated',
  'OrderShipped',
  'OrderDelivered',
  'OrderCanceled',
  'OrderReturned',
  'RatingProvided',
  'ReviewProvided',
]

export function Conversions({ channel: { id } }: { channel: Schemas['Channel'] }) {
  const query = useGet('/channels/{id}/conversion-settings', { path: { id } })
  return <Loaded query={query}>{(settings) => <Settings id={id} settings={settings} />}</Loaded>
}

function Settings({ id, settings }: { id: string; settings: Schemas['ConversionSettings'] }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({ initialValues: { enabled: settings.enabled, events: toPairs(settings.events) } })
  const save = useAction(
    ({ enabled, events }: typeof form.values) =>
      request('put', '/channels/{id}/conversion-settings', {
        path: { id },
        body: { enabled, events: toRecord(events) },
      }),
    {
      refresh: ['/channels/{id}/conversion-settings'],
      done: common('saved'),
      onSuccess: (_, saved) => form.resetDirty(saved),
    },
  )
  useUnsavedGuard(form.isDirty)
  const submit = (
    <Button type="submit" loading={save.isPending}>
      {common('save')}
    </Button>
  )
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('capi')} description={t('capiLead')} footer={submit}>
        <Switch
          label={t('report')}
          description={t('reportHint')}
          {...form.getInputProps('enabled', { type: 'checkbox' })}
        />
        {settings.dataset_id && <CopyField label={t('dataset')} value={settings.dataset_id} />}
        <Input.Wrapper label={t('events')} labelElement="div" description={t('eventsHint')}>
          <Stack gap="xs" align="flex-start" mb={4}>
            {form.values.events.map((_, index) => (
              <Group key={index} gap="xs" wrap="nowrap" w="100%">
                <TextInput
                  flex={1}
                  aria-label={t('ourEvent', { row: index + 1 })}
                  placeholder="orcamento"
                  {...form.getInputProps(`events.${index}.key`)}
                />
                <Select
                  flex={1}
                  aria-label={t('metaEvent', { row: index + 1 })}
                  data={[...metaEvents, { value: '', label: t('withhold') }]}
                  {...form.getInputProps(`events.${index}.value`)}
                />
                <ActionIcon
                  aria-label={common('removeRow', { row: index + 1 })}
                  onClick={() => form.removeListItem('events', index)}
                >
                  <IconX size={16} />
                </ActionIcon>
              </Group>
            ))}
            <Button
              variant="default"
              size="xs"
              leftSection={<IconPlus size={14} />}
              onClick={() => form.insertListItem('events', { key: '', value: 'Purchase' })}
            >
              {t('addEvent')}
            </Button>
          </Stack>
        </Input.Wrapper>
      </Section>
    </Form>
  )
}
