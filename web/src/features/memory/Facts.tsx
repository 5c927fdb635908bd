import { Group, Stack, Text, Textarea, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { IconPencil, IconPlus, IconTrash } from '@tabler/icons-react'
import { useState } from 'react'
import { request, type Schemas, useAction, useGet } from '@/api'
import { confirm, Form, Loaded, useCommonText } from '@/ui'
import { IconButton, Part, SaveOrCancel, Written } from './parts'
import { useText } from './text'

type Fact = Schemas['MemoryFact']

const factsPath = '/contacts/{id}/facts'

export function Facts({ contactId }: { contactId: string }) {
  const t = useText()
  const facts = useGet(factsPath, { path: { id: contactId } })
  const [adding, setAdding] = useState(false)
  const add = !adding && <IconButton icon={IconPlus} label={t('addFact')} onClick={() => setAdding(true)} />
  return (
    <Part title={t('facts')} action={add}>
      <Loaded query={facts}>
        {({ items }) => (
          <Stack gap="sm">
            {adding && <FactForm contactId={contactId} onClose={() => setAdding(false)} />}
            {!adding && !items.length && <Text c="dimmed">{t('noFacts')}</Text>}
            {items.map((fact) => (
              <FactRow key={fact.id} contactId={contactId} fact={fact} />
            ))}
          </Stack>
        )}
      </Loaded>
    </Part>
  )
}

function FactRow({ contactId, fact }: { contactId: string; fact: Fact }) {
  const t = useText()
  const [editing, setEditing] = useState(false)
  const { id, topic } = fact
  const forget = useAction(() => request('delete', '/facts/{id}', { path: { id } }), { refresh: [factsPath] })
  const ask = async () => {
    const question = { title: t('forgetTitle', { topic }), body: fact.text, action: t('forget'), danger: true }
    if (await confirm(question)) forget.mutate()
  }
  if (editing) return <FactForm contactId={contactId} fact={fact} onClose={() => setEditing(false)} />
  return (
    <Group gap={0} align="flex-start" wrap="nowrap">
      <div style={{ flex: 1, minWidth: 0 }}>
        <Text size="xs" fw={600} c="dimmed" style={{ overflowWrap: 'anywhere' }}>
          {topic}
        </Text>
        <Written {...fact} />
      </div>
      <IconButton icon={IconPencil} label={t('correct', { topic })} onClick={() => setEditing(true)} />
      <IconButton icon={IconTrash} label={t('forgetFact', { topic })} onClick={ask} />
    </Group>
  )
}

function FactForm({ contactId, fact, onClose }: { contactId: string; fact?: Fact; onClose(): void }) {
  const t = useText()
  const required = isNotEmpty(useCommonText()('required'))
  const form = useForm({
    initialValues: { topic: fact?.topic ?? '', text: fact?.text ?? '' },
    validate: { topic: required, text: required },
  })
  const save = useAction((body: typeof form.values) => request('post', factsPath, { path: { id: contactId }, body }), {
    form,
    refresh: [factsPath],
    onSuccess: onClose,
  })
  return (
    <Form form={form} onSubmit={save.mutate}>
      {!fact && (
        <TextInput
          label={t('topic')}
          placeholder={t('topicExample')}
          maxLength={60}
          autoFocus
          {...form.getInputProps('topic')}
        />
      )}
      <Textarea
        label={fact?.topic ?? t('fact')}
        maxLength={300}
        autosize
        minRows={2}
        autoFocus={!!fact}
        {...form.getInputProps('text')}
      />
      <SaveOrCancel saving={save.isPending} onCancel={onClose} />
    </Form>
  )
}
