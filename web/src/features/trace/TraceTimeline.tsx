import { Alert, Loader, Text } from '@mantine/core'
import { IconSend } from '@tabler/icons-react'
import type { Schemas } from '@/api'
import { reasonName } from '@/features/inbox/words'
import { useFormat } from '@/i18n/format'
import { StatusBadge, type Tone } from '@/ui'
import { ElementView, Wall } from '@/whatsapp'
import { Prompt } from './Prompt'
import { Cost, Entry } from './parts'
import { Steps, workTime } from './Steps'
import { useText } from './text'
import classes from './trace.module.css'

type Trace = Schemas['TurnTrace']
type Message = Schemas['InboxMessage']

const outcomes = { running: 'info', answered: 'good', failed: 'bad', interrupted: 'warning' } as const
const deliveries: Partial<Record<Message['state'], Tone>> = {
  sent: 'good',
  delivered: 'good',
  read: 'good',
  failed: 'bad',
  parked: 'warning',
  unconfirmed: 'warning',
}

const waits = (steps: Trace['steps'] = []): boolean =>
  steps.some(({ calls = [] }) => calls.some((call) => call.status === 'waiting' || waits(call.steps)))

/** One turn as a story: what the model said, the calls that it made and what went out. */
export function TraceTimeline({ trace }: { trace: Trace }) {
  const t = useText()
  const format = useFormat()
  const total = workTime(trace.steps)
  // In a simulation the clock also counts the time that the tester took to allow a call.
  const simulated = trace.mode === 'simulation'
  const duration = trace.ended_at && !simulated ? Date.parse(trace.ended_at) - Date.parse(trace.started_at) : total
  const running = trace.outcome === 'running'
  const tokens = { input: format.number(trace.input_tokens), output: format.number(trace.output_tokens) }
  return (
    <div className={classes.trace}>
      <dl className={classes.summary}>
        <div>
          <dt>{t(trace.mode === 'copilot' ? 'copilotOutcome' : 'outcome')}</dt>
          <dd>
            <StatusBadge tone={outcomes[trace.outcome]}>{t(`turn.${trace.outcome}`)}</StatusBadge>
          </dd>
        </div>
        {trace.agent_version && (
          <div>
            <dt>{t('version')}</dt>
            <dd>{trace.draft ? t('draft') : trace.agent_version}</dd>
          </div>
        )}
        <div>
          <dt>{t('duration')}</dt>
          <dd>{format.duration(duration)}</dd>
        </div>
        <div>
          <dt>{t('tokens')}</dt>
          <dd title={t('usage', tokens)}>{format.number(trace.input_tokens + trace.output_tokens)}</dd>
        </div>
        <div>
          <dt>{t('cost')}</dt>
          <dd>{trace.expired ? '—' : <Cost amounts={trace.cost} />}</dd>
        </div>
      </dl>
      {trace.expired && (
        <Alert color="gray" title={t('expired')} role="note">
          {t('expiredBody')}
        </Alert>
      )}
      {trace.reason && (
        <Alert color={trace.outcome === 'failed' ? 'red' : 'yellow'} title={reasonName(trace.reason)} role="note">
          {trace.reason_detail}
        </Alert>
      )}
      <ol className={classes.entries}>
        <Steps steps={trace.steps} start={0} total={total} running={running} />
        {trace.messages.length > 0 && <Sent messages={trace.messages} simulated={simulated} />}
        {running && !(simulated && waits(trace.steps)) && <Entry marker={<Loader size={12} />} title={t('working')} />}
      </ol>
      {trace.prompt && <Prompt prompt={trace.prompt} />}
    </div>
  )
}

function Sent({ messages, simulated }: { messages: Message[]; simulated: boolean }) {
  const t = useText()
  const title = t('sent', { count: messages.filter(({ state }) => state !== 'note').length })
  // The simulator's phone draws the same messages, and they have no delivery.
  if (simulated) return <Entry marker={<IconSend />} tone="good" title={title} />
  return (
    <Entry marker={<IconSend />} title={title} open>
      <Wall className={classes.wall}>
        {messages.map(({ id, element, state, error, attempts = 0 }) => (
          <div key={id} className={classes.delivery}>
            {element && <ElementView element={element} />}
            <div>
              <StatusBadge tone={deliveries[state] ?? 'neutral'}>{t(`message.${state}`)}</StatusBadge>
              <Text span size="xs" ml="xs">
                {[attempts > 1 && t('attempts', { count: attempts }), error].filter(Boolean).join(' · ')}
              </Text>
            </div>
          </div>
        ))}
      </Wall>
    </Entry>
  )
}
