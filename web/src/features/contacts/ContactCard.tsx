import { Button, Group, Stack, Switch, Text, TextInput, type TextInputProps } from '@mantine/core'
import { IconPlus } from '@tabler/icons-react'
import { useState } from 'react'
import { type Body, request, useAction, useGet } from '@/api'
import { CopyIcon, Loaded, useCommonText } from '@/ui'
import { ContactAvatar } from './ContactAvatar'
import { formatPhone, nameOf } from './names'
import { useText } from './text'

type SavingProps = TextInputProps & { value: string; onSave(text: string, done: () => void): void }

/** Saves on Enter or on leaving it. What was typed stays until that has worked. */
function SavingInput({ value, onSave, ...input }: SavingProps) {
  const [typed, setTyped] = useState<string>()
  const done = () => setTyped((now) => (now === typed ? undefined : now))
  const save = () => (typed === undefined || typed === value ? done() : onSave(typed.trim(), done))
  return (
    <TextInput
      size="xs"
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={save}
      onKeyDown={(event) => event.key === 'Enter' && save()}
      {...input}
    />
  )
}

const keyFor = (label: string) =>
  label
    .normalize('NFD')
    .replace(/\s+/g, '_')
    .replace(/[^\w-]/g, '')
    .toLowerCase()

/** A contact, edited in place. */
export function ContactCard({ id }: { id: string }) {
  const t = useText()
  const common = useCommonText()
  const contact = useGet('/contacts/{id}', { path: { id } })
  const defined = useGet('/inbox/settings').data?.contact_fields ?? []
  const [added, setAdded] = useState<string[]>([])
  const [adding, setAdding] = useState(false)
  const update = useAction(
    (body: Body<'patch', '/contacts/{id}'>) => request('patch', '/contacts/{id}', { path: { id }, body }),
    { refresh: ['/contacts'] },
  )
  const save = (body: Body<'patch', '/contacts/{id}'>, done?: () => void) =>
    update.mutateAsync(body).then(done, () => {})
  const add = (label: string) => {
    if (keyFor(label)) setAdded([...added, keyFor(label)])
    setAdding(false)
  }
  return (
    <Loaded query={contact}>
      {({ name, phone, fields, opted_out }) => (
        <Stack gap="xs">
          <Group gap="sm" wrap="nowrap">
            <ContactAvatar contact={{ name, phone }} size={44} />
            <Stack gap={0} miw={0}>
              <Text fw={640} size="md" truncate>
                {nameOf({ name, phone })}
              </Text>
              <Group gap={2} wrap="nowrap">
                <Text c="dimmed" size="xs">
                  {formatPhone(phone) || t('noPhone')}
                </Text>
                {phone && <CopyIcon value={`+${phone}`} />}
              </Group>
            </Stack>
            <Text role="status" size="xs" c="dimmed" ml="auto">
              {update.isSuccess && t('saved')}
            </Text>
          </Group>
          <SavingInput
            label={common('name')}
            maxLength={200}
            value={name}
            onSave={(name, done) => save({ name }, done)}
          />
          {[...new Set([...defined.map(({ key }) => key), ...added, ...Object.keys(fields)])].map((key) => (
            <SavingInput
              key={key}
              label={defined.find((field) => field.key === key)?.label ?? key}
              autoFocus={key === added.at(-1)}
              value={Object.hasOwn(fields, key) ? `${fields[key]}` : ''}
              onSave={(text, done) => save({ fields: { [key]: text } }, done)}
            />
          ))}
          {adding ? (
            <SavingInput label={t('newField')} autoFocus value="" onSave={add} />
          ) : (
            <Button
              variant="subtle"
              size="compact-xs"
              mr="auto"
              leftSection={<IconPlus size={13} />}
              onClick={() => setAdding(true)}
            >
              {t('addField')}
            </Button>
          )}
          <Switch size="xs" label={t('optOut')} checked={opted_out} onChange={() => save({ opted_out: !opted_out })} />
        </Stack>
      )}
    </Loaded>
  )
}
