import { Code, Text, VisuallyHidden } from '@mantine/core'
import { IconBulb, IconCircleCheck, IconCircleDashed, IconCircleX } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api'
import { useFormat } from '@/i18n/format'
import { reveal, Section } from '@/ui'
import classes from '../mcp.module.css'
import { ToolRow } from '../ToolRow'
import { Exchanges } from './Exchanges'
import { Failure } from './Failure'
import { useText } from './text'

type Props = { report: Schemas['McpcheckReport']; stdio: boolean }

/** What a test of the connection found. */
export function Report({ report, stdio, actions }: Props & { actions?: ReactNode }) {
  const t = useText()
  const format = useFormat()
  const { ok, server, tools } = report
  const facts = server && [
    [server.name, server.version].filter(Boolean).join(' '),
    `MCP ${server.protocol_version}`,
    ok && t('cost', { tokens: format.number(report.tokens) }),
  ]
  return (
    <div ref={reveal} tabIndex={-1} className={classes.outcome}>
      <Section
        title={ok ? t('found', { count: tools.length }) : t('broken')}
        description={facts?.filter(Boolean).join(' · ')}
        actions={actions}
      >
        {!ok && <Steps report={report} stdio={stdio} />}
        <Advice advice={report.advice} />
        {tools.length > 0 && (
          <ul className={classes.tools} data-boxed>
            {tools.map((tool, index) => (
              <ToolRow
                key={index}
                tool={tool}
                aside={
                  <Text size="xs" c="dimmed">
                    {t('tokens', { tokens: format.number(tool.tokens) })}
                  </Text>
                }
              >
                <Advice advice={tool.advice} />
              </ToolRow>
            ))}
          </ul>
        )}
        <Exchanges exchanges={report.exchanges} failed={!ok} />
      </Section>
    </div>
  )
}

const order = ['address', 'dns', 'connect', 'tls', 'auth', 'initialize', 'list'] as const
const marks = { passed: IconCircleCheck, failed: IconCircleX, skipped: IconCircleDashed }

function Steps({ report, stdio }: Props) {
  const t = useText()
  const secure = report.exchanges.some(({ target }) => target.includes('https://'))
  const needless: string[] = stdio ? ['address', 'dns', 'tls', 'auth'] : secure ? [] : ['tls']
  const steps = order.filter((step) => step === report.step || !needless.includes(step))
  const stop = steps.indexOf(report.step ?? 'initialize')
  return (
    <ol className={classes.steps} aria-label={t('steps')}>
      {steps.map((step, index) => {
        const state = index < stop ? 'passed' : index === stop ? 'failed' : 'skipped'
        const Mark = marks[state]
        return (
          <li key={step} data-state={state}>
            <Mark size={20} />
            <span>
              {t(step)}
              <VisuallyHidden>: {t(state)}</VisuallyHidden>
            </span>
            {state === 'failed' && <Failure step={step} error={report.error} hint={report.hint} />}
          </li>
        )
      })}
    </ol>
  )
}

function Advice({ advice }: { advice: Schemas['McpcheckAdvice'][] }) {
  const t = useText()
  return advice.map(({ code, parameters }) => (
    <div key={code} className={classes.advice}>
      <IconBulb size={16} />
      <span>
        {t(code)} {parameters && <Code>{parameters.join(', ')}</Code>}
      </span>
    </div>
  ))
}
