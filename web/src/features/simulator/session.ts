import { useLocalStorage, useSessionStorage } from '@mantine/hooks'
import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { queryClient, queryFor, refresh, request, type Schemas, useAction } from '@/api'

export type Simulation = Schemas['Simulation']
export type Contact = Schemas['SimulationContact']
export type Session = ReturnType<typeof useSimulation>

type Move = { say: Schemas['SimulationUtterance'] } | { approval: string; decide: Schemas['ApprovalDecision'] }

const atOnce = { getInitialValueInEffect: false }
const someone: Contact = { name: 'Maria Souza', phone: '5511999990000' }

const queryOf = (id: string) =>
  queryFor('/simulations/{id}', {
    path: { id },
    enabled: !!id,
    refetchInterval: ({ state }) => !state.error && state.data?.state === 'running' && 400,
  })

/** An agent's simulation, which begins with the first message and outlasts a reload. Each move brings the draft up to date. */
export function useSimulation(agentId: string, draft: Schemas['AgentPatch']) {
  const [id, setId] = useSessionStorage({ key: `prosa.simulation.${agentId}`, defaultValue: '', ...atOnce })
  const [contact, setContact] = useLocalStorage({ key: `prosa.contact.${agentId}`, defaultValue: someone, ...atOnce })
  const query = useQuery(queryOf(id))
  const expired = query.error?.status === 404
  const simulation = expired ? undefined : query.data

  async function show(next: Simulation) {
    const { queryKey } = queryOf(next.id)
    await queryClient.cancelQueries({ queryKey })
    queryClient.setQueryData(queryKey, next)
    setId(next.id)
  }

  // A refusal of the draft is shown only until the form changes.
  const [played, setPlayed] = useState(draft)

  async function play(move: Move) {
    setPlayed(draft)
    const setup = { contact, draft }
    const ready = await (id && !expired
      ? request('patch', '/simulations/{id}', { path: { id }, body: setup })
      : request('post', '/simulations', { body: { agent_id: agentId, ...setup } }))
    // Whoever goes on testing after a hand-over wants the agent to answer.
    const hand_back = ready.status === 'waiting' || ready.status === 'human'
    return 'say' in move
      ? request('post', '/simulations/{id}/messages', { path: { id: ready.id }, body: { ...move.say, hand_back } })
      : request('post', '/simulations/{id}/approvals/{approval_id}/decide', {
          path: { id: ready.id, approval_id: move.approval },
          body: { ...move.decide, hand_back },
        })
  }

  const action = useAction(
    (move: Move) =>
      play(move).then(show, async (error) => {
        await refresh('/simulations')
        throw error
      }),
    { quiet: true },
  )

  return {
    simulation,
    contact,
    setContact,
    /** The agent is answering, or is about to. */
    working: action.isPending || simulation?.state === 'running',
    error: (played === draft ? action.error : null) ?? (expired ? null : query.error),
    move: action.mutate,
    restart() {
      action.reset()
      setId('')
    },
  }
}
