import { ActionIcon, Button, Group, Menu, Text } from '@mantine/core'
import { IconDots, IconLogin2, IconPlus } from '@tabler/icons-react'
import { useCallback, useState } from 'react'
import { refresh, request, type Schemas, useAction } from '@/api'
import { confirm, EmptyState, PagedTable, RelativeTime, Section, StatusBadge, toast, useCommonText } from '@/ui'
import { NameDialog, type SignIn, SignInDialog } from './dialogs'
import { useText } from './text'

type Account = Schemas['MCPServerAccount']

export function Accounts({ server }: { server: Schemas['MCPServer'] }) {
  const t = useText()
  const common = useCommonText()
  const { id, accounts } = server
  const [naming, setNaming] = useState<{ account?: Account }>()
  const [pending, setPending] = useState<SignIn>()
  const stopWaiting = useCallback(() => setPending(undefined), [])

  // With client credentials there is nobody to wait for.
  function follow(signIn: SignIn) {
    if (signIn.authorization_url) setPending(signIn)
    else toast.done(t('connected'), signIn.list_error && t('unlisted'))
  }
  const signIn = useAction(
    (account_id: string) =>
      request('post', '/mcp-servers/{id}/accounts/{account_id}/sign-in', { path: { id, account_id } }),
    { refresh: ['/mcp-servers'], onSuccess: follow },
  )
  const remove = useAction(
    (account_id: string) => request('delete', '/mcp-servers/{id}/accounts/{account_id}', { path: { id, account_id } }),
    { refresh: ['/mcp-servers', '/agents'], done: t('removed') },
  )
  async function askToRemove({ id, name }: Account) {
    const question = { title: t('removeTitle', { name }), body: t('removeBody'), action: t('remove') }
    if (await confirm({ ...question, danger: true })) remove.mutate(id)
  }

  const add = (
    <Button
      variant={accounts.length ? 'default' : 'filled'}
      leftSection={<IconPlus size={16} />}
      onClick={() => setNaming({})}
    >
      {t('add')}
    </Button>
  )
  const actions = (account: Account) => (
    <Group gap="xs" justify="flex-end" wrap="nowrap">
      {account.state === 'needs_sign_in' && (
        <Button
          size="xs"
          variant="default"
          loading={signIn.isPending && signIn.variables === account.id}
          onClick={() => signIn.mutate(account.id)}
        >
          {t('signIn')}
        </Button>
      )}
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon aria-label={t('actionsOf', { name: account.name })}>
            <IconDots size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => signIn.mutate(account.id)}>{t('again')}</Menu.Item>
          <Menu.Item onClick={() => setNaming({ account })}>{t('rename')}</Menu.Item>
          <Menu.Item color="red" onClick={() => askToRemove(account)}>
            {t('remove')}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
    </Group>
  )
  return (
    <Section flush title={t('title')} description={t('lead')} actions={accounts.length > 0 && add}>
      <PagedTable
        label={t('title')}
        query={{ data: accounts, items: accounts, error: null, refetch: () => refresh('/mcp-servers') }}
        rowKey={(account) => account.id}
        empty={
          <EmptyState icon={IconLogin2} title={t('empty')} action={add}>
            {t('emptyLead')}
          </EmptyState>
        }
        columns={[
          {
            title: common('name'),
            cell: ({ name, state, problem, signed_in_at }) => (
              <>
                <Group gap="4px 8px">
                  <Text fw={600}>{name}</Text>
                  <StatusBadge tone={state === 'signed_in' ? 'good' : 'warning'}>{t(state)}</StatusBadge>
                </Group>
                {signed_in_at && problem && (
                  <Text size="xs" c="dimmed" lang="en">
                    {problem}
                  </Text>
                )}
              </>
            ),
          },
          {
            title: t('since'),
            secondary: true,
            cell: ({ signed_in_at }) => (signed_in_at ? <RelativeTime at={signed_in_at} /> : '–'),
          },
          { title: t('actions'), untitled: true, cell: actions },
        ]}
      />
      {naming && <NameDialog server={server} {...naming} onAdded={follow} onClose={() => setNaming(undefined)} />}
      {pending && <SignInDialog id={id} signIn={pending} onClose={stopWaiting} />}
    </Section>
  )
}
