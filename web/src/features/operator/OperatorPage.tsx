import { Button, Tabs } from '@mantine/core'
import { IconPlus } from '@tabler/icons-react'
import { useState } from 'react'
import { usePages } from '@/api'
import { AuditTable } from '@/features/audit/AuditTable'
import { Page, PageHeader } from '@/ui'
import { CreateDialog } from './dialogs'
import { Operators } from './Operators'
import { Tenants } from './Tenants'
import { useText } from './text'

const Audit = () => <AuditTable query={usePages('/audit-log/installation', { staleTime: 0 })} />

const tabs = [
  ['tenants', Tenants],
  ['operators', Operators],
  ['audit', Audit],
] as const

export function OperatorPage() {
  const t = useText()
  const [creating, setCreating] = useState(false)
  const create = (
    <Button leftSection={<IconPlus size={16} />} onClick={() => setCreating(true)}>
      {t('create')}
    </Button>
  )
  return (
    <Page width="wide">
      <PageHeader title={t('title')} description={t('lead')} actions={create} />
      <Tabs defaultValue="tenants" keepMounted={false}>
        <Tabs.List mb="md">
          {tabs.map(([name]) => (
            <Tabs.Tab key={name} value={name}>
              {t(name)}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map(([name, Panel]) => (
          <Tabs.Panel key={name} value={name}>
            <Panel />
          </Tabs.Panel>
        ))}
      </Tabs>
      {creating && <CreateDialog onClose={() => setCreating(false)} />}
    </Page>
  )
}
