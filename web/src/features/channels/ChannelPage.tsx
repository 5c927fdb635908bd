import { Button, Tabs } from '@mantine/core'
import { IconPlugConnected } from '@tabler/icons-react'
import { useParams } from '@tanstack/react-router'
import { useState } from 'react'
import { request, type Schemas, useAction, useGet } from '@/api'
import { NextStep } from '@/features/start/NextStep'
import { Loaded, Page, PageHeader, toast } from '@/ui'
import { Connection } from './Connection'
import { Conversions } from './Conversions'
import classes from './channels.module.css'
import { Refusal, Warnings } from './meta/notices'
import { Pix } from './Pix'
import { Service } from './Service'
import { Standing, useAlerts } from './Standing'
import { Templates } from './Templates'
import { useText } from './text'

export function ChannelPage() {
  const { id = '' } = useParams({ strict: false })
  const query = useGet('/channels/{id}', { path: { id } })
  return (
    <Page width="narrow">
      <Loaded query={query}>{(channel) => <Channel key={id} channel={channel} />}</Loaded>
    </Page>
  )
}

const panels = { service: Service, templates: Templates, pix: Pix, conversions: Conversions, connection: Connection }
const tabs = Object.keys(panels) as (keyof typeof panels)[]

function Channel({ channel }: { channel: Schemas['Channel'] }) {
  const t = useText()
  const { id, name, display_number, verified_name } = channel
  const [chosen, choose] = useState<string | null>(null)
  const troubled = !!useAlerts(id)?.length
  // Whoever comes to a number in trouble comes to replace its token.
  if (troubled && !chosen) choose('connection')
  const check = useAction(() => request('post', '/channels/{id}/check', { path: { id } }), {
    quiet: true,
    refresh: ['/channels', '/alerts'],
    onSuccess: ({ warnings }) => !warnings?.length && toast.done(t('checked')),
  })
  return (
    <>
      <PageHeader
        title={name}
        description={[display_number, verified_name].filter(Boolean).join(' · ')}
        back={{ to: '/settings/channels', label: t('title') }}
        badge={!check.error && <Standing id={id} />}
        actions={
          <Button
            variant="default"
            leftSection={<IconPlugConnected size={16} />}
            loading={check.isPending}
            onClick={() => check.mutate(undefined, { onError: () => choose('connection') })}
          >
            {t('check')}
          </Button>
        }
      />
      <NextStep after="number" />
      <Refusal error={check.error} />
      <Warnings said={check.data?.warnings} />
      <Tabs keepMountedMode="display-none" value={chosen ?? 'service'} onChange={choose}>
        <Tabs.List mb="md" className={classes.tabs}>
          {tabs.map((tab) => (
            <Tabs.Tab key={tab} value={tab}>
              {t(tab)}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tabs.map((tab) => {
          const Panel = panels[tab]
          return (
            <Tabs.Panel key={tab} value={tab}>
              <Panel channel={channel} onReplaced={check.reset} />
            </Tabs.Panel>
          )
        })}
      </Tabs>
    </>
  )
}
