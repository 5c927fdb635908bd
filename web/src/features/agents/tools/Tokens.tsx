import { Card, Group, Progress, Text } from '@mantine/core'
import type { Schemas } from '@/api'
import { useFormat } from '@/i18n/format'
import { useAgentForm } from '../form'
import { useText } from './text'
import classes from './tools.module.css'

const maxListed = 128

export function Tokens({ count }: { count?: number }) {
  const t = useText()
  const format = useFormat()
  return <span className={classes.tokens}>{!!count && t('tokens', { tokens: format.number(count) })}</span>
}

export const sum = (tools: Schemas['AgentToolEstimate'][] = []) => tools.reduce((all, { tokens }) => all + tokens, 0)

/** What the form, as it stands, adds to every request to the model. */
export function TokenMeter() {
  const t = useText()
  const { number } = useFormat()
  const { estimate } = useAgentForm()
  const parts = [
    { label: t('ofInstructions'), color: 'gray.5', tokens: estimate?.instruction_tokens ?? 0 },
    { label: t('ofTools'), color: 'brand', tokens: estimate?.tool_tokens ?? 0 },
  ]
  const total = parts.reduce((all, { tokens }) => all + tokens, 0)
  const show = (tokens: number) => (estimate ? number(tokens) : '–')
  return (
    <Card padding="md" className={classes.meter}>
      <Text role="status">
        <b>{estimate ? t('total', { tokens: number(total) }) : t('uncounted')}</b> {t('perRequest')}
      </Text>
      <Progress.Root size="sm" aria-hidden>
        {parts.map(({ label, color, tokens }) => (
          <Progress.Section key={label} value={(100 * tokens) / (total || 1)} color={color} withAria={false} />
        ))}
      </Progress.Root>
      <Group gap="md">
        {parts.map(({ label, color, tokens }) => (
          <Text key={label} size="xs" c="dimmed">
            <Text span bg={color} className={classes.swatch} /> {label} {show(tokens)}
          </Text>
        ))}
      </Group>
      {estimate?.tools.length === maxListed && (
        <Text size="xs" c="dimmed">
          {t('overflow')}
        </Text>
      )}
    </Card>
  )
}
