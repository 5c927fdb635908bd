import { Text, Textarea, TextInput } from '@mantine/core'
import { isNotEmpty, matches, useForm } from '@mantine/form'
import { IconBolt } from '@tabler/icons-react'
import { useState } from 'react'
import { Problem, request, type Schemas, useAction, usePages } from '@/api'
import { defineText } from '@/i18n'
import {
  type Column,
  confirm,
  EmptyState,
  FormDialog,
  menuColumn,
  Page,
  PagedTable,
  PageHeader,
  useCommonText,
} from '@/ui'
import { NewButton } from './parts'
import { useText as useNames } from './text'

const useText = defineText({
  lead: [
    'Textos que a equipe toda insere digitando / na conversa.',
    'Texts that the whole team inserts by typing / in a conversation.',
  ],
  create: ['Nova resposta', 'New reply'],
  edit: ['Editar resposta', 'Edit reply'],
  shortcut: ['Atalho', 'Shortcut'],
  oneWord: ['Use uma só palavra, como “horario”', 'Use one word, such as “hours”'],
  taken: ['Outra resposta já usa este atalho', 'Another reply has this shortcut'],
  text: ['Texto', 'Text'],
  empty: ['Escreva uma vez, use sempre', 'Write it once, use it always'],
  emptyBody: [
    'Endereço, horário, política de troca: o que vocês mais repetem fica a um atalho de distância.',
    'Address, hours, returns: what you repeat most is one shortcut away.',
  ],
  deleteTitle: ['Excluir /{{shortcut}}?', 'Delete /{{shortcut}}?'],
  deleteBody: ['Ela some para toda a equipe.', 'It goes for the whole team.'],
})

type QuickReply = Schemas['QuickReply']

export function QuickReplies() {
  const t = useText()
  const names = useNames()
  const common = useCommonText()
  const replies = usePages('/quick-replies')
  const [editing, setEditing] = useState<Partial<QuickReply>>()
  const remove = useAction((id: string) => request('delete', '/quick-replies/{id}', { path: { id } }), {
    refresh: ['/quick-replies'],
  })
  const askToRemove = async ({ id, shortcut }: QuickReply) => {
    if (
      await confirm({
        title: t('deleteTitle', { shortcut }),
        body: t('deleteBody'),
        action: common('delete'),
        danger: true,
      })
    )
      remove.mutate(id)
  }
  const columns: Column<QuickReply>[] = [
    { title: t('shortcut'), cell: ({ shortcut }) => <Text fw={600}>/{shortcut}</Text> },
    {
      title: t('text'),
      cell: ({ text }) => (
        <Text lineClamp={2} style={{ overflowWrap: 'anywhere' }}>
          {text}
        </Text>
      ),
    },
    menuColumn(
      (reply) => reply.shortcut,
      (reply) => [
        { label: common('edit'), run: () => setEditing(reply) },
        { label: common('delete'), danger: true, run: () => askToRemove(reply) },
      ],
    ),
  ]
  return (
    <Page width="narrow">
      <PageHeader
        title={names('replies')}
        description={t('lead')}
        actions={<NewButton onClick={() => setEditing({})}>{t('create')}</NewButton>}
      />
      <PagedTable
        label={names('replies')}
        query={replies}
        columns={columns}
        rowKey={(reply) => reply.id}
        onRowClick={(reply) => setEditing(reply)}
        empty={
          <EmptyState icon={IconBolt} title={t('empty')}>
            {t('emptyBody')}
          </EmptyState>
        }
      />
      {editing && <ReplyDialog reply={editing} onClose={() => setEditing(undefined)} />}
    </Page>
  )
}

function ReplyDialog({
  reply: { id, shortcut = '', text = '' },
  onClose,
}: {
  reply: Partial<QuickReply>
  onClose(): void
}) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: { shortcut, text },
    validate: { shortcut: matches(/^\S+$/, t('oneWord')), text: isNotEmpty(common('required')) },
  })
  const save = useAction(
    (body: typeof form.values) =>
      (id
        ? request('patch', '/quick-replies/{id}', { path: { id }, body })
        : request('post', '/quick-replies', { body })
      ).catch((error: Problem) => {
        throw error.status === 409 && error.message.includes('shortcut') ? Problem.about('shortcut', t('taken')) : error
      }),
    { form, refresh: ['/quick-replies'], onSuccess: onClose },
  )
  return (
    <FormDialog title={t(id ? 'edit' : 'create')} form={form} action={save} submit={common('save')} onClose={onClose}>
      <TextInput label={t('shortcut')} leftSection="/" maxLength={32} {...form.getInputProps('shortcut')} />
      <Textarea label={t('text')} autosize minRows={4} maxRows={12} maxLength={4096} {...form.getInputProps('text')} />
    </FormDialog>
  )
}
