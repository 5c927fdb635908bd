import { SegmentedControl, Select, Stack, Text, TextInput } from '@mantine/core'
import { useState } from 'react'
import { type Schemas, useGet } from '@/api'
import { FixedInput } from './FixedInput'
import { firstValue, type Shape } from './schema'
import { useText } from './text'

const custom = 'contact.fields.'
const contactPaths = ['contact.phone', 'contact.name', 'contact.id'] as const
const turnPaths = ['conversation_id', 'idempotency_key', 'agent_id', 'tenant_id', 'mode'] as const

type Props = {
  parameter: Schemas['ToolschemaParameter']
  shape: Shape
  /** Undefined while the model fills it in. */
  fixed: unknown
  onChange(fixed: unknown): void
  error?: string
}

/** Who fills a parameter in: the model, a constant, or a field of the contact. */
export function Parameter({ parameter: { name, type, required, description }, shape, fixed, onChange, error }: Props) {
  const t = useText()
  const path = (fixed as { $context?: string } | null | undefined)?.$context
  const source = fixed === undefined ? 'model' : path ? 'contact' : 'constant'
  // Only a custom field can fill a number or a boolean.
  const text = /string|any/.test(type)
  const starts = {
    model: undefined,
    constant: firstValue(shape),
    contact: { $context: text ? 'contact.phone' : custom },
  }
  const options = (paths: readonly (typeof contactPaths | typeof turnPaths)[number][]) =>
    text ? paths.map((value) => ({ value, label: t(value) })) : []
  const known =
    useGet('/inbox/settings').data?.contact_fields.map(({ key, label }) => ({ value: custom + key, label })) ?? []
  // A field that the business has not defined is typed, and stays so while its name passes through a known one.
  const [typing, setTyping] = useState(false)
  const typed = path?.startsWith(custom) && (typing || !known.some(({ value }) => value === path))
  const field = typed ? path?.slice(custom.length) : undefined
  return (
    <Stack gap={6} role="group" aria-label={name}>
      <div>
        <Text span ff="monospace" size="xs" fw={600}>
          {name}
        </Text>{' '}
        <Text span size="xs" c="dimmed">
          {[t(required ? 'required' : 'optional'), description].filter(Boolean).join(' · ')}
        </Text>
      </div>
      <SegmentedControl
        size="xs"
        aria-label={t('whoFills', { name })}
        value={source}
        onChange={(next) => onChange(starts[next as typeof source])}
        data={[
          { value: 'model', label: t('modelFills') },
          { value: 'constant', label: t('constant') },
          { value: 'contact', label: t('contactField'), disabled: !text && !/integer|number|boolean/.test(type) },
        ]}
      />
      {source === 'constant' && (
        <FixedInput name={name} shape={shape} value={fixed} onChange={onChange} error={error} />
      )}
      {source === 'contact' && (
        <Select
          aria-label={t('fieldOf', { name })}
          data={[
            {
              group: t('ofContact'),
              items: [...options(contactPaths), ...known, { value: custom, label: t('customField') }],
            },
            { group: t('ofTurn'), items: options(turnPaths) },
          ]}
          value={field === undefined ? path : custom}
          onChange={(next) => onChange({ $context: next })}
          description={field === undefined && t('hidden')}
          error={field === undefined && error}
        />
      )}
      {field !== undefined && (
        <TextInput
          aria-label={t('customFieldName')}
          placeholder={t('customFieldName')}
          description={t('hidden')}
          value={field}
          onFocus={() => setTyping(true)}
          onBlur={() => setTyping(false)}
          onChange={({ target }) => onChange({ $context: custom + target.value })}
          error={error && (field.trim() ? error : t('nameTheField'))}
        />
      )}
    </Stack>
  )
}
