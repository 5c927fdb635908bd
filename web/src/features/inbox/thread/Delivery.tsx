import { Button } from '@mantine/core'
import { request, useAction } from '@/api'
import type { Message } from '../types'
import { abandoned } from './entries'
import { useText } from './text'
import classes from './thread.module.css'

export function ticksOf(state: string) {
  if (state === 'queued' || state === 'parked' || state === 'unconfirmed') return 'queued'
  return (['sent', 'delivered', 'read', 'failed'] as const).find((known) => known === state)
}

/** Meta's codes that an attendant can act on. */
const causes = { 131047: 'windowClosed', 131026: 'unreachable', 131050: 'stopped' } as const

/** What became of a message that has not gone out, and what can be done about it. */
export function Delivery({ message, resent }: { message: Message; resent?: boolean }) {
  const t = useText()
  const { id, state, tool = '', error, error_code } = message
  const cancel = useAction(() => request('post', '/messages/{id}/cancel', { path: { id } }))
  const resend = useAction(() => request('post', '/messages/{id}/resend', { path: { id } }))
  const cause = causes[error_code as keyof typeof causes]
  const settled = resent || resend.isSuccess
  return (
    <div className={classes.delivery} data-state={state}>
      {(state === 'parked' || state === 'failed' || state === 'cancelled' || state === 'draft') && (
        <span>
          <b>{t(state, { tool })}</b>
          {settled ? ` · ${t('resent')}` : (cause || error) && ` · ${cause ? t(cause) : error}`}
        </span>
      )}
      {!settled && state !== 'failed' && state !== 'cancelled' && (
        <Button variant="default" size="compact-xs" loading={cancel.isPending} onClick={() => cancel.mutate()}>
          {t(state === 'draft' ? 'discard' : 'cancel')}
        </Button>
      )}
      {!settled && abandoned(message) && (
        <Button variant="default" size="compact-xs" loading={resend.isPending} onClick={() => resend.mutate()}>
          {t(state === 'draft' ? 'send' : 'resend')}
        </Button>
      )}
    </div>
  )
}
