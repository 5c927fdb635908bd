import { ActionIcon, SegmentedControl, Title, Tooltip } from '@mantine/core'
import { IconFlask, IconRefresh } from '@tabler/icons-react'
import { useId, useState } from 'react'
import type { Schemas } from '@/api'
import { SaveAsTest } from '@/features/agent-tests/SaveAsTest'
import { Backstage } from './Backstage'
import { ContactEditor } from './ContactEditor'
import { Phone } from './Phone'
import { useSimulation } from './session'
import classes from './simulator.module.css'
import { useText } from './text'

/** A pretend customer's phone beside the trace, filling its parent. `draft` is the agent's unpublished changes. */
export function Simulator({ agentId, draft }: { agentId: string; draft: Schemas['AgentPatch'] }) {
  const t = useText()
  const heading = useId()
  const session = useSimulation(agentId, draft)
  const turns = session.simulation?.turns ?? []
  // Only where there is no room for both.
  const [view, setView] = useState('phone')
  // A turn that was picked gives way when a new one begins.
  const [picked, setPicked] = useState<{ id: string; newest?: string }>()
  const [saving, setSaving] = useState(false)
  const newest = turns.at(-1)?.id
  function pick(id: string) {
    setPicked({ id, newest })
    setView('trace')
  }
  return (
    <section className={classes.simulator} aria-labelledby={heading}>
      <div className={classes.toolbar}>
        <Title order={2} size="h3" id={heading} className={classes.heading}>
          {t('title')}
        </Title>
        <SegmentedControl
          size="xs"
          className={classes.views}
          aria-label={t('view')}
          value={view}
          onChange={setView}
          data={[
            { value: 'phone', label: t('chat') },
            { value: 'trace', label: t('backstage') },
          ]}
        />
        <ContactEditor contact={session.contact} onChange={session.setContact} />
        <Tooltip label={t('saveAsTest')}>
          <ActionIcon
            aria-label={t('saveAsTest')}
            disabled={!newest || session.working}
            onClick={() => setSaving(true)}
          >
            <IconFlask size={16} />
          </ActionIcon>
        </Tooltip>
        <Tooltip label={t('restart')}>
          <ActionIcon aria-label={t('restart')} onClick={session.restart}>
            <IconRefresh size={16} />
          </ActionIcon>
        </Tooltip>
      </div>
      <div className={classes.stage} data-view={view}>
        <Phone session={session} onExplain={pick} />
        <Backstage
          simulation={session.simulation}
          turnId={picked && picked.newest === newest ? picked.id : newest}
          onPick={pick}
        />
      </div>
      {saving && session.simulation && (
        <SaveAsTest from="simulations" id={session.simulation.id} onClose={() => setSaving(false)} />
      )}
    </section>
  )
}
