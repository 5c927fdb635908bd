import {
  ActionIcon,
  Autocomplete,
  Button,
  Checkbox,
  Group,
  NativeSelect,
  Paper,
  Stack,
  Text,
  Textarea,
  TextInput,
  Title,
} from '@mantine/core'
import type { UseFormReturnType } from '@mantine/form'
import { IconPlus, IconX } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useAgentForm } from '@/features/agents/form'
import { Fold, KeyValueEditor, type Pair } from '@/ui'
import classes from './tests.module.css'
import { useText } from './text'
import { elementTypes, expectationValues, isCall, isText, kinds, resultValues, type Values } from './values'

type Form = UseFormReturnType<Values>
type Turn = Values['turns'][number]

/** One turn of a test: what the agent reads, what it must do, and what its tools answer. */
export function TurnFields({ form, turn, index }: { form: Form; turn: Turn; index: number }) {
  const t = useText()
  const at = `turns.${index}`
  const title = t('turn', { number: index + 1 })
  const add = (label: string, list: string, item: unknown) => (
    <Button
      variant="subtle"
      size="compact-xs"
      mr="auto"
      leftSection={<IconPlus size={13} />}
      onClick={() => form.insertListItem(`${at}.${list}`, item)}
    >
      {label}
    </Button>
  )
  const remover = (list: string, place: number) => () => form.removeListItem(list, place)
  return (
    <Paper withBorder p="sm" role="group" aria-label={title}>
      <Stack gap="xs">
        <Row
          remove={t('removeTurn', { number: index + 1 })}
          onRemove={form.values.turns.length > 1 && remover('turns', index)}
        >
          <Title order={3}>{title}</Title>
        </Row>
        {turn.messages.map(({ from = 'customer', tap_id }, i) => (
          <Row
            key={i}
            remove={t('removeMessage', { number: i + 1 })}
            onRemove={turn.messages.length > 1 && remover(`${at}.messages`, i)}
          >
            <Textarea
              label={t(`from.${tap_id ? 'tap' : from}`)}
              autosize
              maxRows={6}
              {...form.getInputProps(`${at}.messages.${i}.text`)}
            />
          </Row>
        ))}
        {turn.messages.some(({ from }) => from === 'system') && (
          <Checkbox label={t('approve')} {...form.getInputProps(`${at}.approve`, { type: 'checkbox' })} />
        )}
        {add(t('addMessage'), 'messages', { text: '' })}

        <Text fw={600}>{t('expectations')}</Text>
        {turn.expect.map((expectation, i) => (
          <Row key={i} remove={t('removeExpectation', { number: i + 1 })} onRemove={remover(`${at}.expect`, i)}>
            <Expectation form={form} at={`${at}.expect.${i}`} number={i + 1} value={expectation} />
          </Row>
        ))}
        {add(t('addExpectation'), 'expect', expectationValues({ kind: 'says' }))}

        <Fold
          label={t('recorded', { count: turn.results.length })}
          open={Object.keys(form.errors).some((path) => path.startsWith(`${at}.results`)) || undefined}
        >
          <Stack gap="sm">
            <TextInput type="datetime-local" label={t('at')} maw="16rem" {...form.getInputProps(`${at}.at`)} />
            <Textarea label={t('notes')} autosize maxRows={6} {...form.getInputProps(`${at}.notes`)} />
            {turn.results.map((result, i) => (
              <Row key={i} remove={t('removeResult', { number: i + 1 })} onRemove={remover(`${at}.results`, i)}>
                <Stack gap="xs" className={classes.result}>
                  <ToolInput form={form} path={`${at}.results.${i}.tool`} />
                  <Pairs form={form} path={`${at}.results.${i}.arguments`} of="arguments" pairs={result.arguments} />
                  <Textarea
                    label={t('answer')}
                    autosize
                    maxRows={10}
                    classNames={{ input: classes.code }}
                    {...form.getInputProps(`${at}.results.${i}.result`)}
                  />
                  <Checkbox
                    label={t('isError')}
                    {...form.getInputProps(`${at}.results.${i}.is_error`, { type: 'checkbox' })}
                  />
                </Stack>
              </Row>
            ))}
            {add(t('addResult'), 'results', resultValues({ tool: '', result: '' }))}
          </Stack>
        </Fold>
      </Stack>
    </Paper>
  )
}

const Row = (row: { remove: string; onRemove: false | (() => void); children: ReactNode }) => (
  <Group gap={4} align="flex-start" wrap="nowrap">
    <div className={classes.grow}>{row.children}</div>
    {row.onRemove && (
      <ActionIcon mt={4} aria-label={row.remove} onClick={row.onRemove}>
        <IconX size={16} />
      </ActionIcon>
    )}
  </Group>
)

type ExpectationProps = { form: Form; at: string; number: number; value: Turn['expect'][number] }

function Expectation({ form, at, number, value: { kind, fields, ...value } }: ExpectationProps) {
  const t = useText()
  return (
    <div className={classes.expectation}>
      <NativeSelect
        aria-label={t('expectation', { number })}
        data={kinds.map((one) => ({ value: one, label: t(`kind.${one}`) }))}
        {...form.getInputProps(`${at}.kind`)}
      />
      <Stack gap={4}>
        {isCall(kind) && <ToolInput form={form} path={`${at}.tool`} />}
        {isCall(kind) && <Pairs form={form} path={`${at}.arguments`} of="arguments" pairs={value.arguments} />}
        {isText(kind) && (
          <TextInput aria-label={t('words')} placeholder={t('words')} {...form.getInputProps(`${at}.text`)} />
        )}
        {kind === 'sends' && (
          <NativeSelect
            aria-label={t('element')}
            data={elementTypes.map((one) => ({ value: one, label: t(`element.${one}`) }))}
            {...form.getInputProps(`${at}.type`)}
          />
        )}
        {kind === 'sends' && <Pairs form={form} path={`${at}.fields`} of="elementFields" pairs={fields} />}
      </Stack>
    </div>
  )
}

function ToolInput({ form, path }: { form: Form; path: string }) {
  const t = useText()
  const names = new Set(useAgentForm().estimate?.tools.map(({ name }) => name))
  return (
    <Autocomplete
      aria-label={t('tool')}
      placeholder={t('tool')}
      data={[...names]}
      classNames={{ input: classes.code }}
      {...form.getInputProps(path)}
    />
  )
}

function Pairs(props: { form: Form; path: string; of: 'arguments' | 'elementFields'; pairs: Pair[] }) {
  const label = useText()(props.of)
  const summary = props.pairs.map(({ key, value }) => `${key} = ${value}`).join(', ')
  return (
    <Fold label={summary || `${label}…`}>
      <KeyValueEditor label={label} {...props.form.getInputProps(props.path)} />
    </Fold>
  )
}
