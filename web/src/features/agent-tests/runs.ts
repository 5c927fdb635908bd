import { useQuery } from '@tanstack/react-query'
import { queryFor, request, type Schemas, useAction, useGet } from '@/api'
import { useAgentForm } from '@/features/agents/form'
import { useText } from './text'

export type Run = Schemas['TestRun']

export const tones = {
  queued: 'neutral',
  running: 'info',
  passed: 'good',
  failed: 'bad',
  errored: 'warning',
  cancelled: 'neutral',
} as const

export const tally = ({ state, done, passed, total }: Run) =>
  state === 'running' ? useText.t('progress', { done, total }) : useText.t('tally', { passed, total })

/** The agent's recent runs, and one of them followed until it ends: the one picked, or else the newest. */
export function useRuns(picked?: string) {
  const path = { id: useAgentForm().agent.id }
  const runs = useGet('/agents/{id}/test-runs', { path, staleTime: 0 }).data?.items ?? []
  const id = (runs.find((run) => run.id === picked) ?? runs[0])?.id ?? ''
  const followed = useQuery(
    queryFor('/test-runs/{id}', {
      path: { id },
      enabled: !!id,
      refetchInterval: ({ state }) => state.data?.state === 'running' && 600,
    }),
  )
  const start = useAction(
    (body: Schemas['TestRunInput']) => request('post', '/agents/{id}/test-runs', { path, body }),
    {
      refresh: ['/agents/{id}/test-runs'],
    },
  )
  return { runs, run: followed.data, start }
}
