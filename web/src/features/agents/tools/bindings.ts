import type { Schemas } from '@/api'
import { type Binding, type Errors, keyOf, same } from '../draft'
import { useAgentForm } from '../form'

/** A tool of a server or a built-in one, as the form needs to know it. */
export type Tool = Pick<Schemas['MCPServerTool'], 'name' | 'title' | 'description' | 'input_schema' | 'problem'> & {
  server?: Schemas['MCPServer']
  parameters: Schemas['ToolschemaParameter'][]
  read_only: boolean
  idempotent: boolean
}

export const referenceTo = ({ server, name }: Pick<Tool, 'server' | 'name'>): Binding => ({
  server_id: server?.id,
  name,
})

/** What applies to a tool whose binding names no permission. */
export function permissionBy(mode: string, readOnly: boolean) {
  if (mode === 'ask_always' || (mode === 'ask_writes' && !readOnly)) return 'ask'
  return mode === 'read_only' && !readOnly ? 'deny' : 'allow'
}

/** Reads and changes the form's bindings by tool, whatever their place in the list. */
export function useBindings() {
  const { agent, saved, values, errors, estimate, set } = useAgentForm()
  const find = <One extends Pick<Binding, 'server_id' | 'name'>>(list: One[] = [], tool: Binding) =>
    list.find(({ server_id, name }) => name === tool.name && server_id === tool.server_id)
  const of = (tool: Binding) => find(values.tools, tool)
  function remove(tools: Binding[]) {
    const gone = new Set(tools.map(keyOf))
    set({ tools: values.tools.filter((binding) => !gone.has(keyOf(binding))) })
  }
  return {
    of,
    remove,
    /** A tool that was switched off gets its saved settings back, so that a slip never frees a fixed parameter. */
    add(tools: Binding[]) {
      const added = tools.filter((tool) => !of(tool)).map((tool) => find(saved.tools, tool) ?? tool)
      set({ tools: [...values.tools, ...added] })
    },
    put(next: Binding) {
      const old = of(next)
      // A built-in tool needs no binding, so one that sets nothing goes.
      if (same(next, { name: next.name })) remove([next])
      else
        set({
          tools: old ? values.tools.map((binding) => (binding === old ? next : binding)) : [...values.tools, next],
        })
    },
    tokens: (tool: Binding) => find(estimate?.tools, tool)?.tokens,
    /** Why the saved binding cannot be called, until it is edited. */
    problem: (tool: Binding) =>
      same(of(tool), find(saved.tools, tool)) ? find(agent.tools, tool)?.problem : undefined,
    /** The API's refusals, by paths within the binding. */
    errors(tool: Binding): Errors {
      const prefix = `tools.${values.tools.indexOf(of(tool) as Binding)}.`
      const own = Object.entries(errors).filter(([path]) => path.startsWith(prefix))
      return Object.fromEntries(own.map(([path, message]) => [path.slice(prefix.length), message]))
    },
  }
}
