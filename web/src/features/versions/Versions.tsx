import { Button, Group, Stack, Text } from '@mantine/core'
import { useState } from 'react'
import { request, type Schemas, useAction, usePages } from '@/api'
import { useAgentForm } from '@/features/agents/form'
import { confirm, menuColumn, Named, PagedTable, RelativeTime, Section, StatusBadge } from '@/ui'
import { Comparison } from './Comparison'
import { CompareDialog, DraftProblem, RestoreDialog, type Sides } from './dialogs'
import { useText } from './text'

type Version = Schemas['Version']

/** The agent's tab with its draft and its versions. */
export function Versions() {
  const t = useText()
  const { agent, drafted } = useAgentForm()
  const versions = usePages('/agents/{id}/versions', { path: { id: agent.id }, staleTime: 0 })
  const [compared, setCompared] = useState<Sides>()
  const [restoring, setRestoring] = useState<number>()
  const nameOf = ({ number }: Version) => t('numbered', { number })
  const showChange = ({ number }: Version) => setCompared({ from: String(Math.max(number - 1, 1)), to: String(number) })
  const actionsOf = (version: Version) => [
    ...(version.number > 1 ? [{ label: t('whatChanged'), run: () => showChange(version) }] : []),
    ...(version.live ? [] : [{ label: t('restore'), run: () => setRestoring(version.number) }]),
  ]
  const [newest] = versions.items
  const compare = newest && newest.number > 1 && (
    <Button variant="default" size="xs" onClick={() => showChange(newest)}>
      {t('compare')}
    </Button>
  )
  return (
    <>
      {drafted && <Draft />}
      <Section title={t('title')} description={t('lead')} actions={compare} flush>
        <PagedTable
          label={t('title')}
          query={versions}
          rowKey={({ number }) => String(number)}
          empty={null}
          onRowClick={showChange}
          columns={[
            {
              title: t('version'),
              cell: (version) => (
                <Group gap="xs" align="flex-start" justify="space-between" wrap="nowrap">
                  <Named name={nameOf(version)}>
                    {[version.restores && t('restores', { number: version.restores }), version.note]
                      .filter(Boolean)
                      .join(' · ')}
                  </Named>
                  {version.live && <StatusBadge tone="good">{t('live')}</StatusBadge>}
                </Group>
              ),
            },
            {
              title: t('published'),
              width: '30%',
              cell: ({ author, created_at }) => (
                <>
                  <RelativeTime at={created_at} />
                  <Text c="dimmed">{author}</Text>
                </>
              ),
            },
            menuColumn(nameOf, actionsOf),
          ]}
        />
      </Section>
      {compared && <CompareDialog first={compared} onClose={() => setCompared(undefined)} />}
      {restoring && <RestoreDialog number={restoring} onClose={() => setRestoring(undefined)} />}
    </>
  )
}

function Draft() {
  const t = useText()
  const { agent, stored, discard } = useAgentForm()
  const drop = useAction(() => request('delete', '/agents/{id}/draft', { path: { id: agent.id } }), {
    refresh: ['/agents'],
    done: t('discarded'),
    onSuccess: discard,
  })
  const question = { title: `${t('discard')}?`, body: t('discardBody'), action: t('discard'), danger: true }
  return (
    <Section
      title={t('draft')}
      description={
        <>
          {t('editedBy', { name: stored.author ?? '' })} {stored.updated_at && <RelativeTime at={stored.updated_at} />}
        </>
      }
      actions={
        <Button variant="default" size="xs" onClick={async () => (await confirm(question)) && drop.mutate()}>
          {t('discard')}
        </Button>
      }
    >
      <Stack>
        <DraftProblem />
        <Comparison agentId={agent.id} from="live" to="draft" />
      </Stack>
    </Section>
  )
}
