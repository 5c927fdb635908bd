import { Anchor, Badge, Checkbox, Group, Select, Stack, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { IconKey } from '@tabler/icons-react'
import { useState } from 'react'
import { request, type Schemas, useAction, useAll, usePages } from '@/api'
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
  RelativeTime,
  SecretOnce,
  StatusBadge,
  useCommonText,
} from '@/ui'
import { NewButton } from './parts'
import { useText as useNames } from './text'

const useText = defineText({
  lead: ['Para os seus sistemas chamarem o Prosa.', 'For your own systems to call Prosa.'],
  reference: ['Ver a referência da API', 'See the API reference'],
  create: ['Nova chave', 'New key'],
  submit: ['Criar chave', 'Create key'],
  created: ['Chave criada', 'Key created'],
  key: ['Chave', 'Key'],
  use: [
    'Envie-a no cabeçalho Authorization, depois de “Bearer”.',
    'Send it in the Authorization header, after “Bearer”.',
  ],
  nameHint: [
    'Quem vai usá-la. Assina as mensagens que ela enviar.',
    'What will use it. It signs the messages that it sends.',
  ],
  scopes: ['Permissões', 'Scopes'],
  noScope: ['Escolha pelo menos uma', 'Choose at least one'],
  send: ['Enviar', 'Send'],
  sendHint: [
    'Enviar mensagens e arquivos e informar eventos, como um Pix pago.',
    'Send messages and files, and report events such as a paid Pix.',
  ],
  inbox: ['Atender', 'Inbox'],
  inboxHint: ['Tudo o que um atendente faz.', 'All that an attendant does.'],
  setup: ['Configurar', 'Set up'],
  setupHint: [
    'Agentes, servidores, números, configurações e relatórios.',
    'Agents, servers, numbers, settings and reports.',
  ],
  read: ['Ler', 'Read'],
  readHint: ['Consultar tudo isso, sem alterar nada.', 'Look at all of those, and change nothing.'],
  full: ['Acesso total', 'Full access'],
  fullHint: [
    'Inclui equipe, chaves, webhooks, exclusões e auditoria.',
    'Includes the team, keys, webhooks, erasure and the audit log.',
  ],
  asOwner: ['Também pode nomear e remover proprietários', 'May also make and remove owners'],
  assistant: ['Assistente', 'Assistant'],
  expiry: ['Validade', 'Expiry'],
  days: ['{{count}} dias', '{{count}} days'],
  noExpiry: ['Não expira', 'Does not expire'],
  expired: ['Expirou', 'Expired'],
  lastUsed: ['Último uso', 'Last used'],
  never: ['Nunca', 'Never'],
  madeBy: ['criada por {{name}}', 'made by {{name}}'],
  madeByOther: ['criada por alguém de fora da equipe', 'made by someone not on the team'],
  revoke: ['Revogar', 'Revoke'],
  revoked: ['Chave revogada', 'Key revoked'],
  revokeTitle: ['Revogar “{{name}}”?', 'Revoke “{{name}}”?'],
  revokeBody: ['O que usa esta chave para de funcionar na hora.', 'Whatever uses this key stops working at once.'],
  empty: ['Nenhuma chave', 'No keys'],
  emptyBody: [
    'Com uma chave, a sua loja avisa que um Pix foi pago ou envia um código de rastreio.',
    'With a key, your shop can report a paid Pix or send a tracking code.',
  ],
})

type Key = Schemas['TenantKey']
const scopes = ['send', 'inbox', 'setup', 'read', 'full'] as const

