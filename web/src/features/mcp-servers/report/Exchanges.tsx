import { Text } from '@mantine/core'
import type { Schemas } from '@/api'
import { useFormat } from '@/i18n/format'
import { Fold } from '@/ui'
import classes from '../mcp.module.css'
import { useText } from './text'

/** The requests and replies as they went over the wire. If the test `failed`, the last is unfolded. */
export function Exchanges({ exchanges, failed }: { exchanges: Schemas['MCPExchange'][]; failed: boolean }) {
  const t = useText()
  const format = useFormat()
  if (!exchanges.length) return null
  return (
    <Fold label={t('exchanges')}>
      <Text size="xs" c="dimmed">
        {t('masked')}
      </Text>
      {exchanges.map(({ method, target, status, duration_ms, error, ...exchange }, index) => (
        <Fold
          key={index}
          open={failed && index === exchanges.length - 1}
          label={
            <span className={classes.machine}>
              {[method, target, status || (error && t('noAnswer')), format.duration(duration_ms)]
                .filter(Boolean)
                .join(' · ')}
            </span>
          }
        >
          <Wire title={t('request')} headers={exchange.request_header} body={exchange.request} />
          <Wire title={t('response')} headers={exchange.response_header} body={exchange.response || error} />
        </Fold>
      ))}
    </Fold>
  )
}

function Wire({ title, headers = {}, body }: { title: string; headers?: Record<string, string>; body?: string }) {
  const head = Object.entries(headers).map(([name, value]) => `${name}: ${value}`)
  return (
    <div>
      <Text size="xs" fw={600} mb={4}>
        {title}
      </Text>
      <pre className={classes.wire}>{[head.join('\n'), body].filter(Boolean).join('\n\n')}</pre>
    </div>
  )
}
