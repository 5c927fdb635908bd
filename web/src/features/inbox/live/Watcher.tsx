import { useThrottledCallback } from '@mantine/hooks'
import { useNavigate } from '@tanstack/react-router'
import { useEffect, useMemo } from 'react'
import { request, useGet, useLive } from '@/api'
import { nameOf } from '@/features/contacts/names'
import { useSession } from '@/shell/session'
import classes from '../inbox.module.css'
import { useText } from '../text'
import { previewOf, whyWaiting } from '../words'
import { chime, notify, useAlertSettings } from './alerts'
import { beat } from './pulse'

const alertEvery = 3000

/** The conversations that want this user: those waiting for anyone, and their own with unread messages. */
function useAttention() {
  const { data } = useGet('/inbox/counts', { query: {} })
  const count = data ? data.waiting + data.mine_unread : 0
  return count > 99 ? '99+' : count ? `${count}` : ''
}

export function AttentionBadge() {
  const count = useAttention()
  return (
    count && (
      <span className={classes.count} aria-hidden>
        {count}
      </span>
    )
  )
}

function useTitleCount(count: string) {
  useEffect(() => {
    if (!count) return
    const prefix = `(${count}) `
    const apply = () => {
      if (!document.title.startsWith(prefix)) document.title = prefix + document.title
    }
    // Each screen names the tab as it opens.
    const renames = new MutationObserver(apply)
    renames.observe(document.querySelector('title') as Node, { childList: true })
    apply()
    return () => {
      renames.disconnect()
      document.title = document.title.replace(prefix, '')
    }
  }, [count])
}

function useAlerts() {
  const t = useText()
  const { user } = useSession()
  const navigate = useNavigate()
  const [settings] = useAlertSettings()
  const { data } = useGet('/conversations', { query: { assignee_id: user.id, limit: 200 }, staleTime: 300_000 })
  const mine = useMemo(() => new Set(data?.items.map(({ id }) => id)), [data])

  const alert = useThrottledCallback(async (id: string, headline?: string) => {
    if (document.hasFocus() && location.pathname.endsWith(id)) return
    const conversation = await request('get', '/conversations/{id}', { path: { id } }).catch(() => undefined)
    if (!conversation || !(conversation.waiting_since || mine.has(id))) return
    if (settings.sound) chime()
    if (!settings.desktop) return
    const body = [headline ?? whyWaiting(conversation), previewOf(conversation)].filter(Boolean).join('\n')
    notify(id, nameOf(conversation.contact), body, () => navigate({ to: '/inbox/$id', params: { id } }))
  }, alertEvery)

  useLive('conversation.updated', ({ conversation_id: id, status, previous_status, assignee_id, activity }) => {
    if (assignee_id === user.id) mine.add(id)
    else mine.delete(id)
    if (activity?.by?.user_id === user.id) return
    if (mine.has(id) && activity?.kind === 'assigned') alert(id, t('assignedToYou'))
    else if (status === 'waiting' && previous_status !== 'waiting') alert(id)
    else if (activity?.kind === 'woke') alert(id)
  })
  useLive('message.created', ({ conversation_id: id, message }) => {
    if (message.author === 'customer' && mine.has(id)) alert(id)
  })
  useLive('approval.updated', ({ conversation_id, state }) => state === 'pending' && alert(conversation_id))
}

/** Follows the inbox from every screen: its counts, the tab's title, the sound and the desktop alerts. */
export function Watcher() {
  useLive('message.created', beat)
  useLive('message.updated', beat)
  useLive('conversation.updated', beat)
  useLive('conversation.read', beat)
  useLive('conversation.deleted', beat)
  useLive('contact.updated', beat)
  useLive('approval.updated', beat)
  useLive('reset', beat)
  useTitleCount(useAttention())
  useAlerts()
  return null
}
