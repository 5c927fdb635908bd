import { Button, PasswordInput, Select, SimpleGrid, Switch, TextInput } from '@mantine/core'
import { isNotEmpty, matches, useForm } from '@mantine/form'
import { type Body, Problem, request, type Schemas, useAction } from '@/api'
import { Choices, Fold, Form, KeyValueEditor, Section, toRecord, useCommonText, useUnsavedGuard } from '@/ui'
import { presetOf, presets } from './presets'
import { useText } from './text'

type Provider = Schemas['Provider']
type Input = Body<'post', '/model-providers'>

function valuesOf(provider?: Provider) {
  const transcriber = provider?.transcription_model ?? ''
  return {
    preset: provider ? 'other' : 'openai',
    name: provider?.name ?? presets.openai.name,
    base_url: provider?.base_url ?? presets.openai.url,
    api_key: '',
    api: (provider?.api ?? 'auto') as NonNullable<Input['api']> | 'auto',
    dialect: (provider?.dialect ?? 'auto') as NonNullable<Input['dialect']> | 'auto',
    transcribe: transcriber !== 'off',
    transcription_model: transcriber === 'off' ? '' : transcriber,
    headers: provider?.header_names.map((key) => ({ key, value: '' })) ?? [],
  }
}

function inputOf(values: ReturnType<typeof valuesOf>): Input {
  return {
    name: values.name.trim(),
    base_url: values.base_url.trim(),
    api_key: values.api_key.trim(),
    api: values.api === 'auto' ? undefined : values.api,
    dialect: values.dialect === 'auto' ? undefined : values.dialect,
    transcription_model: values.transcribe ? values.transcription_model.trim() : 'off',
    headers: toRecord(values.headers),
  }
}

const hostOf = (url: string) => url.trim().toLowerCase().split('/')[2]

/** Secrets do not follow a provider to another host. */
const moves = (provider: Provider, url: string) => hostOf(url) !== hostOf(provider.base_url)

/** Only what differs, so that secrets are kept and a default stays a default. */
function patchOf(provider: Provider, input: Input): Body<'patch', '/model-providers/{id}'> {
  const before = inputOf(valuesOf(provider))
  const changed = Object.entries(input).filter(
    ([field, value]) => JSON.stringify(value) !== JSON.stringify(before[field as keyof Input]),
  )
  return {
    ...Object.fromEntries(changed.map(([field, value]) => [field, value ?? null])),
    ...(moves(provider, input.base_url) && { api_key: input.api_key, headers: input.headers }),
  }
}

export function ProviderForm({ provider, onSaved }: { provider?: Provider; onSaved(saved: Provider): unknown }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: valuesOf(provider),
    validate: {
      name: isNotEmpty(common('required')),
      base_url: matches(/^\s*https?:\/\/\S/, t('urlInvalid')),
      api_key: (key, { preset }) => (presetOf(preset)?.keys && !key.trim() ? common('required') : null),
    },
  })
  const save = useAction(
    async (input: Input) => {
      const patch = provider && patchOf(provider, input)
      if (Object.values((patch ?? input).headers ?? {}).includes('')) throw Problem.about('headers', t('headersBlank'))
      if (!patch) return request('post', '/model-providers', { body: input })
      return request('patch', '/model-providers/{id}', { path: { id: provider.id }, body: patch })
    },
    { form, refresh: ['/model-providers', '/checklist'], done: provider && common('saved'), onSuccess: onSaved },
  )
  useUnsavedGuard(() => !!provider && form.isDirty())

  function choose(preset: string) {
    const { name = '', url = '' } = presetOf(preset) ?? {}
    // The host tells Prosa who the others are.
    form.setValues({ preset, name, base_url: url, dialect: preset === 'ollama' ? preset : 'auto' })
    form.clearErrors()
  }

  const preset = presetOf(form.values.preset)
  const known = Object.entries(presets).map(([value, { name }]) => ({ value, label: name }))
  const automatic = { value: 'auto', label: t('automatic') }
  const identity = (
    <>
      <TextInput label={common('name')} {...form.getInputProps('name')} />
      <TextInput
        label={t('url')}
        type="url"
        description={t('urlHint')}
        placeholder={preset?.example ?? 'https://'}
        {...form.getInputProps('base_url')}
      />
    </>
  )
  const stored = provider && (moves(provider, form.values.base_url) ? 'keyAgain' : 'keyKept')
  const keyHint = preset?.keys ? t('keyFrom', { site: preset.keys }) : t(stored ?? 'keyOptional')
  const submit = (
    <Button type="submit" loading={save.isPending}>
      {t('create')}
    </Button>
  )
  return (
    <Form form={form} onSubmit={(values) => save.mutate(inputOf(values))}>
      <Section title={t('account')} description={t('accountLead')} footer={submit}>
        {!provider && (
          <Choices
            label={t('provider')}
            cols={{ base: 2, sm: 3 }}
            options={[...known, { value: 'other', label: t('other') }]}
            value={form.values.preset}
            onChange={choose}
          />
        )}
        {!preset?.url && identity}
        <PasswordInput label={t('key')} description={keyHint} autoComplete="off" {...form.getInputProps('api_key')} />
        <Fold label={t('advanced')} open={Object.keys(form.errors).some((field) => field !== 'api_key')}>
          {preset?.url && identity}
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            <Select
              label={t('api')}
              description={t('apiHint')}
              data={[
                automatic,
                { value: 'chat', label: 'Chat Completions' },
                { value: 'responses', label: 'Responses' },
              ]}
              {...form.getInputProps('api')}
            />
            <Select
              label={t('dialect')}
              description={t('dialectHint')}
              data={[automatic, ...known, { value: 'generic', label: t('other') }]}
              {...form.getInputProps('dialect')}
            />
          </SimpleGrid>
          <Switch label={t('transcribe')} {...form.getInputProps('transcribe', { type: 'checkbox' })} />
          {form.values.transcribe && (
            <TextInput
              label={t('transcriber')}
              description={t('transcriberHint')}
              {...form.getInputProps('transcription_model')}
            />
          )}
          <KeyValueEditor
            secret
            label={t('headers')}
            description={t('headersHint')}
            addLabel={t('addHeader')}
            {...form.getInputProps('headers')}
          />
        </Fold>
      </Section>
    </Form>
  )
}
