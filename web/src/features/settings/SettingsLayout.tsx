import { Link, Outlet, useLocation } from '@tanstack/react-router'
import { useEffect, useRef } from 'react'
import classes from './settings.module.css'
import { useText } from './text'

const groups = {
  general: { business: '', team: '/team', limits: '/limits', audit: '/audit', privacy: '/privacy' },
  connections: { channels: '/channels', providers: '/providers', prices: '/prices', assistants: '/assistants' },
  service: { hours: '/hours', statuses: '/statuses', fields: '/contact-fields', replies: '/quick-replies' },
  developers: { keys: '/api-keys', webhooks: '/webhooks' },
} as const

type Group = keyof typeof groups
type Entry = { [G in Group]: keyof (typeof groups)[G] }[Group]

/** The settings' own navigation: a column beside the screen, or on a phone a strip above it. */
export function SettingsLayout() {
  const t = useText()
  const nav = useRef<HTMLElement>(null)
  const pathname = useLocation({ select: (location) => location.pathname })
  useEffect(() => {
    const current = nav.current?.querySelector<HTMLElement>(`[href="${CSS.escape(pathname)}"]`)
    if (current) nav.current?.scrollTo({ left: current.offsetLeft - 96 })
  }, [pathname])
  return (
    <div className={classes.layout}>
      <nav ref={nav} aria-label={t('settings')} className={classes.nav}>
        {Object.entries(groups).map(([group, entries]) => (
          <div key={group} className={classes.group}>
            <div className={classes.groupTitle}>{t(group as Group)}</div>
            {Object.entries<string>(entries).map(([entry, path]) => (
              <Link key={entry} to={`/settings${path}` as string} activeOptions={{ exact: !path }}>
                {t(entry as Entry)}
              </Link>
            ))}
          </div>
        ))}
      </nav>
      <div className={classes.screen}>
        <Outlet />
      </div>
    </div>
  )
}
