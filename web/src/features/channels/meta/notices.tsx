import { Alert, Stack, Text } from '@mantine/core'
import { IconAlertTriangle } from '@tabler/icons-react'
import { explain, type Problem } from '@/api'
import classes from '../channels.module.css'
import { useText } from './text'

const refusals = [
  [/already connected/, 'taken'],
  [/did not confirm.*(\b190\b|access token)/is, 'badToken'],
  [/did not confirm/, 'badNumber'],
] as const

const warnings = [
  [/number's status/, 'unregistered'],
  [/until the app is subscribed/, 'unsubscribed'],
  [/override_callback_uri/, 'overridden'],
] as const

function Cause({ advice, said }: { advice?: string; said: string }) {
  return (
    <div>
      {advice}
      <Text lang="en" size={advice ? 'xs' : 'sm'} className={classes.said}>
        {said}
      </Text>
    </div>
  )
}

/** Why connecting, checking or replacing credentials failed. */
export function Refusal({ error }: { error: Problem | null }) {
  const t = useText()
  if (!error) return null
  const { title, detail } = explain(error)
  const known = refusals.find(([pattern]) => pattern.test(detail))?.[1]
  return (
    <Alert color="red" icon={<IconAlertTriangle />} title={known && known !== 'taken' ? t('unconfirmed') : title}>
      <Cause advice={known && t(known)} said={detail} />
    </Alert>
  )
}

/** What Meta says is left to fix. */
export function Warnings({ said = [] }: { said?: string[] }) {
  const t = useText()
  if (!said.length) return null
  return (
    <Alert color="yellow" icon={<IconAlertTriangle />} title={t('warnings')}>
      <Stack gap="xs">
        {said.map((warning) => {
          const known = warnings.find(([pattern]) => pattern.test(warning))?.[1]
          return <Cause key={warning} advice={known && t(known)} said={warning} />
        })}
      </Stack>
    </Alert>
  )
}
