import { Group, Switch } from '@mantine/core'
import { request, type Schemas, useAction } from '@/api'
import { StatusBadge, toast } from '@/ui'
import { useText } from './text'

type Props = { server: Schemas['MCPServerSummary'] }

const tones = { healthy: 'good', failing: 'bad', needs_sign_in: 'warning', disabled: 'neutral' } as const

export function Health({ server: { enabled, health, drifted } }: Props) {
  const t = useText()
  const state = enabled ? health.state : 'disabled'
  return (
    <Group gap={6}>
      <StatusBadge tone={tones[state]}>{t(state)}</StatusBadge>
      {drifted && <StatusBadge tone="info">{t('drifted')}</StatusBadge>}
    </Group>
  )
}

export function OnOff({ server: { id, name, enabled }, label }: Props & { label?: string }) {
  const t = useText()
  const set = useAction(
    (enabled: boolean) => request('patch', '/mcp-servers/{id}', { path: { id }, body: { enabled } }),
    {
      refresh: ['/mcp-servers'],
      onSuccess: (_, on) => (on ? toast.done(t('turnedOn')) : toast.done(t('turnedOff'), t('turnedOffLead'))),
    },
  )
  return (
    <Switch
      label={label}
      aria-label={t('enable', { name })}
      checked={set.isPending ? set.variables : enabled}
      onChange={(event) => set.mutate(event.target.checked)}
    />
  )
}
