import { Alert, Code, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api'
import { useText as useInboxText } from '@/features/inbox/text'
import { useFormat } from '@/i18n/format'
import { JsonTree } from '@/ui'
import { ElementView, Wall } from '@/whatsapp'
import { Field, Payload } from './parts'
import { useText } from './text'
import classes from './trace.module.css'

/** What a result's keys asked for, in a line. */
export function useEffectsSummary(effects: Schemas['Effects'] = {}) {
  const t = useText()
  const format = useFormat()
  const statusName = useInboxText()
  const { send, status, status_name, add_tags, remove_tags, event, final } = effects
  const value = event?.value === undefined ? '' : ` (${format.money(event.value, event.currency)})`
  return [
    send?.length && t('sends', { count: send.length }),
    status && t('setsStatus', { name: status_name || statusName(status as Schemas['Simulation']['status']) }),
    add_tags?.length && t('addsTags', { tags: add_tags.join(', ') }),
    remove_tags?.length && t('removesTags', { tags: remove_tags.join(', ') }),
    event && t('converts', { name: event.name + value }),
    final && t('final'),
  ]
    .filter(Boolean)
    .join(' · ')
}

/** All that is known of a call. The children are a sub-agent's steps, between the task and the answer. */
export function CallDetails({ call, children }: { call: Schemas['TurnCall']; children: ReactNode }) {
  const t = useText()
  const { effects, problems = [] } = call
  const task = call.sub_agent && (call.arguments as { task?: string } | undefined)?.task
  const added = call.arguments !== undefined && !task && differ(call.arguments, call.model_arguments)
  return (
    <>
      {call.status === 'waiting' && <Text size="xs">{t('waitingLead')}</Text>}
      {call.error && (
        <Alert color="red" role="note" p="xs">
          {call.error}
        </Alert>
      )}
      {problems.length > 0 && (
        <Alert color="yellow" role="note" p="xs" title={t('problemsTitle')}>
          {problems.map(({ path, message }, index) => (
            <div key={index}>
              <Code>{path}</Code> {message}
            </div>
          ))}
        </Alert>
      )}
      {call.ignored && (
        <Alert color="gray" role="note" p="xs" title={t('ignored')}>
          {call.ignored}
        </Alert>
      )}
      <Field label={t(task ? 'task' : 'modelArguments')}>
        <Payload text={task || call.model_arguments || '{}'} />
      </Field>
      {added && (
        <Field label={t('arguments')}>
          <JsonTree value={call.arguments} />
        </Field>
      )}
      {children}
      {call.result && (
        <Field label={t('result')}>
          <Payload text={call.result} />
        </Field>
      )}
      {!!effects?.send?.length && (
        <Field label={t('elements')}>
          <Wall className={classes.wall}>
            {effects.send.map((element, index) => (
              <ElementView key={index} element={element} tail={index === 0} />
            ))}
          </Wall>
        </Field>
      )}
      {call.raw_result && (
        <details>
          <summary className={classes.label}>{t('rawResult')}</summary>
          <Payload text={call.raw_result} />
        </details>
      )}
      {call.idempotency_key && (
        <Text size="xs" c="dimmed">
          {t('attempts', { count: call.attempts })} · {t('key')} <code>{call.idempotency_key}</code>
        </Text>
      )}
    </>
  )
}

/** Whether the server got other parameters than the model wrote, as it does when some are fixed. */
function differ(sent: unknown, written: string) {
  try {
    const own = JSON.parse(written || '{}')
    return Object.entries(sent ?? {}).some(([name, value]) => JSON.stringify(value) !== JSON.stringify(own[name]))
  } catch {
    return true
  }
}
