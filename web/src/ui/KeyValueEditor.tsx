import { ActionIcon, Button, Group, Input, Stack, TextInput } from '@mantine/core'
import { IconPlus, IconX } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useText } from './text'

export type Pair = { key: string; value: string }

export const toPairs = (record: Record<string, string> = {}): Pair[] =>
  Object.entries(record).map(([key, value]) => ({ key, value }))

/** Leaves out the rows that have no key. */
export const toRecord = (pairs: Pair[]) =>
  Object.fromEntries(pairs.map(({ key, value }) => [key.trim(), value] as const).filter(([key]) => key))

type Props = {
  label: string
  description?: ReactNode
  error?: ReactNode
  value?: Pair[]
  onChange(pairs: Pair[]): void
  keyLabel?: string
  valueLabel?: string
  addLabel?: string
  /** Hides the values as they are typed. */
  secret?: boolean
}

/** Rows of name and value, as for headers. It takes `form.getInputProps`. */
export function KeyValueEditor({ label, description, error, value: pairs = [], onChange, secret, ...words }: Props) {
  const t = useText()
  const labels = { key: words.keyLabel ?? t('name'), value: words.valueLabel ?? t('value') }
  return (
    <Input.Wrapper label={label} labelElement="div" description={description} error={error}>
      <Stack gap="xs" align="flex-start" role="group" aria-label={label} mb={4}>
        {pairs.map((pair, row) => (
          <Group key={row} gap="xs" wrap="nowrap" w="100%">
            {(['key', 'value'] as const).map((part) => (
              <TextInput
                key={part}
                flex={part === 'key' ? 2 : 3}
                type={secret && part === 'value' ? 'password' : 'text'}
                autoComplete={secret ? 'new-password' : 'off'}
                aria-label={`${labels[part]} ${row + 1}`}
                placeholder={labels[part]}
                value={pair[part]}
                onChange={(event) => onChange(pairs.with(row, { ...pair, [part]: event.target.value }))}
              />
            ))}
            <ActionIcon aria-label={t('removeRow', { row: row + 1 })} onClick={() => onChange(pairs.toSpliced(row, 1))}>
              <IconX size={16} />
            </ActionIcon>
          </Group>
        ))}
        <Button
          variant="default"
          size="xs"
          leftSection={<IconPlus size={14} />}
          onClick={() => onChange([...pairs, { key: '', value: '' }])}
        >
          {words.addLabel ?? t('add')}
        </Button>
      </Stack>
    </Input.Wrapper>
  )
}
