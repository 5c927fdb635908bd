import { Text, Textarea } from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconPencil } from '@tabler/icons-react'
import { useState } from 'react'
import { request, useAction, useGet } from '@/api'
import { Form, Loaded } from '@/ui'
import { IconButton, Part, SaveOrCancel, Written } from './parts'
import { useText } from './text'

const notebookPath = '/conversations/{id}/notebook'

export function Notebook({ conversationId: id }: { conversationId: string }) {
  const t = useText()
  const notebook = useGet(notebookPath, { path: { id } })
  const [editing, setEditing] = useState(false)
  const edit = !editing && <IconButton icon={IconPencil} label={t('editNotebook')} onClick={() => setEditing(true)} />
  return (
    <Part title={t('notebook')} action={edit}>
      <Loaded query={notebook}>
        {(saved) => {
          if (editing) return <NotebookForm id={id} text={saved.text} onClose={() => setEditing(false)} />
          return saved.text ? <Written {...saved} /> : <Text c="dimmed">{t('noNotes')}</Text>
        }}
      </Loaded>
    </Part>
  )
}

function NotebookForm({ id, text, onClose }: { id: string; text: string; onClose(): void }) {
  const t = useText()
  const form = useForm({ initialValues: { text } })
  const save = useAction((body: typeof form.values) => request('put', notebookPath, { path: { id }, body }), {
    form,
    refresh: [notebookPath],
    onSuccess: onClose,
  })
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Textarea
        aria-label={t('notebook')}
        description={t('notebookHint')}
        maxLength={3000}
        autosize
        minRows={4}
        maxRows={14}
        autoFocus
        {...form.getInputProps('text')}
      />
      <SaveOrCancel saving={save.isPending} onCancel={onClose} />
    </Form>
  )
}
