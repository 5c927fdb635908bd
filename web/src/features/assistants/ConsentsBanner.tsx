import { Text } from '@mantine/core'
import { IconHandStop } from '@tabler/icons-react'
import { useLocation } from '@tanstack/react-router'
import { refresh, useLive } from '@/api'
import { chime, useAlertSettings } from '@/features/inbox/live/alerts'
import { defineText } from '@/i18n'
import { ButtonLink } from '@/ui'
import classes from './assistants.module.css'
import { useHeadline, usePending } from './consents'

const useText = defineText({
  label: ['Pedidos de assistentes', "Assistants' requests"],
  asks: ['{{name}} pede autorização:', '{{name}} asks for consent:'],
  review_one: ['Ver pedido', 'Review'],
  review_other: ['Ver {{count}} pedidos', 'Review {{count}}'],
})

/** The request that has waited longest, above every screen. */
export function ConsentsBanner() {
  const t = useText()
  const headline = useHeadline()
  const pending = usePending().data ?? []
  const [{ sound }] = useAlertSettings()
  const reviewing = useLocation({ select: ({ pathname }) => pathname === '/consents' })
  useLive('consent.updated', ({ state }) => {
    refresh('/consents')
    if (state === 'pending' && sound) chime()
  })
  useLive('conversation.deleted', () => refresh('/consents'))
  const [oldest] = pending
  return (
    <div aria-live="polite">
      {oldest && !reviewing && (
        <section aria-label={t('label')} className={classes.banner}>
          <IconHandStop size={18} />
          <Text flex={1} miw={0} lineClamp={2}>
            <b>{t('asks', { name: oldest.key_name })}</b> {headline(oldest)}
          </Text>
          <ButtonLink to="/consents" size="xs" variant="default">
            {t('review', { count: pending.length })}
          </ButtonLink>
        </section>
      )}
    </div>
  )
}
