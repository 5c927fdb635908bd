import { Alert, Code, Text } from '@mantine/core'
import { CopyField } from '@/ui'
import classes from '../channels.module.css'
import { Where } from './fields'
import { useText } from './text'

const fields = [
  'messages',
  'message_template_status_update',
  'account_update',
  'user_preferences',
  'smb_message_echoes',
] as const

/** What to give the Meta app. The verify token is known only just after it is made. */
export function Webhook({ url, verifyToken }: { url: string; verifyToken?: string }) {
  const t = useText()
  return (
    <>
      <Where path={t('webhookPath')} />
      <CopyField label={t('callback')} value={url} />
      {!url.startsWith('https:') && (
        <Alert color="yellow" role="note">
          {t('notPublic')}
        </Alert>
      )}
      {verifyToken && <CopyField label={t('verifyToken')} description={t('verifyHint')} value={verifyToken} />}
      <div>
        <Text fw={560}>{t('fields')}</Text>
        <ul className={classes.fields}>
          {fields.map((field) => (
            <li key={field}>
              <Code>{field}</Code> {t(field)}
            </li>
          ))}
        </ul>
      </div>
    </>
  )
}
