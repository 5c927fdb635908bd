import { Button, CopyButton } from '@mantine/core'
import { IconCheck, IconLink } from '@tabler/icons-react'
import { useGet } from '@/api'
import { useSession } from '@/shell/session'
import { Loaded, useCommonText } from '@/ui'
import { TraceTimeline } from './TraceTimeline'
import { useText } from './text'

/** Reads a turn, and again each second while it runs. */
export const useTurn = (id: string) =>
  useGet('/turns/{id}', {
    path: { id },
    staleTime: 0,
    refetchInterval: ({ state }) => state.data?.outcome === 'running' && 1000,
  })

export function StoredTrace({ turnId }: { turnId: string }) {
  return <Loaded query={useTurn(turnId)}>{(trace) => <TraceTimeline trace={trace} />}</Loaded>
}

/** Copies the address of a turn's page. It names the tenant, for a colleague who belongs to several. */
export function CopyLink({ turnId }: { turnId: string }) {
  const t = useText()
  const common = useCommonText()
  const { tenant } = useSession()
  return (
    <CopyButton value={`${location.origin}/turns/${turnId}?tenant=${tenant?.tenant_id}`}>
      {({ copied, copy }) => (
        <Button
          variant="default"
          onClick={copy}
          leftSection={copied ? <IconCheck size={16} /> : <IconLink size={16} />}
        >
          {copied ? common('copied') : t('copyLink')}
        </Button>
      )}
    </CopyButton>
  )
}
