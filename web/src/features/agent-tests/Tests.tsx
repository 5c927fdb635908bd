import { Anchor, Button, Card, Group, NativeSelect, Progress, Stack, Text } from '@mantine/core'
import { IconFlask, IconPlayerPlay } from '@tabler/icons-react'
import { getRouteApi, useNavigate } from '@tanstack/react-router'
import { useState } from 'react'
import { request, type Schemas, useAction, usePages } from '@/api'
import { useAgentForm } from '@/features/agents/form'
import { PackMark } from '@/features/packs/PackMark'
import { useFormat } from '@/i18n/format'
import { confirm, EmptyState, menuColumn, Named, PagedTable, Section, StatusBadge, useCommonText } from '@/ui'
import { Editor } from './Editor'
import { Report } from './Report'
import { type Run, tally, tones, useRuns } from './runs'
import { useText } from './text'

type Test = Schemas['TestSummary']

const route = getRouteApi('/shell/agents/$agentId')

/** The agent's tab with its tests and how they last did. */
export function Tests() {
  const t = useText()
  const common = useCommonText()
  const navigate = useNavigate()
  const { test: editing } = route.useSearch()
  const { agent, dirty, drafted, save } = useAgentForm()
  const tests = usePages('/agents/{id}/tests', { path: { id: agent.id } })
  const [picked, setPicked] = useState<string>()
  const [reading, setReading] = useState<string>()
  const { runs, run, start } = useRuns(picked)
  const remove = useAction((id: string) => request('delete', '/tests/{id}', { path: { id } }), {
    refresh: ['/agents/{id}/tests', '/test-runs/{id}'],
    done: t('deleted'),
  })

  const edit = (test?: string) =>
    navigate({ to: '/agents/$agentId', params: { agentId: agent.id }, search: { tab: 'tests', test }, replace: true })
  const unpublished = dirty || drafted
  function play(draft: boolean, test_ids?: string[]) {
    setPicked(undefined)
    if (draft) save((stored) => start.mutate({ draft: stored.changed.length > 0, test_ids }))
    else start.mutate({ test_ids })
  }
  const actionsOf = ({ id, name }: Test) => {
    const question = { title: t('deleteTitle', { name }), body: t('deleteBody'), action: common('delete') }
    const askToDelete = async () => (await confirm({ ...question, danger: true })) && remove.mutate(id)
    return [
      { label: t('runOne'), run: () => play(unpublished, [id]) },
      { label: common('edit'), run: () => edit(id) },
      { label: common('delete'), run: askToDelete, danger: true },
    ]
  }
  function resultOf({ id, name }: Test) {
    const state = run?.results?.find(({ test_id }) => test_id === id)?.state
    return (
      state && (
        <Group gap="xs">
          <StatusBadge tone={tones[state]}>{t(`state.${state}`)}</StatusBadge>
          {['passed', 'failed', 'errored'].includes(state) && (
            <Anchor component="button" aria-label={t('seeResult', { name })} onClick={() => setReading(id)}>
              {t('see')}
            </Anchor>
          )}
        </Group>
      )
    )
  }
  const playButton = (draft: boolean) => (
    <Button
      variant="default"
      size="xs"
      leftSection={<IconPlayerPlay size={14} />}
      disabled={start.isPending || run?.state === 'running'}
      onClick={() => play(draft)}
    >
      {draft ? t('runDraft') : t('runLive', { number: agent.version })}
    </Button>
  )
  const write = (
    <Button variant="default" size="xs" onClick={() => edit('new')}>
      {t('write')}
    </Button>
  )
  return (
    <>
      {tests.data && !tests.items.length ? (
        <Card>
          <EmptyState icon={IconFlask} title={t('empty')} steps={[t('step1'), t('step2'), t('step3')]} action={write}>
            {t('emptyLead')}
          </EmptyState>
        </Card>
      ) : (
        <Section title={t('title')} description={t('lead')} footer={write} flush>
          <Stack gap="sm" p="md">
            <Group gap="xs">
              {unpublished && playButton(true)}
              {playButton(false)}
            </Group>
            {run && <RunSummary run={run} runs={runs} onPick={setPicked} />}
          </Stack>
          <PagedTable
            label={t('title')}
            query={tests}
            rowKey={({ id }) => id}
            empty={null}
            onRowClick={({ id }) => edit(id)}
            columns={[
              {
                title: t('test'),
                cell: ({ name, turn_count, conversation_id, pack }) => (
                  <Named name={name}>
                    {t('turns', { count: turn_count })} {conversation_id && t('real')}
                    <PackMark pack={pack} ml={6} />
                  </Named>
                ),
              },
              { title: t('result'), width: '32%', cell: resultOf },
              menuColumn(({ name }) => name, actionsOf),
            ]}
          />
        </Section>
      )}
      {editing && <Editor key={editing} id={editing} onClose={() => edit()} />}
      {run && reading && <Report runId={run.id} testId={reading} onClose={() => setReading(undefined)} />}
    </>
  )
}

function RunSummary({ run, runs, onPick }: { run: Run; runs: Run[]; onPick(id: string): void }) {
  const t = useText()
  const format = useFormat()
  const cancel = useAction(() => request('post', '/test-runs/{id}/cancel', { path: { id: run.id } }), {
    refresh: ['/test-runs/{id}'],
  })
  const share = (count: number) => (100 * count) / (run.total || 1)
  const options = runs.map(({ id, draft, version, created_at }) => ({
    value: id,
    label: `${draft ? t('draft') : t('version', { number: version })} · ${format.dateTime(created_at)}`,
  }))
  return (
    <>
      <Group gap="xs">
        <Text fw={600} role="status" mr="auto">
          {tally(run)}
        </Text>
        {run.state === 'running' && (
          <Button variant="subtle" color="gray" size="xs" onClick={() => cancel.mutate()}>
            {t('stop')}
          </Button>
        )}
        <NativeSelect
          size="xs"
          aria-label={t('run')}
          data={options}
          value={run.id}
          onChange={(event) => onPick(event.target.value)}
        />
      </Group>
      <Progress.Root size="sm" aria-hidden>
        <Progress.Section value={share(run.passed)} color="green" withAria={false} />
        <Progress.Section
          value={share(run.done - run.passed)}
          color={run.state === 'cancelled' ? 'gray' : 'red'}
          withAria={false}
        />
      </Progress.Root>
    </>
  )
}
