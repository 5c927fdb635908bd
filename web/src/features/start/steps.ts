import { useLocalStorage } from '@mantine/hooks'
import { type Schemas, useGet } from '@/api'
import { useSession } from '@/shell/session'

const order = ['model', 'mcp_server', 'agent', 'tried', 'number', 'answered'] as const

export type Step = {
  name: (typeof order)[number]
  state: 'done' | 'skipped' | 'open'
  /** Where it is done, or once done, where its result is. */
  to: string
}

/** The checklist's steps, and the first that is still open. */
export function useSteps(refetchInterval?: number) {
  const query = useGet('/checklist', { staleTime: 0, refetchInterval })
  const agent = useGet('/agents', { query: { limit: 1 }, enabled: !!query.data?.agent }).data?.items[0]
  const [skipped, setSkipped] = useLocalStorage({
    key: `prosa.skipped-mcp.${useSession().tenant?.tenant_id}`,
    defaultValue: false,
    getInitialValueInEffect: false,
  })
  const simulator = agent ? `/agents/${agent.id}` : '/agents'
  const places = {
    model: ['/settings/providers/new', '/settings/providers'],
    mcp_server: ['/mcp-servers/new', '/mcp-servers'],
    agent: ['/agents/new', '/agents'],
    tried: [simulator, simulator],
    number: ['/settings/channels/new', '/settings/channels'],
    answered: ['/start', '/inbox'],
  } as const

  function stepOf(name: Step['name'], checklist: Schemas['OverviewChecklist']): Step {
    const [doing, result] = places[name]
    if (checklist[name]) return { name, state: 'done', to: result }
    // An agent made without a server, or one that already answers, says as much as the button does.
    const passed = checklist.answered || (name === 'mcp_server' && (skipped || checklist.agent))
    return { name, state: passed ? 'skipped' : 'open', to: doing }
  }

  const { data } = query
  const steps = data ? order.map((name) => stepOf(name, data)) : []
  return { query, steps, next: steps.find(({ state }) => state === 'open'), skipServer: () => setSkipped(true) }
}
