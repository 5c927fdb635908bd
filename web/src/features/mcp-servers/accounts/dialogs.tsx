import { Button, Group, Modal, Stack, Text, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconExternalLink } from '@tabler/icons-react'
import { useEffect } from 'react'
import { request, type Schemas, useAction, useGet } from '@/api'
import { CopyField, Form, toast, useCommonText } from '@/ui'
import { safeHref } from '@/whatsapp'
import { useText } from './text'

export type SignIn = Schemas['MCPServerSignIn']

type NameProps = {
  server: Schemas['MCPServer']
  /** The account to rename. Without one, the dialog adds an account. */
  account?: Schemas['MCPServerAccount']
  onAdded(signIn: SignIn): void
  onClose(): void
}

export function NameDialog({ server: { id, accounts }, account, onAdded, onClose }: NameProps) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: { name: account?.name ?? (accounts.length ? '' : t('first')) },
    validate: {
      name(name) {
        if (!name.trim()) return common('required')
        return accounts.some((other) => other.id !== account?.id && other.name === name.trim()) ? t('taken') : null
      },
    },
  })
  const save = useAction(
    (body: { name: string }) =>
      account
        ? request('patch', '/mcp-servers/{id}/accounts/{account_id}', { path: { id, account_id: account.id }, body })
        : request('post', '/mcp-servers/{id}/accounts', { path: { id }, body }),
    {
      form,
      refresh: ['/mcp-servers'],
      onSuccess(saved) {
        onClose()
        if (!account) onAdded(saved)
      },
    },
  )
  return (
    <Modal opened onClose={onClose} title={t(account ? 'rename' : 'add')}>
      <Form form={form} onSubmit={save.mutate}>
        <TextInput data-autofocus label={common('name')} description={t('nameHint')} {...form.getInputProps('name')} />
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            {common('cancel')}
          </Button>
          <Button type="submit" loading={save.isPending}>
            {account ? common('save') : t('next')}
          </Button>
        </Group>
      </Form>
    </Modal>
  )
}

/** Offers the link, and waits for the sign-in, which ends in another window and perhaps on another computer. */
export function SignInDialog({ id, signIn, onClose }: { id: string; signIn: SignIn; onClose(): void }) {
  const t = useText()
  const { data } = useGet('/mcp-servers/{id}', { path: { id }, refetchInterval: 2000 })
  const account = data?.accounts.find((account) => account.id === signIn.id)
  const finished = account?.state === 'signed_in' && account.signed_in_at !== signIn.signed_in_at
  useEffect(() => {
    if (!finished) return
    toast.done(useText.t('connected'))
    onClose()
  }, [finished, onClose])
  const link = signIn.authorization_url ?? ''
  return (
    <Modal opened onClose={onClose} title={t('signInTitle', { name: signIn.name })}>
      <Stack>
        <Text c="dimmed">{t('signInLead')}</Text>
        <Button
          component="a"
          href={safeHref(link)}
          target="_blank"
          rel="noreferrer"
          data-autofocus
          rightSection={<IconExternalLink size={16} />}
        >
          {t('open')}
        </Button>
        <CopyField label={t('link')} description={t('linkHint')} value={link} />
      </Stack>
    </Modal>
  )
}
