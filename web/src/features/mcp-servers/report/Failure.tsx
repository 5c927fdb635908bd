import { Alert, Text } from '@mantine/core'
import type { Schemas } from '@/api'
import { useLanguage } from '@/i18n'
import classes from '../mcp.module.css'
import { useText } from './text'

type Props = {
  title?: string
  step?: Schemas['McpcheckReport']['step'] | Schemas['McpcheckPreview']['step']
  error: string
  hint?: string
}

/** What to do about a failed step. The API's hint is more exact than ours, but only in English. */
export function Failure({ title, step = 'call', error, hint }: Props) {
  const t = useText()
  const english = useLanguage() === 'en'
  return (
    <Alert color="red" title={title}>
      <Text fw={560}>{(english && hint) || t(`${step}Fix`)}</Text>
      <Text lang="en" mt={6} className={classes.machine}>
        {error}
      </Text>
      {!english && hint && (
        <Text lang="en" size="xs" mt={6}>
          {hint}
        </Text>
      )}
    </Alert>
  )
}
