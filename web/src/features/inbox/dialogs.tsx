import { Button, Group, Modal, Select, Stack, Text, Textarea, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { useState } from 'react'
import { useAll } from '@/api'
import { useFormat } from '@/i18n/format'
import { Form, useCommonText } from '@/ui'
import { useText } from './text'
import type { Conversation } from './types'
import { useDesk } from './useConversation'

type Props = { conversation: Conversation; onClose(): void }

/** The team, as a select's options. */
export const useTeam = () => (useAll('/members').data ?? []).map(({ id, name }) => ({ value: id, label: name }))

export function TransferDialog({ conversation, onClose }: Props) {
  const t = useText()
  const common = useCommonText()
  const desk = useDesk(conversation.id)
  const others = useTeam().filter(({ value }) => value !== conversation.assignee?.id)
  const form = useForm({
    initialValues: { user_id: '', note: '' },
    validate: { user_id: isNotEmpty(common('required')) },
  })
  return (
    <Modal opened onClose={onClose} title={t('transfer')}>
      <Form form={form} onSubmit={(body) => desk.assign(body, onClose)}>
        <Select label={t('transferTo')} data={others} searchable data-autofocus {...form.getInputProps('user_id')} />
        <Textarea
          label={t('transferNote')}
          description={t('transferNoteHint')}
          rows={3}
          maxLength={10_000}
          {...form.getInputProps('note')}
        />
        <Button type="submit" ml="auto" loading={desk.busy}>
          {t('transfer')}
        </Button>
      </Form>
    </Modal>
  )
}

function morningIn(days: number) {
  const day = new Date()
  day.setDate(day.getDate() + days)
  return new Date(day.setHours(9, 0, 0, 0))
}

export function SnoozeDialog({ conversation, onClose }: Props) {
  const t = useText()
  const format = useFormat()
  const desk = useDesk(conversation.id)
  const [chosen, setChosen] = useState('')
  const presets = [
    [t('inAnHour'), new Date(Date.now() + 3_600_000)],
    [t('inThreeHours'), new Date(Date.now() + 3 * 3_600_000)],
    [t('tomorrow'), morningIn(1)],
    [t('monday'), morningIn((8 - new Date().getDay()) % 7 || 7)],
  ] as const
  return (
    <Modal opened onClose={onClose} title={t('snooze')}>
      <Stack gap="xs">
        <Text c="dimmed">{t('snoozeHint')}</Text>
        {presets.map(([label, until], index) => (
          <Button
            key={label}
            variant="default"
            justify="space-between"
            data-autofocus={index === 0 || undefined}
            rightSection={
              <Text span size="xs" c="dimmed">
                {format.dateTime(until)}
              </Text>
            }
            onClick={() => desk.snooze(until, onClose)}
          >
            {label}
          </Button>
        ))}
        <Group gap="xs" align="flex-end" mt="xs">
          <TextInput
            type="datetime-local"
            label={t('otherTime')}
            flex={1}
            value={chosen}
            onChange={(event) => setChosen(event.target.value)}
          />
          <Button disabled={!(Date.parse(chosen) > Date.now())} onClick={() => desk.snooze(new Date(chosen), onClose)}>
            {t('snooze')}
          </Button>
        </Group>
      </Stack>
    </Modal>
  )
}
