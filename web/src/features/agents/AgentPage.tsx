import { Button, Tabs } from '@mantine/core'
import { useLocalStorage, useMediaQuery } from '@mantine/hooks'
import { IconAlertCircle, IconDeviceMobile } from '@tabler/icons-react'
import { getRouteApi, useNavigate } from '@tanstack/react-router'
import { useEffect, useRef, useState } from 'react'
import { type Schemas, useGet } from '@/api'
import { Simulator } from '@/features/simulator'
import { Loaded } from '@/ui'
import { AgentHeader } from './AgentHeader'
import classes from './agents.module.css'
import { AgentFormContext, useAgentEditor } from './form'
import { useTabs } from './tabs'
import { useText } from './text'

const route = getRouteApi('/shell/agents/$agentId')
const atOnce = { getInitialValueInEffect: false }

/** On a phone the last tabs are off the screen. */
const reveal = (tab: HTMLElement | null) => void tab?.scrollIntoView({ block: 'nearest', inline: 'nearest' })

export function AgentPage() {
  const query = useGet('/agents/{id}/draft', { path: { id: route.useParams().agentId } })
  return <Loaded query={query}>{(stored) => <Workbench key={stored.agent.id} stored={stored} />}</Loaded>
}

/** The form's tabs, with the simulator beside them, or as one more tab where there is no room. */
function Workbench({ stored }: { stored: Schemas['VersionDraft'] }) {
  const { agent } = stored
  const t = useText()
  const tabs = useTabs()
  const navigate = useNavigate()
  const { tab: asked } = route.useSearch()
  const wide = useMediaQuery('(width >= 72em)', true, atOnce)
  const [beside, setBeside] = useLocalStorage({ key: 'prosa.simulator.shown', defaultValue: true, ...atOnce })
  const open = (tab?: string | null) =>
    navigate({
      to: '/agents/$agentId',
      params: { agentId: agent.id },
      search: { tab: tab ?? undefined },
      replace: true,
    })
  const tabOf = (path: string) => tabs.find(({ fields }) => fields?.some((field) => field === path.split('.')[0]))

  const panel = useRef<HTMLDivElement>(null)
  const [refused, setRefused] = useState<object>()
  const form = useAgentEditor(stored, (field) => open(tabOf(field)?.value ?? asked).then(() => setRefused({})))
  useEffect(() => {
    if (refused) panel.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus()
  }, [refused])

  const simulating = !wide && asked === 'simulator'
  const current = simulating ? undefined : (tabs.find(({ value }) => value === asked) ?? tabs[0])
  const faulty = [...Object.keys(form.errors), agent.tools.some(({ problem }) => problem) ? 'tools' : ''].map(tabOf)
  const alert = <IconAlertCircle size={15} role="img" title={t('needsAttention')} color="var(--mantine-color-error)" />
  const simulator = <Simulator agentId={agent.id} draft={form.unpublished} />
  return (
    <AgentFormContext value={form}>
      <Tabs value={current?.value ?? 'simulator'} onChange={open} className={classes.workbench} data-immersive>
        <AgentHeader />
        <div className={classes.bar}>
          <Tabs.List className={classes.tabs}>
            {!wide && (
              <Tabs.Tab value="simulator" leftSection={<IconDeviceMobile size={15} />}>
                {t('simulator')}
              </Tabs.Tab>
            )}
            {tabs.map((tab) => (
              <Tabs.Tab
                key={tab.value}
                ref={tab === current ? reveal : undefined}
                value={tab.value}
                rightSection={faulty.includes(tab) && alert}
              >
                {tab.label}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          {wide && (
            <Button
              variant="subtle"
              color="gray"
              size="xs"
              leftSection={<IconDeviceMobile size={15} />}
              onClick={() => setBeside(!beside)}
            >
              {t(beside ? 'hideSimulator' : 'showSimulator')}
            </Button>
          )}
        </div>
        <div className={classes.panes}>
          {current ? (
            <Tabs.Panel
              key={current.value}
              ref={panel}
              value={current.value}
              className={classes.form}
              data-scroll-restoration-id={`agent-${current.value}`}
            >
              <div>
                <current.Panel />
              </div>
            </Tabs.Panel>
          ) : (
            <Tabs.Panel value="simulator" className={classes.alone}>
              {simulator}
            </Tabs.Panel>
          )}
          {wide && beside && <div className={classes.beside}>{simulator}</div>}
        </div>
      </Tabs>
    </AgentFormContext>
  )
}
