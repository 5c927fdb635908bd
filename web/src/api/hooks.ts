import {
  type keepPreviousData,
  QueryClient,
  queryOptions,
  type UseQueryOptions,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from '@tanstack/react-query'
import { useMemo } from 'react'
import { toast } from '@/ui/toast'
import { type Untyped, untypedRequest } from './client'
import { Problem } from './problem'
import type { AnyPath, Arguments, Item, ListPath, Path, Reply } from './types'

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: Problem
  }
}

/** Keys are `[path, { path, query }]`, followed by 'pages' or 'all' for those hooks. */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: 10_000,
      retry: (failures, { status }) => failures < 2 && (status === 0 || status >= 500),
    },
    // Held until the connection returns, a change could land long after its author gave up on it.
    mutations: { networkMode: 'always' },
  },
})

/** Reads again all that is shown of these paths and of those below them. */
export const refresh = (...paths: AnyPath[]) =>
  queryClient.invalidateQueries({
    predicate: ({ queryKey }) => paths.some((path) => `${queryKey[0]}/`.startsWith(`${path}/`)),
  })

type Options = {
  enabled?: boolean
  staleTime?: number
  refetchInterval?: number | false
  placeholderData?: typeof keepPreviousData
}
type GetOptions<Data> = Omit<UseQueryOptions<Data>, 'queryKey' | 'queryFn'>
type Page<One> = { items: One[]; next_cursor?: string | null }

function split<Rest>(input: unknown) {
  const { path, query, ...options } = (input ?? {}) as Untyped
  return [{ path, query }, options as Rest] as const
}

/** The options of a GET's query, for `useQueries`, `ensureQueryData` or its typed `queryKey`. */
export function queryFor<P extends Path<'get'>>(path: P, ...[input]: Arguments<'get', P, GetOptions<Reply<'get', P>>>) {
  const [params, options] = split<GetOptions<Reply<'get', P>>>(input)
  return queryOptions<Reply<'get', P>>({
    ...options,
    queryKey: [path, params],
    queryFn: ({ signal }) => untypedRequest('get', path, { ...params, signal }) as Promise<Reply<'get', P>>,
  })
}

/** Reads one thing: `useGet('/agents/{id}', { path: { id }, enabled })`. */
export function useGet<P extends Path<'get'>>(path: P, ...input: Arguments<'get', P, GetOptions<Reply<'get', P>>>) {
  return useQuery(queryFor(path, ...input))
}

const readPage = <One>(path: string, params: Untyped, query: object, signal: AbortSignal) =>
  untypedRequest('get', path, { ...params, query: { ...params.query, ...query }, signal }) as Promise<Page<One>>

/** Reads a list a page at a time. `items` holds the pages read so far. */
export function usePages<P extends ListPath>(path: P, ...[input]: Arguments<'get', P, Options>) {
  const [params, options] = split<Options>(input)
  const query = useInfiniteQuery({
    ...options,
    queryKey: [path, params, 'pages'],
    queryFn: ({ pageParam: cursor, signal }) => readPage<Item<P>>(path, params, { cursor }, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
  })
  const items = useMemo(() => query.data?.pages.flatMap((page) => page.items) ?? [], [query.data])
  return { ...query, items }
}

/** Reads the whole of a list that has a small limit, as for a select. */
export function useAll<P extends ListPath>(path: P, ...[input]: Arguments<'get', P, Options>) {
  const [params, options] = split<Options>(input)
  return useQuery({
    ...options,
    queryKey: [path, params, 'all'],
    async queryFn({ signal }) {
      const items: Item<P>[] = []
      let cursor: string | null | undefined
      do {
        const page = await readPage<Item<P>>(path, params, { cursor, limit: 200 }, signal)
        items.push(...page.items)
        cursor = page.next_cursor
      } while (cursor)
      return items
    },
  })
}

type Form = {
  setErrors(errors: Record<string, string>): void
  getInputNode(path: string): HTMLElement | null
}

type ActionOptions<In, Out> = {
  /** The paths that the action changes. They are read again before `onSuccess`. */
  refresh?: AnyPath[]
  /** A Mantine form whose fields are named as the body's. A refusal is shown beside its field. */
  form?: Form
  /** The toast that confirms it. */
  done?: string
  /** No toast on failure, for a screen that shows `error` itself. */
  quiet?: boolean
  onSuccess?: (reply: Out, input: In) => unknown
}

/** A mutation whose failure is always seen: beside the field at fault, or else in a toast. */
export function useAction<Out, In = void>(run: (input: In) => Promise<Out>, options: ActionOptions<In, Out> = {}) {
  return useMutation({
    mutationFn: (input: In) => run(input),
    async onSuccess(reply, input) {
      await refresh(...(options.refresh ?? []))
      if (options.done) toast.done(options.done)
      await options.onSuccess?.(reply, input)
    },
    onError(error) {
      const fields = error instanceof Problem ? error.fields : {}
      options.form?.setErrors(fields)
      const input = Object.keys(fields)
        .map((path) => options.form?.getInputNode(path))
        .find(Boolean)
      if (input) input.focus()
      else if (!options.quiet) toast.failed(error)
    },
  })
}
