import { ActionIcon, Anchor, Menu, Progress, Stack, Text } from '@mantine/core'
import { useFileDialog } from '@mantine/hooks'
import { IconDots, IconPencil, IconRefresh, IconTrash, IconUpload } from '@tabler/icons-react'
import { type ComponentProps, useState } from 'react'
import { request, useAction } from '@/api'
import { type Column, confirm, PagedTable, RelativeTime, StatusBadge, useCommonText } from '@/ui'
import { Rename } from './dialogs'
import { SourcePassages } from './passages'
import { useText } from './text'
import { fileTypes, isBusy, type Source, useUpload } from './uploads'

const tones = { queued: 'neutral', reading: 'info', embedding: 'info', ready: 'good', failed: 'bad' } as const

type Props = Pick<ComponentProps<typeof PagedTable<Source>>, 'query' | 'empty'> & { admin: boolean }

export function Sources({ query, empty, admin }: Props) {
  const t = useText()
  const [shown, show] = useState<Source>()
  const columns: Column<Source>[] = [
    { title: t('source'), cell: (source) => <Name source={source} onOpen={() => show(source)} /> },
    {
      title: t('updated'),
      secondary: true,
      width: 130,
      cell: ({ read_at }) => (read_at ? <RelativeTime at={read_at} /> : '—'),
    },
    { title: t('state'), width: 110, cell: (source) => <State source={source} /> },
  ]
  if (admin) {
    columns.push({
      title: t('actions'),
      untitled: true,
      align: 'right',
      width: 1,
      cell: (source) => <Actions source={source} />,
    })
  }
  return (
    <>
      <PagedTable label={t('sources')} query={query} columns={columns} rowKey={({ id }) => id} empty={empty} />
      {shown && <SourcePassages source={shown} onClose={() => show(undefined)} />}
    </>
  )
}

function Name({ source, onOpen }: { source: Source; onOpen(): void }) {
  const t = useText()
  const { name, url, cause, error = '', passages, blank_pages, embedding_error } = source
  return (
    <div style={{ overflowWrap: 'anywhere' }}>
      {passages ? (
        <Anchor component="button" fw={600} ta="left" onClick={onOpen}>
          {name}
        </Anchor>
      ) : (
        <Text fw={600}>{name}</Text>
      )}
      <Text c="dimmed">
        {[passages && t('passages', { count: passages }), url !== name && url].filter(Boolean).join(' · ')}
      </Text>
      {cause && (
        <Text c="red">
          {t(cause === 'empty' ? 'noText' : cause, { error })} {passages > 0 && t('oldInUse')}
        </Text>
      )}
      {blank_pages > 0 && <Text c="yellow">{t('blank', { count: blank_pages })}</Text>}
      {embedding_error && <Text c="yellow">{t('heldUp', { error: embedding_error })}</Text>}
    </div>
  )
}

function State({ source }: { source: Source }) {
  const t = useText()
  return (
    <Stack gap={6}>
      <StatusBadge tone={tones[source.state]}>{t(source.state)}</StatusBadge>
      {isBusy(source) && <Progress size="xs" value={100 * source.progress} aria-label={source.name} />}
    </Stack>
  )
}

function Actions({ source }: { source: Source }) {
  const t = useText()
  const common = useCommonText()
  const { id, name } = source
  const [renaming, setRenaming] = useState(false)
  const upload = useUpload([])
  const picker = useFileDialog({
    multiple: false,
    accept: fileTypes,
    onChange: (files) => upload.mutate({ files: [...(files ?? [])], replacing: source }),
  })
  const reread = useAction(() => request('post', '/knowledge/sources/{id}/refresh', { path: { id } }), {
    refresh: ['/knowledge/sources'],
  })
  const remove = useAction(() => request('delete', '/knowledge/sources/{id}', { path: { id } }), {
    refresh: ['/knowledge/sources'],
    done: t('deleted'),
  })
  const askToRemove = async () => {
    const question = {
      title: t('deleteTitle', { name }),
      body: t('deleteBody'),
      action: common('delete'),
      danger: true,
    }
    if (await confirm(question)) remove.mutate()
  }
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" loading={upload.isPending} aria-label={t('actionsOf', { name })}>
            <IconDots size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {source.url ? (
            <Menu.Item leftSection={<IconRefresh size={16} />} onClick={() => reread.mutate()}>
              {t('refresh')}
            </Menu.Item>
          ) : (
            <Menu.Item leftSection={<IconUpload size={16} />} onClick={picker.open}>
              {t('replace')}
            </Menu.Item>
          )}
          <Menu.Item leftSection={<IconPencil size={16} />} onClick={() => setRenaming(true)}>
            {t('rename')}
          </Menu.Item>
          <Menu.Item color="red" leftSection={<IconTrash size={16} />} onClick={askToRemove}>
            {common('delete')}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {renaming && <Rename source={source} onClose={() => setRenaming(false)} />}
    </>
  )
}
