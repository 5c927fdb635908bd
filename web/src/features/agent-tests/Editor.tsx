import { Button, Group, Stack, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { IconPlus } from '@tabler/icons-react'
import { request, type Schemas, useAction, useGet } from '@/api'
import { useAgentForm } from '@/features/agents/form'
import { confirm, Dialog, ErrorState, Fold, FormDialog, KeyValueEditor, useCommonText } from '@/ui'
import { TurnFields } from './TurnFields'
import { useText } from './text'
import { blankTurn, isCall, isText, specOf, turnValues, type Values, valuesOf } from './values'

type Props = { id: string; onClose(): void }

/** Edits a test, or writes one if `id` is "new". */
export function Editor({ id, onClose }: Props) {
  const t = useText()
  const query = useGet('/tests/{id}', { path: { id }, enabled: id !== 'new', gcTime: 0 })
  const spec = id === 'new' ? { name: '', turns: [blankTurn] } : query.data
  if (spec) return <Fields id={id} spec={spec} onClose={onClose} />
  return (
    query.error && (
      <Dialog title={t('edit')} onClose={onClose}>
        <ErrorState error={query.error} onRetry={query.refetch} />
      </Dialog>
    )
  )
}

function mistakesIn({ name, turns }: Values) {
  const required: Record<string, string> = { name }
  for (const [n, { messages, expect, results }] of turns.entries()) {
    for (const [i, { text }] of messages.entries()) required[`turns.${n}.messages.${i}.text`] = text
    for (const [i, { kind, tool, text }] of expect.entries()) {
      if (isCall(kind)) required[`turns.${n}.expect.${i}.tool`] = tool
      if (isText(kind)) required[`turns.${n}.expect.${i}.text`] = text
    }
    for (const [i, { tool }] of results.entries()) required[`turns.${n}.results.${i}.tool`] = tool
  }
  const check = isNotEmpty(useCommonText.t('required'))
  return Object.fromEntries(Object.entries(required).map(([path, text]) => [path, check(text)]))
}

function Fields({ id, spec, onClose }: Props & { spec: Schemas['TestSpec'] }) {
  const t = useText()
  const common = useCommonText()
  const { agent } = useAgentForm()
  const form = useForm({ initialValues: valuesOf(spec), validate: mistakesIn })
  const save = useAction(
    (values: Values) =>
      id === 'new'
        ? request('post', '/agents/{id}/tests', { path: { id: agent.id }, body: specOf(values) })
        : request('patch', '/tests/{id}', { path: { id }, body: specOf(values) }),
    { form, refresh: ['/agents/{id}/tests'], done: t('saved'), onSuccess: onClose },
  )
  const question = { title: common('unsaved'), body: common('unsavedBody'), action: common('discard'), danger: true }
  const leave = async () =>
    (!form.isDirty() || (await confirm({ ...question, cancel: common('keepEditing') }))) && onClose()
  return (
    <FormDialog
      title={t(id === 'new' ? 'write' : 'edit')}
      size="xl"
      form={form}
      action={save}
      submit={t('save')}
      onClose={leave}
    >
      <TextInput
        label={common('name')}
        placeholder={t('nameExample')}
        maxLength={200}
        {...form.getInputProps('name')}
      />
      <Fold label={t('contact')} open={!!form.errors['contact.phone']}>
        <Stack gap="sm">
          <Group grow align="flex-start">
            <TextInput label={t('contactName')} maxLength={200} {...form.getInputProps('contact.name')} />
            <TextInput label={t('phone')} type="tel" {...form.getInputProps('contact.phone')} />
          </Group>
          <KeyValueEditor label={t('fields')} {...form.getInputProps('contact.fields')} />
        </Stack>
      </Fold>
      {form.values.turns.map((turn, index) => (
        <TurnFields key={index} form={form} turn={turn} index={index} />
      ))}
      <Button
        variant="default"
        size="xs"
        mr="auto"
        leftSection={<IconPlus size={14} />}
        onClick={() => form.insertListItem('turns', turnValues(blankTurn))}
      >
        {t('addTurn')}
      </Button>
    </FormDialog>
  )
}
