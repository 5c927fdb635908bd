import { Badge, Text } from '@mantine/core'
import { IconHierarchy2, IconShieldCheck, IconSparkles, IconTool, IconUserShare } from '@tabler/icons-react'
import { Fragment } from 'react'
import type { Schemas } from '@/api'
import { useFormat } from '@/i18n/format'
import { StatusBadge } from '@/ui'
import { CallDetails, useEffectsSummary } from './CallDetails'
import { Bar, Cost, Entry, Field, Payload, type Span } from './parts'
import { useText } from './text'
import classes from './trace.module.css'

type Step = Schemas['TurnStep']
type Clock = { span: Span; running: boolean }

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
export function Steps({ steps, span, running }: Clock & { steps: Step[] }) {
  const t = useText()
  return steps.map((step, index) => (
    <Fragment key={index}>
      {step.approval_id ? (
        <Entry marker={<IconShieldCheck />} tone="good" title={t('approved')} lead={t('approvedLead')} />
      ) : (
        <ModelEntry step={step} span={span} />
      )}
      {step.calls?.map((call, place) => (
        <CallEntry key={place} call={call} start={Date.parse(step.at) + step.duration_ms} {...{ span, running }} />
      ))}
    </Fragment>
  ))
}

function ModelEntry({ step, span }: { step: Step; span: Span }) {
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
      bar={<Bar start={Date.parse(step.at)} length={step.duration_ms} within={span} />}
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

function CallEntry({ call, start, span, running }: Clock & { call: Schemas['TurnCall']; start: number }) {
  const t = useText()
  const summary = useEffectsSummary(call.effects)
  // The journal tells a call that has not ended from one that never will only by its lack of a result.
  const unfinished = running && !call.result && !call.error
  const pending = { unknown: 'running', not_made: 'queued' } as const
  const status = unfinished && call.status in pending ? pending[call.status as keyof typeof pending] : call.status
  const problems = call.problems?.length ?? 0
  const Glyph = call.sub_agent ? IconHierarchy2 : call.handover ? IconUserShare : IconTool
  const title = (
    <>
      {call.sub_agent ? t('delegated', { name: call.sub_agent.name }) : <code>{call.tool || call.name}</code>}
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
      bar={call.duration_ms > 0 && <Bar start={start} length={call.duration_ms} within={span} />}
      open={status === 'failed' || problems > 0 || !!call.sub_agent}
    >
      <CallDetails call={call}>
        {!!call.steps?.length && (
          <ol className={classes.entries} data-nested>
            <Steps steps={call.steps} span={span} running={running} />
          </ol>
        )}
      </CallDetails>
    </Entry>
  )
}
