import { Alert, Button, Checkbox, Text } from '@mantine/core'
import { IconDownload } from '@tabler/icons-react'
import { useState } from 'react'
import { type Schemas, useGet } from '@/api'
import { Dialog, Loaded } from '@/ui'
import { Part, Verbatim } from './Part'
import { useText } from './text'

type Pack = Schemas['PackExport']

function download({ content, filename }: Pack) {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/yaml' }))
  Object.assign(document.createElement('a'), { href, download: filename }).click()
  URL.revokeObjectURL(href)
}

/** Says what the file holds before it is handed over. */
export function ExportDialog({ agentId, onClose }: { agentId: string; onClose(): void }) {
  const t = useText()
  const [tests, setTests] = useState(true)
  const query = useGet('/agents/{id}/pack', { path: { id: agentId }, query: { tests }, gcTime: 0 })
  return (
    <Dialog title={t('export')} size="lg" onClose={onClose}>
      <Text c="dimmed">{t('exportLead')}</Text>
      <Checkbox
        label={t('withTests')}
        description={t('testsHint')}
        checked={tests}
        onChange={(event) => setTests(event.currentTarget.checked)}
      />
      <Loaded query={query}>{(pack) => <Contents pack={pack} />}</Loaded>
    </Dialog>
  )
}

function Contents({ pack }: { pack: Pack }) {
  const t = useText()
  const agents = pack.agents.map(({ name, tests }) =>
    tests.length ? `${name} (${t('tests', { count: tests.length })})` : name,
  )
  const fixed = pack.agents
    .flatMap(({ tools }) => tools)
    .flatMap((tool) =>
      Object.entries(tool.fixed ?? {}).map(([name, value]) => `${tool.name}.${name} = ${JSON.stringify(value)}`),
    )
  return (
    <>
      {pack.customer_tests > 0 && <Alert color="yellow">{t('customerTests', { count: pack.customer_tests })}</Alert>}
      <Part label={t('withInstructions')}>{agents.join(', ')}</Part>
      {pack.servers.length > 0 && (
        <Part label={t('servers')}>
          {pack.servers.map(({ name, host }) => (host ? `${name} (${host})` : name)).join(', ')}
        </Part>
      )}
      {fixed.length > 0 && (
        <Part label={t('fixed')}>
          <Verbatim label={t('fixed')} machine>
            {fixed.join('\n')}
          </Verbatim>
        </Part>
      )}
      <Button leftSection={<IconDownload size={16} />} onClick={() => download(pack)}>
        {t('download')}
      </Button>
    </>
  )
}
