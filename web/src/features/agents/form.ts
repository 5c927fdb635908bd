import { useDebouncedValue } from '@mantine/hooks'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { createContext, use, useMemo, useState } from 'react'
import { type Body, request, useAction } from '@/api'
import { toast, useCommonText, useUnsavedGuard } from '@/ui'
import { type Agent, type Changes, changesTo, type Errors, mistakesIn, valuesOf } from './draft'

type Patch = Body<'patch', '/agents/{id}'>

/**
 * The one place where an agent is edited and saved. The form is the stored agent under this person's edits, and only
 * those are sent, so what a colleague saves meanwhile in other fields both shows here and survives.
 */
export function useAgentEditor(agent: Agent, onRefused: (field: string) => void) {
  const common = useCommonText()
  const path = { id: agent.id }
  const [edits, setEdits] = useState<Changes>({})
  const [submitted, setSubmitted] = useState(false)
  const saved = useMemo(() => valuesOf(agent), [agent])
  const draft = useMemo(() => changesTo(saved, edits) as Patch, [saved, edits])
  const values = { ...saved, ...edits }
  const dirty = Object.keys(draft).length > 0
  const mistakes = mistakesIn(values)
  const [firstMistake] = Object.keys(mistakes)
  useUnsavedGuard(() => dirty)

  // The estimate refuses what saving would, so it also checks the form as it is filled in.
  const [settled] = useDebouncedValue(draft, 400)
  const estimate = useQuery({
    queryKey: ['/agents/{id}/estimate', path, settled, saved],
    queryFn: ({ signal }) => request('post', '/agents/{id}/estimate', { path, body: settled, signal }),
    enabled: !firstMistake && settled === draft,
    placeholderData: keepPreviousData,
    gcTime: 0,
  })

  const saving = useAction((body: Patch) => request('patch', '/agents/{id}', { path, body }), {
    refresh: ['/agents'],
    done: common('saved'),
    quiet: true,
    // What was typed while the request was under way is still to be saved.
    onSuccess: (_, sent) => setEdits((now) => changesTo({ ...saved, ...(sent as Changes) }, now)),
  })

  const errors: Errors = {
    ...(settled === draft && estimate.error?.fields),
    ...(saving.variables === draft && saving.error?.fields),
    ...(submitted && mistakes),
  }
  return {
    agent,
    saved,
    values,
    /** The unsaved changes, as the API takes them for an update or a simulation. */
    draft,
    dirty,
    errors,
    estimate: estimate.data,
    saving: saving.isPending,
    set: (changes: Changes) => setEdits((now) => ({ ...now, ...changes })),
    discard: () => setEdits({}),
    save() {
      if (!dirty || saving.isPending) return
      setSubmitted(!!firstMistake)
      if (firstMistake) return onRefused(firstMistake)
      saving.mutate(draft, {
        onError(error) {
          toast.failed(error)
          onRefused(Object.keys(error.fields)[0] ?? '')
        },
      })
    },
  }
}

type AgentForm = ReturnType<typeof useAgentEditor>

export const AgentFormContext = createContext<AgentForm | null>(null)

/** The form of the agent's page, for any of its tabs. */
export const useAgentForm = () => use(AgentFormContext) as AgentForm
