import { Button, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useState } from 'react'
import { request, type Schemas, useAction, usePages } from '@/api'
import { checks } from '@/features/auth/shared'
import { IssuedLink } from '@/features/settings/IssuedLink'
import { type Column, confirm, Dialog, FormDialog, menuColumn, Named, PagedTable, Section, useCommonText } from '@/ui'
import { useText } from './text'

type User = Schemas['AccountUser']

const links = { addOperator: '/operators', reset: '/links/reset' } as const
type LinkKind = keyof typeof links

export function Operators() {
  const t = useText()
  const common = useCommonText()
  const operators = usePages('/operators')
  const [issuing, setIssuing] = useState<LinkKind>()
  const depose = useAction((id: string) => request('delete', '/operators/{id}', { path: { id } }), {
    refresh: ['/operators'],
  })
  const askToDepose = async ({ id, name }: User) => {
    if (await confirm({ title: t('deposeTitle', { name }), body: t('deposeBody'), action: t('depose'), danger: true }))
      depose.mutate(id)
  }
  const columns: Column<User>[] = [
    { title: common('name'), cell: ({ name, email }) => <Named name={name}>{email}</Named> },
    menuColumn(
      (user) => user.name,
      (user) => [{ label: t('depose'), danger: true, run: () => askToDepose(user) }],
    ),
  ]
  const actions = (['reset', 'addOperator'] as const).map((kind) => (
    <Button key={kind} size="xs" variant="default" onClick={() => setIssuing(kind)}>
      {t(kind)}
    </Button>
  ))
  return (
    <Section title={t('operators')} description={t('operatorsLead')} actions={actions} flush>
      <PagedTable label={t('operators')} query={operators} columns={columns} rowKey={({ id }) => id} empty={null} />
      {issuing && <LinkDialog kind={issuing} onClose={() => setIssuing(undefined)} />}
    </Section>
  )
}

function LinkDialog({ kind, onClose }: { kind: LinkKind; onClose(): void }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({ initialValues: { email: '' }, validate: { email: checks.email } })
  const issue = useAction((body: typeof form.values) => request('post', links[kind], { body }), { form })
  if (issue.data) {
    return (
      <Dialog title={t(kind)} onClose={onClose}>
        <IssuedLink issued={issue.data} />
      </Dialog>
    )
  }
  return (
    <FormDialog title={t(kind)} form={form} action={issue} submit={t('issue')} onClose={onClose}>
      <TextInput type="email" label={common('email')} description={t(`${kind}Hint`)} {...form.getInputProps('email')} />
    </FormDialog>
  )
}
