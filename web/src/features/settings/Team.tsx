import { Avatar, Group, Radio, Select, Stack, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconUsers } from '@tabler/icons-react'
import { useState } from 'react'
import { Problem, request, type Schemas, useAction, usePages } from '@/api'
import { checks } from '@/features/auth/shared'
import { defineText } from '@/i18n'
import { useFormat } from '@/i18n/format'
import { useSession } from '@/shell/session'
import {
  type Column,
  confirm,
  Dialog,
  EmptyState,
  FormDialog,
  menuColumn,
  Named,
  Page,
  PagedTable,
  PageHeader,
  Section,
  useCommonText,
} from '@/ui'
import { IssuedLink } from './IssuedLink'
import { NewButton } from './parts'
import { useText as useNames } from './text'

const useText = defineText({
  lead: ['Quem atende e quem administra esta empresa.', 'Who attends, and who runs this business.'],
  invite: ['Convidar', 'Invite'],
  inviteTitle: ['Convidar para a equipe', 'Invite to the team'],
  createInvitation: ['Criar convite', 'Create invitation'],
  invited: ['Convite criado', 'Invitation created'],
  person: ['Pessoa', 'Person'],
  you: ['{{name}} (você)', '{{name}} (you)'],
  role: ['Papel', 'Role'],
  roleOf: ['Papel de {{name}}', "{{name}}'s role"],
  attendant: ['Trabalha na caixa de entrada.', 'Works in the inbox.'],
  admin: ['Também configura tudo e vê os relatórios.', 'Also sets everything up and reads reports.'],
  owner: ['Também nomeia e remove proprietários.', 'Also makes and removes owners.'],
  joined: ['Entrou em', 'Joined'],
  roleChanged: ['Papel alterado', 'Role changed'],
  stepDown: ['Reduzir o seu próprio papel?', 'Lower your own role?'],
  stepDownBody: ['Só outra pessoa poderá devolvê-lo.', 'Only someone else can give it back.'],
  changeRole: ['Mudar o papel', 'Change the role'],
  onlyOwner: [
    'A empresa precisa de um proprietário. Nomeie outro antes.',
    'The business needs an owner. Name another first.',
  ],
  reset: ['Gerar link de nova senha', 'Issue a reset link'],
  resetTitle: ['Link de nova senha', 'Reset link'],
  remove: ['Remover da equipe', 'Remove from the team'],
  removeTitle: ['Remover {{name}}?', 'Remove {{name}}?'],
  removeBody: [
    'A pessoa perde o acesso agora, e as conversas dela voltam para a fila. As chaves de API que ela criou continuam valendo.',
    'They lose access now, and their conversations return to the queue. API keys that they made go on working.',
  ],
  nobody: ['Ninguém por aqui ainda', 'Nobody is here yet'],
  nobodyBody: ['Comece convidando quem vai ser o proprietário.', 'Start by inviting whoever will be the owner.'],
  invitations: ['Convites pendentes', 'Open invitations'],
  expires: ['Vale até', 'Lasts until'],
  withdraw: ['Cancelar o convite', 'Withdraw the invitation'],
})

type Member = Schemas['AccountMember']
type Role = Member['role']

/** The roles that the user may give. */
function useRoles() {
  const { can } = useSession()
  return (['attendant', 'admin', 'owner'] as const).filter(can)
}

export function Team() {
  const t = useText()
  const names = useNames()
  const [inviting, setInviting] = useState(false)
  return (
    <Page>
      <PageHeader
        title={names('team')}
        description={t('lead')}
        actions={<NewButton onClick={() => setInviting(true)}>{t('invite')}</NewButton>}
      />
      <Members />
      <Invitations />
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </Page>
  )
}

