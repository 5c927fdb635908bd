import { ActionIcon, Drawer, Text } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import { IconMenu2 } from '@tabler/icons-react'
import { Outlet, useMatches } from '@tanstack/react-router'
import { ConsentsBanner } from '@/features/assistants/ConsentsBanner'
import { Watcher } from '@/features/inbox/live/Watcher'
import { Logo, LogoMark } from '@/ui/Logo'
import { AlertsBanner } from './AlertsBanner'
import { Forbidden, NoTenant } from './DeadEnds'
import { Sidebar } from './Sidebar'
import { useSession } from './session'
import classes from './shell.module.css'
import { useText } from './text'

export function Shell() {
  const t = useText()
  const { tenant, can } = useSession()
  const [menuOpen, menu] = useDisclosure()
  const access = useMatches({
    select: (matches) => matches.findLast((match) => match.staticData.access)?.staticData.access ?? 'attendant',
  })
  const refusal = tenant || access === 'operator' ? <Forbidden /> : <NoTenant />
  return (
    <div className={classes.shell}>
      <a href="#content" className={classes.skip}>
        {t('skip')}
      </a>
      <aside className={classes.aside}>
        <div className={classes.brand}>
          <Logo />
        </div>
        <Sidebar />
      </aside>
      <header className={classes.topbar}>
        <ActionIcon size={44} aria-label={t('openMenu')} onClick={menu.open}>
          <IconMenu2 size={22} />
        </ActionIcon>
        <Text fw={600} size="md" flex={1} truncate>
          {tenant?.tenant_name}
        </Text>
        <LogoMark size={24} />
      </header>
      <Drawer
        opened={menuOpen}
        onClose={menu.close}
        size={300}
        padding="sm"
        title={<Logo />}
        classNames={{ content: classes.drawer, header: classes.drawerHeader, body: classes.drawerBody }}
      >
        <Sidebar onNavigate={menu.close} />
      </Drawer>
      <div className={classes.sheet}>
        {tenant && <AlertsBanner />}
        {tenant && <ConsentsBanner />}
        {tenant && <Watcher />}
        <main id="content" tabIndex={-1} className={classes.main}>
          {can(access) ? <Outlet /> : refusal}
        </main>
      </div>
    </div>
  )
}
