import { Badge, Text } from '@mantine/core'
import { IconHierarchy2, IconShieldCheck, IconSparkles, IconTool, IconUserShare } from '@tabler/icons-react'
import { Fragment } from 'react'
import type { Schemas } from '@/api'
import { useFormat } from '@/i18n/format'
import { StatusBadge } from '@/ui'
import { CallDetails, useEffectsSummary } from './CallDetails'
import { Bar, Cost, Entry, Field, Payload } from './parts'
import { useText } from './text'
import classes from './trace.module.css'

type Step = Schemas['TurnStep']
type Call = Schemas['TurnCall']
type Clock = { start: number; total: number; running: boolean }

const callTime = ({ duration_ms, steps = [] }: Call): number => Math.max(duration_ms, workTime(steps))

/** How long the steps worked, without any wait for a person between them. A step's calls run side by side. */
export const workTime = (steps: Step[]) =>
  steps.reduce((time, { duration_ms, calls = [] }) => time + duration_ms + Math.max(0, ...calls.map(callTime)), 0)

const tones = {
  ok: 'good',
  failed: 'bad',
  unknown: 'warning',
  not_made: 'neutral',
  waiting: 'warning',
  running: 'info',
  queued: 'neutral',
} as const

/** Each answer of the model, followed by the calls that it asked for. */
export function Steps({ steps, ...clock }: Clock & { steps: Step[] }) {
  const t = useText()
  return steps.map((step, index) => {
    const start = clock.start + workTime(steps.slice(0, index))
    return (
      <Fragment key={index}>
        {step.approval_id ? (
          <Entry marker={<IconShieldCheck />} tone="good" title={t('approved')} lead={t('approvedLead')} />
        ) : (
          <ModelEntry step={step} {...clock} start={start} />
        )}
        {step.calls?.map((call, place) => (
          <CallEntry key={place} call={call} {...clock} start={start + step.duration_ms} />
        ))}
      </Fragment>
    )
  })
}

function ModelEntry({ step, start, total }: Clock & { step: Step }) {
  const t = useText()
  const { number } = useFormat()
  const { usage, calls = [] } = step
  const did = calls.length ? t('chose', { count: calls.length }) : t(step.text ? 'wrote' : 'saidNothing')
  const title = (
    <>
      {step.error ? t('modelFailed') : did}
      {step.dropped && !step.error && <Badge color="gray">{t('dropped')}</Badge>}
    </>
  )
  const facts = [
    t('usage', { input: number(usage.input), output: number(usage.output) }),
    usage.cached && t('cached', { tokens: number(usage.cached) }),
    usage.reasoning && t('reasoning', { tokens: number(usage.reasoning) }),
    step.attempts > 1 && t('attempts', { count: step.attempts }),
  ]
  return (
    <Entry
      marker={<IconSparkles />}
      tone={step.error ? 'bad' : step.dropped ? 'neutral' : 'accent'}
      title={title}
      lead={step.error || step.text}
      bar={<Bar start={start} length={step.duration_ms} total={total} />}
    >
      <Text size="xs" c="dimmed">
        {[step.model, ...facts].filter(Boolean).join(' · ')} · <Cost amounts={step.cost} />
      </Text>
      {step.dropped && !step.error && <Text size="xs">{t('droppedLead')}</Text>}
      {step.error && <Payload text={step.error} />}
      {step.text && <Payload text={step.text} />}
      {!!step.adjustments?.length && (
        <Field label={t('adjustments')}>
          <Payload text={step.adjustments.join('\n')} />
        </Field>
      )}
    </Entry>
  )
}

function CallEntry({ call, start, total, running }: Clock & { call: Call }) {
  const t = useText()
  const summary = useEffectsSummary(call.effects)
  // The journal tells a call that has not ended from one that never will only by its lack of a result.
  const unfinished = running && !call.result && !call.error
  const pending = { unknown: 'running', not_made: 'queued' } as const
  const status = unfinished && call.status in pending ? pending[call.status as keyof typeof pending] : call.status
  const problems = call.problems?.length ?? 0
  const toPeople = !call.server_id && (call.name === 'hand_over' || call.name === 'ask_colleague') && call.name
  const Glyph = call.sub_agent ? IconHierarchy2 : toPeople ? IconUserShare : IconTool
  const name = toPeople ? t(toPeople) : <code>{call.tool || call.name}</code>
  const title = (
    <>
      {call.sub_agent ? t('delegated', { name: call.sub_agent.name }) : name}
      {status !== 'ok' && <StatusBadge tone={tones[status]}>{t(`call.${status}`)}</StatusBadge>}
      {problems > 0 && <StatusBadge tone="warning">{t('problems', { count: problems })}</StatusBadge>}
    </>
  )
  return (
    <Entry
      marker={<Glyph />}
      tone={tones[status]}
      title={title}
      lead={call.error || call.handover?.reason || summary}
      bar={call.duration_ms > 0 && <Bar start={start} length={callTime(call)} total={total} />}
      open={status === 'failed' || problems > 0 || !!call.sub_agent}
    >
      <CallDetails call={call}>
        {!!call.steps?.length && (
          <ol className={classes.entries} data-nested>
            <Steps steps={call.steps} start={start} total={total} running={running} />
          </ol>
        )}
      </CallDetails>
    </Entry>
  )
}
