import { Alert, Autocomplete, Button, Group, Loader, Text } from '@mantine/core'
import { IconAlertTriangle, IconCircleCheck } from '@tabler/icons-react'
import { useQuery } from '@tanstack/react-query'
import { useId, useState } from 'react'
import { request, type Schemas, useAction } from '@/api'
import { Section } from '@/ui'
import { useText } from './text'

/** Lists the models as soon as it is shown, which is free, and tries one when asked. */
export function ProviderTest({ id }: { id: string }) {
  const t = useText()
  const [model, setModel] = useState('')
  const test = (model?: string) => request('post', '/model-providers/{id}/test', { path: { id }, body: { model } })
  const listing = useQuery({
    queryKey: ['provider test', id, useId()],
    queryFn: () => test(),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  })
  const trial = useAction(test)
  const result = trial.data ?? listing.data
  const waiting = trial.isPending || (listing.isPending && !trial.data)
  return (
    <Section title={t('test')} description={t('testLead')}>
      <form
        onSubmit={(event) => {
          event.preventDefault()
          trial.mutate(model.trim())
        }}
      >
        <Group gap="xs" align="flex-end" wrap="nowrap">
          <Autocomplete
            flex={1}
            label={t('model')}
            placeholder={t('modelPlaceholder')}
            data={[...new Set((result ?? listing.data)?.models)]}
            limit={100}
            value={model}
            onChange={setModel}
          />
          <Button type="submit" variant="default" loading={trial.isPending}>
            {t('run')}
          </Button>
        </Group>
      </form>
      {waiting ? (
        <Alert color="gray" role="status" mih="4.875rem" icon={<Loader size={16} />} title={t('testing')} />
      ) : (
        result && <Verdict result={result} model={trial.variables} />
      )}
    </Section>
  )
}

const causes = [
  [/\b40[13]\b|api.key/i, 'badKey'],
  [/\b(402|429)\b|credit|quota/i, 'noCredit'],
  [/without calling the tool/, 'noTools'],
] as const

function Verdict({ result: { error, models }, model }: { result: Schemas['ProviderTestResult']; model?: string }) {
  const t = useText()
  if (!error) {
    const title = model ? t('works', { model }) : t('connected')
    return (
      <Alert color="green" role="status" icon={<IconCircleCheck />} title={title}>
        {model ? t('worksLead') : t('models', { count: models.length })}
      </Alert>
    )
  }
  const cause = causes.find(([pattern]) => pattern.test(error))?.[1] ?? (model ? 'badModel' : 'noList')
  return (
    <Alert color="red" icon={<IconAlertTriangle />} title={t('failed')}>
      {t(cause)}
      <Text size="xs" ff="monospace" lang="en" mt={6} style={{ overflowWrap: 'anywhere' }}>
        {error}
      </Text>
    </Alert>
  )
}