export function ApiKeys() {
  const t = useText()
  const names = useNames()
  const common = useCommonText()
  const format = useFormat()
  const keys = usePages('/api-keys')
  const members = useAll('/members').data
  const [creating, setCreating] = useState(false)
  const revoke = useAction((id: string) => request('delete', '/api-keys/{id}', { path: { id } }), {
    refresh: ['/api-keys'],
    done: t('revoked'),
  })
  const askToRevoke = async ({ id, name }: Key) => {
    if (await confirm({ title: t('revokeTitle', { name }), body: t('revokeBody'), action: t('revoke'), danger: true }))
      revoke.mutate(id)
  }
  const maker = ({ made_by }: Key) => {
    const member = members?.find(({ id }) => id === made_by)
    return made_by && members && ` · ${member ? t('madeBy', member) : t('madeByOther')}`
  }
  const expiry = ({ expires_at: at }: Key) => {
    if (!at) return t('noExpiry')
    return new Date(at) < new Date() ? <StatusBadge tone="bad">{t('expired')}</StatusBadge> : format.date(at)
  }
  const columns: Column<Key>[] = [
    {
      title: t('key'),
      cell: (key) => (
        <Named name={key.name}>
          ••••{key.hint}
          {maker(key)}
        </Named>
      ),
    },
    {
      title: t('scopes'),
      secondary: true,
      cell: (key) => (
        <Group gap={4}>
          {key.scopes.map((scope) => (
            <Badge key={scope} color="gray">
              {t(scope)}
            </Badge>
          ))}
          {key.assistant && <Badge>{t('assistant')}</Badge>}
          {key.role === 'owner' && <Badge>{common('owner')}</Badge>}
        </Group>
      ),
    },
    {
      title: t('lastUsed'),
      secondary: true,
      cell: ({ last_used_at: at }) => (at ? <RelativeTime at={at} /> : t('never')),
    },
    { title: t('expiry'), cell: expiry },
    menuColumn(
      (key) => key.name,
      (key) => [{ label: t('revoke'), danger: true, run: () => askToRevoke(key) }],
    ),
  ]
  return (
    <Page>
      <PageHeader
        title={names('keys')}
        description={
          <>
            {t('lead')}{' '}
            <Anchor href="/docs" target="_blank" inherit>
              {t('reference')}
            </Anchor>
          </>
        }
        actions={<NewButton onClick={() => setCreating(true)}>{t('create')}</NewButton>}
      />
      <PagedTable
        label={names('keys')}
        query={keys}
        columns={columns}
        rowKey={(key) => key.id}
        empty={
          <EmptyState icon={IconKey} title={t('empty')}>
            {t('emptyBody')}
          </EmptyState>
        }
      />
      {creating && <KeyDialog onClose={() => setCreating(false)} />}
    </Page>
  )
}

function KeyDialog({ onClose }: { onClose(): void }) {
  const t = useText()
  const common = useCommonText()
  const { can } = useSession()
  const form = useForm({
    initialValues: { name: '', scopes: ['send'] as Key['scopes'], days: '0', owner: false },
    validate: { name: isNotEmpty(common('required')), scopes: isNotEmpty(t('noScope')) },
  })
  const full = form.values.scopes.includes('full')
  const create = useAction(
    ({ name, scopes, days, owner }: typeof form.values) =>
      request('post', '/api-keys', {
        body: {
          name,
          scopes: full ? ['full'] : scopes,
          role: full && owner ? 'owner' : 'admin',
          expires_at: +days ? new Date(Date.now() + +days * 86_400_000).toISOString() : undefined,
        },
      }),
    { form, refresh: ['/api-keys'] },
  )
  if (create.data) {
    return (
      <Dialog title={t('created')} onClose={onClose}>
        <SecretOnce label={t('key')} value={create.data.api_key}>
          {t('use')}
        </SecretOnce>
      </Dialog>
    )
  }
  const lives = [0, 7, 30, 90, 365].map((count) => ({
    value: `${count}`,
    label: count ? t('days', { count }) : t('noExpiry'),
  }))
  return (
    <FormDialog title={t('create')} form={form} action={create} submit={t('submit')} onClose={onClose}>
      <TextInput label={common('name')} description={t('nameHint')} maxLength={200} {...form.getInputProps('name')} />
      <Checkbox.Group label={t('scopes')} {...form.getInputProps('scopes')}>
        <Stack gap="sm" my={4}>
          {scopes.map((scope) => (
            <Checkbox key={scope} value={scope} label={t(scope)} description={t(`${scope}Hint`)} />
          ))}
        </Stack>
      </Checkbox.Group>
      {full && can('owner') && (
        <Checkbox ml="xl" label={t('asOwner')} {...form.getInputProps('owner', { type: 'checkbox' })} />
      )}
      <Select label={t('expiry')} data={lives} {...form.getInputProps('days')} />
    </FormDialog>
  )
}
