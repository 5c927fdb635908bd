import { Alert, Button, Drawer, Select, SimpleGrid, Stack, Text, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconAlertTriangle, IconPlayerPlay } from '@tabler/icons-react'
import { useState } from 'react'
import { request, type Schemas, useAction, useAll } from '@/api'
import { Fold } from '@/ui'
import { blankOf, Fields } from './Fields'
import { Outcome } from './Outcome'
import { hasFields, resolve } from './schema'
import { useText } from './text'

type Props = { server: Schemas['MCPServer']; tool: Schemas['MCPServerTool'] }

/** Runs a tool by hand. It is open while it has a `tool`. */
export function RunDrawer({ server, tool, onClose }: Pick<Props, 'server'> & Partial<Props> & { onClose(): void }) {
  const t = useText()
  return (
    <Drawer
      opened={!!tool}
      onClose={onClose}
      position="right"
      size="36rem"
      title={tool && t('title', { name: tool.name })}
    >
      {tool && <Run server={server} tool={tool} />}
    </Drawer>
  )
}

function Run({ server, tool }: Props) {
  const t = useText()
  const root = tool.input_schema
  const schema = resolve(root, root)
  const channels = useAll('/channels').data ?? []
  const [values, setValues] = useState(() => blankOf(schema, root, 0) ?? {})
  const context = useForm({ initialValues: { contact_name: '', contact_phone: '', channel_id: '', account_id: '' } })
  const run = useAction(
    () =>
      request('post', '/mcp-servers/{id}/run', {
        path: { id: server.id },
        body: {
          ...Object.fromEntries(Object.entries(context.values).filter(([, value]) => value)),
          tool: tool.name,
          arguments: values,
        },
      }),
    { refresh: ['/mcp-servers/{id}'] },
  )
  const options = (things: { id: string; name: string }[]) => things.map(({ id, name }) => ({ value: id, label: name }))
  return (
    <Stack gap="lg">
      <form
        onSubmit={(event) => {
          event.preventDefault()
          run.mutate()
        }}
      >
        <Stack>
          {tool.description && <Text c="dimmed">{tool.description}</Text>}
          {hasFields(schema) ? (
            <Fields schema={schema} root={root} depth={0} value={values} onChange={(next) => setValues(next ?? {})} />
          ) : (
            <Text>{t('noParameters')}</Text>
          )}
          {server.accounts.length > 1 && (
            <Select
              label={t('account')}
              data={[{ value: '', label: t('firstAccount') }, ...options(server.accounts)]}
              {...context.getInputProps('account_id')}
            />
          )}
          {!server.third_party && (
            <Fold label={t('context')}>
              <SimpleGrid cols={{ base: 1, xs: 2 }}>
                <TextInput label={t('contactName')} {...context.getInputProps('contact_name')} />
                <TextInput label={t('contactPhone')} type="tel" {...context.getInputProps('contact_phone')} />
              </SimpleGrid>
              {channels.length > 0 && (
                <Select
                  label={t('channel')}
                  data={[{ value: '', label: t('noChannel') }, ...options(channels)]}
                  {...context.getInputProps('channel_id')}
                />
              )}
            </Fold>
          )}
          {!tool.annotations.read_only && (
            <Alert color="yellow" role="note" icon={<IconAlertTriangle />} title={t('real')}>
              {t('realLead')}
            </Alert>
          )}
          <Button type="submit" w="fit-content" leftSection={<IconPlayerPlay size={16} />} loading={run.isPending}>
            {t('run')}
          </Button>
        </Stack>
      </form>
      {run.data && <Outcome preview={run.data} thirdParty={server.third_party} />}
    </Stack>
  )
}
