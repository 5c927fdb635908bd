import { useDebouncedValue } from '@mantine/hooks'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { createContext, use, useMemo, useState } from 'react'
import { type Body, request, type Schemas, useAction } from '@/api'
import { toast, useUnsavedGuard } from '@/ui'
import { type Changes, changesTo, type Errors, mistakesIn, valuesOf } from './draft'
import { useText } from './text'

type Patch = Body<'patch', '/agents/{id}/draft'>
type Stored = Schemas['VersionDraft']

/**
 * The one place where an agent is edited and saved. The form is the stored draft under this person's edits, and only
 * those are sent, so what a colleague saves meanwhile in other fields both shows here and survives.
 */
export function useAgentEditor(stored: Stored, onRefused: (field: string) => void) {
  const t = useText()
  const { agent } = stored
  const path = { id: agent.id }
  const [edits, setEdits] = useState<Changes>({})
  const [submitted, setSubmitted] = useState(false)
  const saved = useMemo(() => valuesOf(agent), [agent])
  const draft = useMemo(() => changesTo(saved, edits) as Patch, [saved, edits])
  const unpublished = useMemo(() => ({ ...stored.changes, ...draft }), [stored.changes, draft])
  const values = { ...saved, ...edits }
  const dirty = Object.keys(draft).length > 0
  const mistakes = mistakesIn(values)
  const [firstMistake] = Object.keys(mistakes)
  useUnsavedGuard(() => dirty)

  // The estimate refuses what saving would, so it also checks the form as it is filled in.
  const [settled] = useDebouncedValue(unpublished, 400)
  const estimate = useQuery({
    queryKey: ['/agents/{id}/estimate', path, settled, saved],
    queryFn: ({ signal }) => request('post', '/agents/{id}/estimate', { path, body: settled, signal }),
    enabled: !firstMistake && settled === unpublished,
    placeholderData: keepPreviousData,
    gcTime: 0,
  })

  const saving = useAction((body: Patch) => request('patch', '/agents/{id}/draft', { path, body }), {
    refresh: ['/agents'],
    quiet: true,
    // What was typed while the request was under way is still to be saved.
    onSuccess: (_, sent) => setEdits((now) => changesTo({ ...saved, ...(sent as Changes) }, now)),
  })

  const errors: Errors = {
    ...(settled === unpublished && estimate.error?.fields),
    ...(saving.variables === draft && saving.error?.fields),
    ...(submitted && mistakes),
  }
  return {
    agent,
    saved,
    values,
    stored,
    /** The stored draft differs from the live version. */
    drafted: stored.changed.length > 0,
    /** All that differs from the live version, saved or not, as a simulation takes it. */
    unpublished,
    dirty,
    errors,
    estimate: estimate.data,
    saving: saving.isPending,
    set: (changes: Changes) => setEdits((now) => ({ ...now, ...changes })),
    discard: () => setEdits({}),
    /** Saves the draft if need be, and goes on to `then` unless it is refused. */
    save(then?: (saved: Stored) => void) {
      if (saving.isPending) return
      if (!dirty) return then?.(stored)
      setSubmitted(!!firstMistake)
      if (firstMistake) return onRefused(firstMistake)
      saving.mutate(draft, {
        onSuccess: then ?? (() => toast.done(t('draftSaved'), t('draftSavedLead'))),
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
