import { Alert, Group, NativeSelect, Text, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { type ReactNode, useState } from 'react'
import { refresh, request, type Schemas, useAction } from '@/api'
import { DraftCheck } from '@/features/agent-tests/DraftCheck'
import { useAgentForm } from '@/features/agents/form'
import { Dialog, FormDialog, toast } from '@/ui'
import { Comparison } from './Comparison'
import { useText } from './text'

type Closable = { onClose(): void }
type ReleaseProps = Closable & {
  title: string
  submit: string
  release(note: string): Promise<Schemas['AgentConfig']>
  children: ReactNode
}

function ReleaseDialog({ release, children, ...dialog }: ReleaseProps) {
  const t = useText()
  const form = useForm({ initialValues: { note: '' } })
  // A refusal often means that someone else has changed the agent, which the dialog should then show.
  const action = useAction(({ note }: typeof form.values) => release(note).finally(() => refresh('/agents')), {
    form,
    onSuccess({ version }) {
      toast.done(t('nowLive', { number: version }))
      dialog.onClose()
    },
  })
  return (
    <FormDialog size="lg" form={form} action={action} {...dialog}>
      {children}
      <TextInput
        label={t('note')}
        placeholder={t('noteExample')}
        maxLength={2000}
        data-autofocus
        {...form.getInputProps('note')}
      />
    </FormDialog>
  )
}

export function DraftProblem() {
  const t = useText()
  const { problem } = useAgentForm().stored
  return (
    problem && (
      <Alert color="red" title={t('unfit')}>
        {problem}
      </Alert>
    )
  )
}

export function PublishDialog({ onClose }: Closable) {
  const t = useText()
  const { agent, stored } = useAgentForm()
  const force = stored.base_version !== agent.version
  return (
    <ReleaseDialog
      title={t('publishTitle', { number: agent.version + 1 })}
      submit={t(force ? 'publishAnyway' : 'publish')}
      release={(note) =>
        request('post', '/agents/{id}/draft/publish', {
          path: { id: agent.id },
          body: { note, force, updated_at: stored.updated_at, live_version: agent.version },
        })
      }
      onClose={onClose}
    >
      <Text c="dimmed">{t('publishLead')}</Text>
      <DraftProblem />
      {force && (
        <Alert color="yellow" title={t('stale', { number: agent.version })}>
          {t('staleLead')}
        </Alert>
      )}
      <Comparison agentId={agent.id} from="live" to="draft" />
      <DraftCheck />
    </ReleaseDialog>
  )
}

export function RestoreDialog({ number, onClose }: Closable & { number: number }) {
  const t = useText()
  const { id } = useAgentForm().agent
  return (
    <ReleaseDialog
      title={t('restoreTitle', { number })}
      submit={t('restore')}
      release={(note) =>
        request('post', '/agents/{id}/versions/{number}/restore', { path: { id, number }, body: { note } })
      }
      onClose={onClose}
    >
      <Text c="dimmed">{t('restoreLead')}</Text>
      <Comparison agentId={id} from="live" to={String(number)} />
    </ReleaseDialog>
  )
}

export type Sides = { from: string; to: string }

export function CompareDialog({ first, onClose }: Closable & { first: Sides }) {
  const t = useText()
  const { agent, drafted } = useAgentForm()
  const [sides, setSides] = useState(first)
  const numbers = Array.from({ length: Math.min(agent.version, 1000) }, (_, age) => agent.version - age)
  const options = [
    ...(drafted ? [{ value: 'draft', label: t('draft') }] : []),
    ...numbers.map((number) => ({ value: String(number), label: t('numbered', { number }) })),
  ]
  return (
    <Dialog title={t('compareTitle')} size="xl" onClose={onClose}>
      <Group grow>
        {(['from', 'to'] as const).map((side) => (
          <NativeSelect
            key={side}
            label={t(side)}
            data={options}
            value={sides[side]}
            onChange={(event) => setSides({ ...sides, [side]: event.target.value })}
          />
        ))}
      </Group>
      <Comparison agentId={agent.id} {...sides} />
    </Dialog>
  )
}
