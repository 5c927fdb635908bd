import { Anchor, Button, Group, Text } from '@mantine/core'
import { IconFileInvoice } from '@tabler/icons-react'
import { request, type Schemas, useAction, usePages } from '@/api'
import { useFormat } from '@/i18n/format'
import {
  type Column,
  CopyIcon,
  confirm,
  EmptyState,
  Page,
  PagedTable,
  PageHeader,
  RelativeTime,
  StatusBadge,
} from '@/ui'
import { safeHref } from '@/whatsapp'
import { useText } from './text'

type Published = Schemas['Page']

const tones = { live: 'good', expired: 'neutral', revoked: 'bad' } as const

export function PublishedPages() {
  const t = useText()
  const format = useFormat()
  const pages = usePages('/pages')
  const columns: Column<Published>[] = [
    { title: t('page'), cell: (page) => <Name page={page} /> },
    { title: t('published'), secondary: true, cell: (page) => <RelativeTime at={page.created_at} /> },
    {
      title: t('until'),
      secondary: true,
      cell: (page) => (page.state === 'revoked' ? '—' : format.date(page.expires_at)),
    },
    { title: t('state'), cell: ({ state }) => <StatusBadge tone={tones[state]}>{t(state)}</StatusBadge> },
    {
      title: t('actions'),
      untitled: true,
      align: 'right',
      cell: (page) => page.state === 'live' && <Actions page={page} />,
    },
  ]
  const empty = (
    <EmptyState icon={IconFileInvoice} title={t('empty')} steps={[t('stepOn'), t('stepTell')]}>
      {t('emptyBody')}
    </EmptyState>
  )
  return (
    <Page>
      <PageHeader title={t('title')} description={t('lead')} />
      <PagedTable label={t('title')} query={pages} columns={columns} rowKey={(page) => page.id} empty={empty} />
    </Page>
  )
}

function Name({ page }: { page: Published }) {
  return (
    <div style={{ overflowWrap: 'anywhere' }}>
      {page.state === 'live' ? (
        <Anchor href={safeHref(page.url)} target="_blank" rel="noreferrer" fw={600}>
          {page.title}
        </Anchor>
      ) : (
        <Text fw={600}>{page.title}</Text>
      )}
      <Text c="dimmed">{page.contact_name}</Text>
    </div>
  )
}

function Actions({ page: { id, title, url } }: { page: Published }) {
  const t = useText()
  const revoke = useAction(() => request('post', '/pages/{id}/revoke', { path: { id } }), {
    refresh: ['/pages'],
    done: t('wasRevoked'),
  })
  const ask = async () => {
    const question = { title: t('revokeTitle', { title }), body: t('revokeBody'), action: t('revoke'), danger: true }
    if (await confirm(question)) revoke.mutate()
  }
  return (
    <Group gap={4} justify="flex-end" wrap="nowrap">
      <Group visibleFrom="sm">
        <CopyIcon value={url} />
      </Group>
      <Button variant="subtle" color="red" size="compact-sm" loading={revoke.isPending} onClick={ask}>
        {t('revoke')}
      </Button>
    </Group>
  )
}
