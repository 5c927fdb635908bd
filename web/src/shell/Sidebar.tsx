import {
  type Icon,
  IconAddressBook,
  IconBooks,
  IconCalendarEvent,
  IconChartHistogram,
  IconFileInvoice,
  IconFlag3,
  IconInbox,
  IconPlugConnected,
  IconServer2,
  IconSettings,
  IconSparkles,
  IconTag,
  IconWorldSearch,
} from '@tabler/icons-react'
import { Link } from '@tanstack/react-router'
import { AttentionBadge } from '@/features/inbox/live/Watcher'
import { TenantMenu, UserMenu } from './menus'
import { type Access, useSession } from './session'
import classes from './shell.module.css'
import { useText } from './text'

type Entry = { to: string; label: string; icon: Icon; access: Access }

function useNavigation(): { title?: string; entries: Entry[] }[] {
  const t = useText()
  return [
    {
      entries: [
        { to: '/inbox', label: t('inbox'), icon: IconInbox, access: 'attendant' },
        { to: '/contacts', label: t('contacts'), icon: IconAddressBook, access: 'attendant' },
      ],
    },
    {
      title: t('automations'),
      entries: [
        { to: '/agents', label: t('agents'), icon: IconSparkles, access: 'admin' },
        { to: '/mcp-servers', label: t('mcpServers'), icon: IconPlugConnected, access: 'admin' },
      ],
    },
    {
      title: t('tools'),
      entries: [
        { to: '/knowledge', label: t('knowledge'), icon: IconBooks, access: 'attendant' },
        { to: '/catalog', label: t('catalog'), icon: IconTag, access: 'admin' },
        { to: '/agenda', label: t('agenda'), icon: IconCalendarEvent, access: 'attendant' },
        { to: '/web-and-images', label: t('webAndImages'), icon: IconWorldSearch, access: 'admin' },
        { to: '/published-pages', label: t('pages'), icon: IconFileInvoice, access: 'admin' },
      ],
    },
    {
      title: t('management'),
      entries: [
        { to: '/reports', label: t('reports'), icon: IconChartHistogram, access: 'admin' },
        { to: '/settings', label: t('settings'), icon: IconSettings, access: 'admin' },
        { to: '/operator', label: t('operator'), icon: IconServer2, access: 'operator' },
      ],
    },
    { entries: [{ to: '/start', label: t('start'), icon: IconFlag3, access: 'admin' }] },
  ]
}

export function Sidebar({ onNavigate }: { onNavigate?: () => void }) {
  const t = useText()
  const { can } = useSession()
  const groups = useNavigation()
    .map((group) => ({ ...group, entries: group.entries.filter(({ access }) => can(access)) }))
    .filter(({ entries }) => entries.length)
  return (
    <>
      <TenantMenu />
      <nav aria-label={t('navigation')} className={classes.nav}>
        {groups.map(({ title, entries }, index) => (
          <div key={index} className={classes.group} data-titled={title ? '' : undefined}>
            {title && <div className={classes.groupTitle}>{title}</div>}
            {entries.map(({ to, label, icon: Glyph }) => (
              <Link key={to} to={to} className={classes.link} onClick={onNavigate}>
                <Glyph size={18} />
                {label}
                {to === '/inbox' && <AttentionBadge />}
              </Link>
            ))}
          </div>
        ))}
      </nav>
      <UserMenu onNavigate={onNavigate} />
    </>
  )
}
