import { Button, Group, Paper, Text } from '@mantine/core'
import { useGet } from '@/api'
import { useAgentForm } from '@/features/agents/form'
import { StatusBadge } from '@/ui'
import { tally, tones, useRuns } from './runs'
import { useText } from './text'

/** How the draft, as it now is, did in the tests. */
export function DraftCheck() {
  const t = useText()
  const { agent, stored } = useAgentForm()
  const tests = useGet('/agents/{id}/tests', { path: { id: agent.id }, query: { limit: 1 } })
  const { run, start } = useRuns()
  if (!tests.data?.items.length) return null
  const fresh =
    run?.draft && run.version === agent.version && Date.parse(run.created_at) >= Date.parse(stored.updated_at ?? '')
  return (
    <Paper bg="var(--sunken)" p="xs" pl="sm">
      <Group gap="xs">
        <Group gap="xs" flex={1} role="status">
          {fresh && <StatusBadge tone={tones[run.state]}>{t(`state.${run.state}`)}</StatusBadge>}
          <Text>{fresh ? tally(run) : t('untested')}</Text>
        </Group>
        <Button
          variant="default"
          size="xs"
          loading={start.isPending || (fresh && run.state === 'running')}
          onClick={() => start.mutate({ draft: true })}
        >
          {t('runDraft')}
        </Button>
      </Group>
    </Paper>
  )
}