function Members() {
  const t = useText()
  const names = useNames()
  const common = useCommonText()
  const format = useFormat()
  const { user, can } = useSession()
  const roles = useRoles().map((value) => ({ value, label: common(value) }))
  const members = usePages('/members')
  const lastOwner = (error: Problem) => {
    throw error.status === 409 ? new Problem(409, { detail: t('onlyOwner') }) : error
  }
  const setRole = useAction(
    ({ id, role }: Member) => request('patch', '/members/{id}', { path: { id }, body: { role } }).catch(lastOwner),
    { refresh: ['/members', '/me'], done: t('roleChanged') },
  )
  const remove = useAction((id: string) => request('delete', '/members/{id}', { path: { id } }).catch(lastOwner), {
    refresh: ['/members', '/invitations'],
  })
  const reset = useAction((id: string) => request('post', '/members/{id}/reset-link', { path: { id } }))
  const changeRole = async (member: Member, role: Role) => {
    const question = { title: t('stepDown'), body: t('stepDownBody'), action: t('changeRole'), danger: true }
    if (role !== member.role && (member.id !== user.id || (await confirm(question))))
      setRole.mutate({ ...member, role })
  }
  const askToRemove = async ({ id, name }: Member) => {
    if (await confirm({ title: t('removeTitle', { name }), body: t('removeBody'), action: t('remove'), danger: true }))
      remove.mutate(id)
  }
  const columns: Column<Member>[] = [
    {
      title: t('person'),
      cell: ({ id, name, email }) => (
        <Group gap="sm" wrap="nowrap">
          <Avatar name={name} size={34} visibleFrom="sm" aria-hidden />
          <Named name={id === user.id ? t('you', { name }) : name}>{email}</Named>
        </Group>
      ),
    },
    { title: t('joined'), secondary: true, cell: (member) => format.date(member.joined_at) },
    {
      title: t('role'),
      width: 140,
      cell: (member) =>
        can(member.role) ? (
          <Select
            size="xs"
            w={124}
            aria-label={t('roleOf', member)}
            data={roles}
            value={member.role}
            onChange={(role) => changeRole(member, role as Role)}
          />
        ) : (
          common(member.role)
        ),
    },
    menuColumn(
      (member) => member.name,
      (member) =>
        can(member.role)
          ? [
              { label: t('reset'), run: () => reset.mutate(member.id) },
              { label: t('remove'), danger: true, run: () => askToRemove(member) },
            ]
          : [],
    ),
  ]
  return (
    <>
      <PagedTable
        label={names('team')}
        query={members}
        columns={columns}
        rowKey={(member) => member.id}
        empty={<Nobody />}
      />
      {reset.data && (
        <Dialog title={t('resetTitle')} onClose={reset.reset}>
          <IssuedLink issued={reset.data} />
        </Dialog>
      )}
    </>
  )
}

function Nobody() {
  const t = useText()
  return (
    <EmptyState icon={IconUsers} title={t('nobody')}>
      {t('nobodyBody')}
    </EmptyState>
  )
}

function Invitations() {
  const t = useText()
  const common = useCommonText()
  const format = useFormat()
  const invitations = usePages('/invitations')
  const withdraw = useAction((id: string) => request('delete', '/invitations/{id}', { path: { id } }), {
    refresh: ['/invitations'],
  })
  if (!invitations.items.length) return null
  const columns: Column<Schemas['AccountInvitation']>[] = [
    { title: common('email'), cell: ({ email, role }) => <Named name={email}>{common(role)}</Named> },
    { title: t('expires'), cell: (invitation) => format.date(invitation.expires_at) },
    menuColumn(
      ({ email }) => email,
      ({ id }) => [{ label: t('withdraw'), danger: true, run: () => withdraw.mutate(id) }],
    ),
  ]
  return (
    <Section title={t('invitations')} flush>
      <PagedTable label={t('invitations')} query={invitations} columns={columns} rowKey={({ id }) => id} empty={null} />
    </Section>
  )
}

function InviteDialog({ onClose }: { onClose(): void }) {
  const t = useText()
  const common = useCommonText()
  const roles = useRoles()
  const form = useForm({ initialValues: { email: '', role: 'attendant' as Role }, validate: { email: checks.email } })
  const invite = useAction((body: typeof form.values) => request('post', '/invitations', { body }), {
    form,
    refresh: ['/invitations'],
  })
  if (invite.data) {
    return (
      <Dialog title={t('invited')} onClose={onClose}>
        <IssuedLink issued={invite.data} />
      </Dialog>
    )
  }
  return (
    <FormDialog title={t('inviteTitle')} form={form} action={invite} submit={t('createInvitation')} onClose={onClose}>
      <TextInput type="email" label={common('email')} {...form.getInputProps('email')} />
      <Radio.Group label={t('role')} {...form.getInputProps('role')}>
        <Stack gap="sm" mt={4}>
          {roles.map((role) => (
            <Radio key={role} value={role} label={common(role)} description={t(role)} />
          ))}
        </Stack>
      </Radio.Group>
    </FormDialog>
  )
}
