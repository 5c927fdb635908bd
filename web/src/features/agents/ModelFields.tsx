import { Autocomplete, Loader, Select } from '@mantine/core'
import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { request, type Schemas, useAll } from '@/api'
import classes from './agents.module.css'
import { useText } from './text'

type Choice = Schemas['AgentFallback']
type Props = {
  value: Choice
  onChange(choice: Choice): void
  errors: Partial<Record<keyof Choice, ReactNode>>
  fallback?: boolean
}

/** A provider and one of its models. Any name may be typed, since some providers list none. */
export function ModelFields({ value: { provider_id, model }, onChange, errors, fallback }: Props) {
  const t = useText()
  const providers = useAll('/model-providers').data ?? []
  // Listing calls the provider, so it waits until someone comes to choose.
  const [wanted, setWanted] = useState(false)
  const listing = useQuery({
    queryKey: ['/model-providers/{id}/test', provider_id],
    queryFn: () => request('post', '/model-providers/{id}/test', { path: { id: provider_id }, body: {} }),
    enabled: wanted,
    staleTime: 600_000,
  })
  const models = [...new Set(listing.data?.models)]
  // Once one is chosen, the list offers the others again.
  const typed = models.includes(model) ? '' : model.trim().toLowerCase()
  const matches = models.filter((name) => name.toLowerCase().includes(typed)).slice(0, 200)
  return (
    <div className={classes.pair}>
      <Select
        label={t(fallback ? 'fallbackProvider' : 'provider')}
        data={providers.map(({ id, name }) => ({ value: id, label: name }))}
        value={provider_id}
        onChange={(id) => id && onChange({ provider_id: id, model })}
        error={errors.provider_id}
      />
      <Autocomplete
        label={t(fallback ? 'fallbackModel' : 'model')}
        placeholder={t('modelHint')}
        description={listing.isFetched && !models.length && t('noModels')}
        data={matches}
        filter={({ options }) => options}
        value={model}
        onChange={(name) => onChange({ provider_id, model: name })}
        onFocus={() => setWanted(true)}
        rightSection={listing.isFetching && <Loader size={14} />}
        error={errors.model}
        spellCheck={false}
      />
    </div>
  )
}
