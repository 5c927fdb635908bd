import { ActionIcon, Button, Fieldset, Group, NativeSelect, Stack, Text, Textarea, TextInput } from '@mantine/core'
import { IconPlus, IconX } from '@tabler/icons-react'
import { type ReactNode, useRef } from 'react'
import { fieldOf, hasFields, parseOrText, resolve, type Schema } from './schema'
import { useText } from './text'

/** An undefined `value` is left out of the call. */
type Props = { schema: Schema; root: unknown; depth: number; value: unknown; onChange(value: unknown): void }
type FieldProps = Props & { name: string; required: boolean }

/** Below this, as in a schema that requires itself, a value is typed as JSON. */
const maxDepth = 5

/** An input for each property of an object's schema. */
export function Fields({ schema, root, depth, value, onChange }: Props) {
  const properties = Object.entries(schema.properties ?? {}).map(([name, given]) => ({
    name,
    schema: resolve(given, root),
    required: !!schema.required?.includes(name),
  }))
  return properties.map((property) => (
    <Field
      key={property.name}
      {...property}
      root={root}
      depth={depth + 1}
      value={fieldOf(value, property.name)}
      onChange={(next) => onChange({ ...(value as object), [property.name]: next })}
    />
  ))
}

function Field(props: FieldProps) {
  const t = useText()
  const { name, schema, required, depth, value, onChange } = props
  if (depth < maxDepth && schema.type === 'array') return <List {...props} />
  if (depth >= maxDepth || !hasFields(schema)) return <Leaf {...props} />
  if (value === undefined)
    return <Add onClick={() => onChange(blankOf(schema, props.root, depth))}>{t('fill', { name })}</Add>
  return (
    <Nest name={name} description={schema.description}>
      <Fields {...props} />
      {!required && (
        <Button variant="subtle" size="xs" w="fit-content" onClick={() => onChange(undefined)}>
          {t('removeItem', { name })}
        </Button>
      )}
    </Nest>
  )
}

function List({ name, schema, root, depth, value, onChange }: FieldProps) {
  const t = useText()
  const items = (value ?? []) as unknown[]
  const item = resolve(schema.items, root)
  // Inputs keep their own text, so each must stay with its item when an earlier one is removed.
  const keys = useRef<number[]>([])
  return (
    <Nest name={name} description={schema.description}>
      {items.map((one, index) => (
        <Group key={keys.current[index]} gap="xs" wrap="nowrap" align="flex-start">
          <Stack flex={1} miw={0}>
            <Field
              required
              name={`${name} ${index + 1}`}
              schema={item}
              root={root}
              depth={depth + 1}
              value={one}
              onChange={(next) => onChange(items.with(index, next))}
            />
          </Stack>
          <ActionIcon
            mt={28}
            aria-label={t('removeItem', { name: `${name} ${index + 1}` })}
            onClick={() => {
              keys.current.splice(index, 1)
              onChange(items.toSpliced(index, 1))
            }}
          >
            <IconX size={16} />
          </ActionIcon>
        </Group>
      ))}
      <Add
        onClick={() => {
          keys.current.push((keys.current.at(-1) ?? 0) + 1)
          onChange([...items, blankOf(item, root, depth + 1)])
        }}
      >
        {t('addItem', { name })}
      </Add>
    </Nest>
  )
}

/** What a required value starts as: a list is empty, and an object has its own required lists and objects. */
export function blankOf(schema: Schema, root: unknown, depth: number): unknown {
  if (depth >= maxDepth) return undefined
  if (schema.type === 'array') return []
  if (!hasFields(schema)) return undefined
  const blank = (name: string) => blankOf(resolve(fieldOf(schema.properties, name), root), root, depth + 1)
  return Object.fromEntries(schema.required?.map((name) => [name, blank(name)]) ?? [])
}

function Leaf({ name, schema, required, onChange }: FieldProps) {
  const t = useText()
  const input = (read: (text: string) => unknown) => ({
    label: name,
    required,
    description: schema.description,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value ? read(target.value) : undefined),
  })
  const placeholder = schema.default === undefined ? undefined : textOf(schema.default)
  const choices = schema.enum ?? (schema.type === 'boolean' ? [true, false] : undefined)
  if (choices) {
    const label = (choice: unknown) => (typeof choice === 'boolean' ? t(choice ? 'yes' : 'no') : textOf(choice))
    const data = choices.map((choice, index) => ({ value: String(index), label: label(choice) }))
    return <NativeSelect data={[{ value: '', label: '' }, ...data]} {...input((index) => choices[Number(index)])} />
  }
  if (schema.type === 'number' || schema.type === 'integer') {
    const step = schema.type === 'integer' ? 1 : 'any'
    return <TextInput type="number" step={step} placeholder={placeholder} {...input(Number)} />
  }
  if (schema.type !== 'string')
    return <Textarea autosize placeholder={placeholder ?? t('free')} {...input(parseOrText)} />
  return <TextInput type={schema.format === 'date' ? 'date' : 'text'} placeholder={placeholder} {...input(String)} />
}

const textOf = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value))

const Nest = ({ name, description, children }: { name: string; description?: string; children: ReactNode }) => (
  <Fieldset legend={name} p="sm">
    <Stack gap="sm">
      {description && (
        <Text size="xs" c="dimmed">
          {description}
        </Text>
      )}
      {children}
    </Stack>
  </Fieldset>
)

const Add = (button: { onClick(): void; children: string }) => (
  <Button variant="default" size="xs" w="fit-content" leftSection={<IconPlus size={14} />} {...button} />
)
