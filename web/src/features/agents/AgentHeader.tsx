import { ActionIcon, Box, Button, Menu, Title } from '@mantine/core'
import { useHotkeys } from '@mantine/hooks'
import { IconArrowBackUp, IconChevronLeft, IconCopy, IconDots, IconPackageExport, IconTrash } from '@tabler/icons-react'
import { Link, useNavigate } from '@tanstack/react-router'
import { useState } from 'react'
import { type Body, Problem, refresh, request, useAction } from '@/api'
import { ExportDialog } from '@/features/packs/ExportDialog'
import { PackMark } from '@/features/packs/PackMark'
import { useText as usePackText } from '@/features/packs/text'
import { PublishDialog } from '@/features/versions/dialogs'
import { confirm, StatusBadge, useCommonText, useTitle } from '@/ui'
import classes from './agents.module.css'
import { useAgentForm } from './form'
import { useText } from './text'

export function AgentHeader() {
  const t = useText()
  const common = useCommonText()
  const { agent, dirty, drafted, saving, save } = useAgentForm()
  const [exporting, setExporting] = useState(false)
  const [publishing, setPublishing] = useState(false)
  useTitle(agent.name)
  useHotkeys([['mod+S', () => save()]], [])
  return (
    <div className={classes.header}>
      <ActionIcon component={Link} to="/agents" size="lg" aria-label={t('title')}>
        <IconChevronLeft size={20} />
      </ActionIcon>
      <Title order={1}>{agent.name}</Title>
      <PackMark pack={agent.pack} visibleFrom="md" />
      <Box flex={1} role="status">
        <Box visibleFrom="sm">
          <StatusBadge tone={dirty ? 'warning' : drafted ? 'info' : 'good'}>
            {dirty ? t('unsaved') : drafted ? t('unpublished') : t('live', { number: agent.version })}
          </StatusBadge>
        </Box>
      </Box>
      <Actions onExport={() => setExporting(true)} />
      <Button
        variant="default"
        aria-label={t('saveDraft')}
        onClick={() => save()}
        loading={saving}
        disabled={!dirty}
        flex="none"
      >
        <Box visibleFrom="xs">{t('saveDraft')}</Box>
        <Box hiddenFrom="xs">{common('save')}</Box>
      </Button>
      <Button
        onClick={() => save(({ changed }) => setPublishing(changed.length > 0))}
        disabled={!dirty && !drafted}
        flex="none"
      >
        {t('publish')}
      </Button>
      {exporting && <ExportDialog agentId={agent.id} onClose={() => setExporting(false)} />}
      {publishing && <PublishDialog onClose={() => setPublishing(false)} />}
    </div>
  )
}

function Actions({ onExport }: { onExport(): void }) {
  const packText = usePackText()
  const t = useText()
  const common = useCommonText()
  const navigate = useNavigate()
  const { agent, values, dirty, discard } = useAgentForm()
  const copy = { ...values, name: t('copyOf', { name: values.name }) } as Body<'post', '/agents'>
  const duplicate = useAction(() => request('post', '/agents', { body: copy }), {
    refresh: ['/agents'],
    done: t('duplicated'),
    onSuccess: ({ id }) => navigate({ to: '/agents/$agentId', params: { agentId: id }, ignoreBlocker: true }),
  })
  const remove = useAction(
    () => request('delete', '/agents/{id}', { path: { id: agent.id } }).catch(Problem.reword(409, t('inUse'))),
    {
      done: t('deleted'),
      onSuccess: () => navigate({ to: '/agents', ignoreBlocker: true }).then(() => refresh('/agents')),
    },
  )
  const question = { title: t('deleteTitle', { name: agent.name }), body: t('deleteBody'), action: t('delete') }
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon size="lg" aria-label={t('actions')}>
          <IconDots size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item leftSection={<IconArrowBackUp size={16} />} disabled={!dirty} onClick={discard}>
          {common('discard')}
        </Menu.Item>
        <Menu.Item leftSection={<IconCopy size={16} />} onClick={() => duplicate.mutate()}>
          {t(dirty ? 'saveAsCopy' : 'duplicate')}
        </Menu.Item>
        <Menu.Item leftSection={<IconPackageExport size={16} />} onClick={onExport}>
          {packText('export')}
        </Menu.Item>
        <Menu.Item
          color="red"
          leftSection={<IconTrash size={16} />}
          onClick={async () => (await confirm({ ...question, danger: true })) && remove.mutate()}
        >
          {t('delete')}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  )
}
