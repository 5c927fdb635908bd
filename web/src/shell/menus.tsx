import { Avatar, Menu, Text, UnstyledButton, useMantineColorScheme } from '@mantine/core'
import { IconBook2, IconCheck, IconLogout, IconSelector, IconUser } from '@tabler/icons-react'
import { Link } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { request, useAction } from '@/api'
import { type Language, languages, setLanguage, useLanguage } from '@/i18n'
import { useCommonText } from '@/ui'
import { enterTenant, useSession } from './session'
import classes from './shell.module.css'
import { useText } from './text'

function Trigger({ name, detail, filled }: { name: string; detail: string; filled?: boolean }) {
  return (
    <Menu.Target>
      <UnstyledButton className={classes.trigger}>
        <Avatar name={name} size={32} aria-hidden {...(filled && { variant: 'filled', color: 'brand' })} />
        <span className={classes.triggerText}>
          <Text span fw={600} truncate lh={1.3}>
            {name}
          </Text>
          <Text span size="xs" c="dimmed" truncate lh={1.3}>
            {detail}
          </Text>
        </span>
        <IconSelector size={16} />
      </UnstyledButton>
    </Menu.Target>
  )
}

function Choice({ chosen, onClick, children }: { chosen: boolean; onClick(): void; children: ReactNode }) {
  return (
    <Menu.Item onClick={onClick} aria-current={chosen} rightSection={chosen && <IconCheck size={15} />}>
      {children}
    </Menu.Item>
  )
}

export function TenantMenu() {
  const t = useText()
  const common = useCommonText()
  const { user, tenant } = useSession()
  if (!tenant) return null
  return (
    <Menu width="target" position="bottom-start">
      <Trigger name={tenant.tenant_name} detail={tenant.visiting ? t('visiting') : common(tenant.role)} filled />
      <Menu.Dropdown mah="70dvh" style={{ overflowY: 'auto' }}>
        <Menu.Label>{t('tenants')}</Menu.Label>
        {user.memberships.map(({ tenant_id, tenant_name }) => (
          <Choice key={tenant_id} chosen={tenant_id === tenant.tenant_id} onClick={() => enterTenant(tenant_id)}>
            {tenant_name}
          </Choice>
        ))}
      </Menu.Dropdown>
    </Menu>
  )
}

export function UserMenu({ onNavigate }: { onNavigate?: () => void }) {
  const t = useText()
  const { user } = useSession()
  const language = useLanguage()
  const { colorScheme, setColorScheme } = useMantineColorScheme()
  const speak = useAction(
    (locale: Language) => {
      setLanguage(locale)
      return request('patch', '/me', { body: { locale } })
    },
    { refresh: ['/me'] },
  )
  const signOut = useAction(() => request('post', '/auth/sign-out'), { onSuccess: () => location.assign('/sign-in') })
  return (
    <Menu width="target" position="top-start">
      <Trigger name={user.name} detail={user.email} />
      <Menu.Dropdown>
        <Menu.Label>{t('language')}</Menu.Label>
        {Object.entries(languages).map(([code, name]) => (
          <Choice key={code} chosen={code === language} onClick={() => speak.mutate(code as Language)}>
            <span lang={code}>{name}</span>
          </Choice>
        ))}
        <Menu.Label>{t('theme')}</Menu.Label>
        {(['light', 'dark', 'auto'] as const).map((scheme) => (
          <Choice key={scheme} chosen={scheme === colorScheme} onClick={() => setColorScheme(scheme)}>
            {t(scheme)}
          </Choice>
        ))}
        <Menu.Divider />
        <Menu.Item component={Link} to="/profile" onClick={onNavigate} leftSection={<IconUser size={16} />}>
          {t('profile')}
        </Menu.Item>
        <Menu.Item component="a" href="/docs" target="_blank" leftSection={<IconBook2 size={16} />}>
          {t('apiDocs')}
        </Menu.Item>
        <Menu.Item onClick={() => signOut.mutate()} leftSection={<IconLogout size={16} />}>
          {t('signOut')}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  )
}
