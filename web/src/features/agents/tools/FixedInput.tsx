import { Fieldset, Input, MultiSelect, NumberInput, Select, Stack, TagsInput, Textarea, TextInput } from '@mantine/core'
import { useState } from 'react'
import { useDecimalSeparator } from '../Amount'
import type { Shape } from './schema'
import { useText } from './text'

type Props = {
  shape: Shape
  name: string
  value: unknown
  onChange(value: unknown): void
  error?: string
  /** A field of an object. It has a visible label, and is left out while it is empty. */
  nested?: boolean
}

/** The input that fits a parameter's type. */
export function FixedInput({ shape, name, value, onChange, error, nested }: Props) {
  const t = useText()
  const decimalSeparator = useDecimalSeparator()
  const input = { error, ...(nested ? { label: name } : { 'aria-label': t('valueOf', { name }) }) }
  const blank = nested ? undefined : ''
  const optionsOf = (choices: unknown[]) => {
    const labels = choices.map((one) => [
      JSON.stringify(one),
      typeof one === 'boolean' ? t(one ? 'yes' : 'no') : `${one}`,
    ])
    return [...new Map(labels as [string, string][])].map(([json, label]) => ({ value: json, label }))
  }
  const list: unknown[] = Array.isArray(value) ? value : []

  const choices = shape.enum ?? (shape.type === 'boolean' ? [true, false] : undefined)
  if (choices) {
    return (
      <Select
        {...input}
        data={optionsOf(choices)}
        searchable={choices.length > 8}
        allowDeselect={!!nested}
        value={JSON.stringify(value) ?? null}
        onChange={(json) => onChange(json ? JSON.parse(json) : blank)}
      />
    )
  }
  if (shape.type === 'string') {
    return (
      <TextInput
        {...input}
        type={shape.format === 'date' ? 'date' : 'text'}
        value={`${value ?? ''}`}
        onChange={({ target }) => onChange(target.value || blank)}
      />
    )
  }
  if (shape.type === 'integer' || shape.type === 'number') {
    return (
      <NumberInput
        {...input}
        allowDecimal={shape.type === 'number'}
        decimalSeparator={decimalSeparator}
        value={typeof value === 'number' ? value : ''}
        onValueChange={({ floatValue }) => onChange(floatValue ?? blank)}
      />
    )
  }
  if (shape.items?.enum) {
    return (
      <MultiSelect
        {...input}
        data={optionsOf(shape.items.enum)}
        value={list.map((one) => JSON.stringify(one))}
        onChange={(chosen) => onChange(chosen.map((json) => JSON.parse(json)))}
      />
    )
  }
  if (['string', 'integer', 'number'].includes(`${shape.items?.type}`)) {
    const read = (text: string) => (shape.items?.type === 'string' ? text : parsed(text))
    return (
      <TagsInput
        {...input}
        placeholder={t('listHint')}
        value={list.map(String)}
        onChange={(texts) => onChange(texts.map(read))}
      />
    )
  }
  if (shape.properties) {
    const object = (typeof value === 'object' ? { ...value } : {}) as Record<string, unknown>
    return (
      <Fieldset legend={name} p="sm">
        <Stack gap="xs">
          {Object.entries(shape.properties).map(([field, inner]) => (
            <FixedInput
              key={field}
              nested
              name={field}
              shape={inner}
              value={object[field]}
              onChange={(next) => onChange({ ...object, [field]: next })}
            />
          ))}
          {error && <Input.Error>{error}</Input.Error>}
        </Stack>
      </Fieldset>
    )
  }
  return <FreeInput {...input} value={value} onChange={(text) => onChange(text ? parsed(text) : blank)} />
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

/** For a type that no input fits: JSON if it reads as JSON, and otherwise text. */
function FreeInput({ value, onChange, ...input }: { value: unknown; onChange(text: string): void }) {
  const t = useText()
  const [typed, setTyped] = useState<string>()
  const stored = typeof value === 'string' && parsed(value) === value ? value : JSON.stringify(value, null, 2)
  return (
    <Textarea
      {...input}
      description={t('freeHint')}
      spellCheck={false}
      resize="vertical"
      value={typed ?? stored ?? ''}
      onChange={({ target }) => {
        setTyped(target.value)
        onChange(target.value)
      }}
      onBlur={() => setTyped(undefined)}
    />
  )
}
