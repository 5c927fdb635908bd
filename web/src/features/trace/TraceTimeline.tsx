import { Alert, Loader, Text } from '@mantine/core'
import { IconSend } from '@tabler/icons-react'
import type { Schemas } from '@/api'
import { reasonName } from '@/features/inbox/words'
import { useFormat } from '@/i18n/format'
import { StatusBadge, type Tone } from '@/ui'
import { ElementView, Wall } from '@/whatsapp'
import { Prompt } from './Prompt'
import { Cost, Entry, type Span } from './parts'
import { Steps } from './Steps'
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

/** A running turn has no end yet, so its bars are scaled to what it has done so far. */
function spanOf({ started_at, ended_at, steps }: Trace): Span {
  const start = Date.parse(started_at)
  const ends = steps.map(
    ({ at, duration_ms, calls = [] }) =>
      Date.parse(at) + duration_ms + Math.max(0, ...calls.map((call) => call.duration_ms)),
  )
  return { start, length: Math.max(start + 1, Date.parse(ended_at ?? started_at), ...ends) - start }
}

/** One turn as a story: what the model said, the calls that it made and what went out. */
export function TraceTimeline({ trace }: { trace: Trace }) {
  const t = useText()
  const format = useFormat()
  const span = spanOf(trace)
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
        <div>
          <dt>{t('duration')}</dt>
          <dd>{format.duration(span.length)}</dd>
        </div>
        <div>
          <dt>{t('tokens')}</dt>
          <dd title={t('usage', tokens)}>{format.number(trace.input_tokens + trace.output_tokens)}</dd>
        </div>
        <div>
          <dt>{t('cost')}</dt>
          <dd>
            <Cost amounts={trace.cost} />
          </dd>
        </div>
      </dl>
      {trace.reason && (
        <Alert color={trace.outcome === 'failed' ? 'red' : 'yellow'} title={reasonName(trace.reason)} role="note">
          {trace.reason_detail}
        </Alert>
      )}
      <ol className={classes.entries}>
        <Steps steps={trace.steps} span={span} running={running} />
        {trace.messages.length > 0 && <Sent messages={trace.messages} simulated={trace.mode === 'simulation'} />}
        {running && <Entry marker={<Loader size={12} />} title={t('working')} />}
      </ol>
      {trace.prompt && <Prompt prompt={trace.prompt} />}
    </div>
  )
}

function Sent({ messages, simulated }: { messages: Message[]; simulated: boolean }) {
  const t = useText()
  const title = t('sent', { count: messages.length })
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
