import { Button, Code, Group, Text, TextInput } from '@mantine/core'
import { useState } from 'react'
import type { Schemas } from '@/api'
import { JsonTree } from '@/ui'
import classes from './phone.module.css'
import { useText } from './text'

type Props = { request: Schemas['SimulationRequest']; onDecide(decision: Schemas['ApprovalDecision']): void }

/** What waits for the tester: leave to run a tool for real, an attendant's approval or a colleague's answer. */
export function Request({ request: { kind, pause, tool, text, options = [], arguments: given }, onDecide }: Props) {
  const t = useText()
  const [answer, setAnswer] = useState('')
  const about = kind === 'question' ? 'question' : pause ? 'pause' : 'approval'
  const button = (label: string, decision: Schemas['ApprovalDecision'], variant = 'default') => (
    <Button key={label} size="xs" variant={variant} onClick={() => onDecide(decision)}>
      {label}
    </Button>
  )
  return (
    <section className={classes.request} aria-label={t(about)}>
      <div role="alert">
        <Text fw={650}>{t(about)}</Text>
        <Text size="xs">
          {tool && <Code>{tool}</Code>} {pause ? t('pauseLead') : text}
        </Text>
      </div>
      {kind === 'question' ? (
        <>
          <Group gap={6}>{options.map((option) => button(option, { decision: 'answer', answer: option }))}</Group>
          <form
            onSubmit={(event) => {
              event.preventDefault()
              onDecide({ decision: 'answer', answer })
            }}
          >
            <TextInput
              size="xs"
              aria-label={t('yourAnswer')}
              placeholder={t('yourAnswer')}
              value={answer}
              onChange={({ target }) => setAnswer(target.value)}
            />
            <Group gap={6} mt="xs">
              <Button type="submit" size="xs" disabled={!answer.trim()}>
                {t('answer')}
              </Button>
              {button(t('decline'), { decision: 'deny' })}
            </Group>
          </form>
        </>
      ) : (
        <>
          {Object.keys(given ?? {}).length > 0 && <JsonTree value={given} />}
          {!pause && <Text size="xs">{t('approvalLead')}</Text>}
          <Group gap={6}>
            {button(t(pause ? 'run' : 'approve'), { decision: 'allow' }, 'filled')}
            {button(t(pause ? 'dontRun' : 'deny'), { decision: 'deny' })}
            {pause && button(t('always'), { decision: 'always_allow' })}
          </Group>
        </>
      )}
    </section>
  )
}
