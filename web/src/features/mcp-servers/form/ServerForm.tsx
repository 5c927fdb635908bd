import { Button, NumberInput, SimpleGrid, TextInput } from '@mantine/core'
import { isInRange, isNotEmpty, useForm } from '@mantine/form'
import { IconPlugConnected } from '@tabler/icons-react'
import { Problem, request, type Schemas, useAction, useGet } from '@/api'
import { Choices, Fold, Form, KeyValueEditor, Section, useCommonText, useUnsavedGuard } from '@/ui'
import { Report } from '../report/Report'
import { AuthFields } from './AuthFields'
import { useText } from './text'
import { inputOf, remote, type ServerFields, settingsOf, type Values, valuesOf } from './values'

type Server = Schemas['MCPServer']

export function ServerForm({ server, onSaved }: { server?: Server; onSaved(saved: Server): unknown }) {
  const t = useText()
  const common = useCommonText()
  const offers = useGet('/mcp-servers/stdio', { enabled: !server }).data?.items ?? []
  const form = useForm<Values>({
    initialValues: valuesOf(server),
    validate: {
      name: isNotEmpty(common('required')),
      url: (url, { source }) => (source === remote && !/^\s*https?:\/\/\S/.test(url) ? t('urlInvalid') : null),
      auth: {
        token: (token, { source, auth: { type } }) => {
          const needed = source === remote && (type === 'bearer' || type === 'api_key') && type !== server?.auth.type
          return needed && !token.trim() ? common('required') : null
        },
      },
      owner: isNotEmpty(t('ownerMissing')),
      seconds: isInRange({ min: 0.1, max: 300 }, t('timeoutHint')),
      kibibytes: isInRange({ min: 1, max: 32_768 }, t('sizeHint')),
    },
  })
  const test = useAction((values: Values) => request('post', '/mcp-servers/test', { body: inputOf(values) }), { form })
  const save = useAction(
    async (values: Values) => {
      if (server) return request('patch', '/mcp-servers/{id}', { path: { id: server.id }, body: settingsOf(values) })
      return request('post', '/mcp-servers', { body: inputOf(values) }).catch((error: Problem) => {
        if (!error.message.includes("cannot list the server's tools")) throw error
        test.mutate(values)
        throw Problem.about('url', t('unlisted'))
      })
    },
    { form, refresh: ['/mcp-servers', '/checklist'], done: server && common('saved'), onSuccess: onSaved },
  )
  useUnsavedGuard(form.isDirty)

  function tryOut() {
    const wrong = ['url', 'auth.token'].filter((field) => form.validateField(field).hasError)
    if (wrong[0]) form.getInputNode(wrong[0])?.focus()
    else test.mutate(form.values)
  }

  const { source, auth } = form.values
  const needsPerson = source === remote && auth.type === 'oauth' && auth.grant === 'authorization_code'
  const buttons = (
    <>
      {!server && !needsPerson && (
        <Button
          variant="default"
          leftSection={<IconPlugConnected size={16} />}
          loading={test.isPending}
          onClick={tryOut}
        >
          {t('test')}
        </Button>
      )}
      <Button type="submit" loading={save.isPending}>
        {server ? common('save') : t('create')}
      </Button>
    </>
  )
  return (
    <>
      <Form form={form} onSubmit={save.mutate}>
        <Section title={t('connection')} description={t('connectionLead')} footer={buttons}>
          <TextInput label={common('name')} placeholder={t('namePlaceholder')} {...form.getInputProps('name')} />
          {!server && offers.length > 0 && (
            <Choices
              label={t('source')}
              options={[
                { value: remote, label: t('remote'), description: t('remoteLead') },
                ...offers.map(({ name, description = t('hosted') }) => ({ value: name, label: name, description })),
              ]}
              {...form.getInputProps('source')}
            />
          )}
          {source === remote && (
            <>
              <TextInput
                label={t('url')}
                type="url"
                placeholder="https://loja.example/mcp"
                description={t(server ? (server.accounts.length ? 'urlSignsOut' : 'urlMoved') : 'urlHint')}
                {...form.getInputProps('url')}
              />
              <AuthFields form={form} stored={server?.auth.type === auth.type} />
              <KeyValueEditor
                secret
                label={t('headers')}
                description={!!server?.header_names.length && t('headersKept')}
                addLabel={t('addHeader')}
                {...form.getInputProps('headers')}
                error={headerError(form)}
              />
            </>
          )}
          <Choices
            label={t('owner')}
            options={(['own', 'third'] as const).map((value) => ({
              value,
              label: t(value),
              description: t(`${value}Lead`),
            }))}
            {...form.getInputProps('owner')}
          />
          <Limits form={form} />
        </Section>
      </Form>
      {test.data && <Report report={test.data} stdio={test.variables?.source !== remote} />}
    </>
  )
}

/** The API names a header's fault as `headers.X-Name`, which is no field of the form. */
function headerError({ errors }: ServerFields) {
  const [field, message] = Object.entries(errors).find(([field]) => field.startsWith('headers')) ?? []
  return field && [field.slice('headers.'.length), message].filter(Boolean).join(': ')
}

function Limits({ form }: { form: ServerFields }) {
  const t = useText()
  const plain = { hideControls: true, allowNegative: false }
  return (
    <Fold label={t('limits')} open={!!(form.errors.seconds || form.errors.kibibytes)}>
      <SimpleGrid cols={{ base: 1, sm: 3 }}>
        <NumberInput
          {...plain}
          label={t('timeout')}
          description={!form.errors.seconds && t('timeoutHint')}
          suffix=" s"
          {...form.getInputProps('seconds')}
        />
        <NumberInput
          {...plain}
          label={t('size')}
          description={!form.errors.kibibytes && t('sizeHint')}
          suffix=" KiB"
          {...form.getInputProps('kibibytes')}
        />
        <NumberInput
          {...plain}
          label={t('concurrency')}
          description={t('concurrencyHint')}
          placeholder={t('unlimited')}
          allowDecimal={false}
          max={1000}
          {...form.getInputProps('max_concurrent_calls')}
        />
      </SimpleGrid>
    </Fold>
  )
}
