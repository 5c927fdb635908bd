import { Button, Text, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useDisclosure } from '@mantine/hooks'
import { IconUser } from '@tabler/icons-react'
import { type Schemas, useGet } from '@/api'
import { FormDialog, KeyValueEditor, toPairs, toRecord, useCommonText } from '@/ui'
import type { Contact } from './session'
import { useText } from './text'

type Props = { contact: Contact; onChange(contact: Contact): void }

/** Names the pretend customer, and opens the form that changes them. */
export function ContactEditor({ contact, onChange }: Props) {
  const t = useText()
  const [opened, { open, close }] = useDisclosure()
  const known = useGet('/inbox/settings').data?.contact_fields ?? []
  const name = contact.name || t('nameless')
  return (
    <>
      <Button
        variant="subtle"
        color="gray"
        size="xs"
        ml="auto"
        maw="11rem"
        leftSection={<IconUser size={15} />}
        aria-label={`${t('contact')}: ${name}`}
        onClick={open}
      >
        {name}
      </Button>
      {opened && <Fields contact={contact} known={known} onChange={onChange} onClose={close} />}
    </>
  )
}

function Fields({ contact, known, onChange, onClose }: Props & { known: Schemas['InboxField'][]; onClose(): void }) {
  const t = useText()
  const common = useCommonText()
  const digits = (phone: string) => phone.replace(/\D/g, '')
  const form = useForm({
    initialValues: {
      name: contact.name ?? '',
      phone: contact.phone ?? '',
      fields: toPairs({ ...Object.fromEntries(known.map(({ key }) => [key, ''])), ...contact.fields }),
    },
    validate: { phone: (phone) => (digits(phone).length > 15 ? t('longPhone') : null) },
  })
  function mutate({ name, phone, fields }: typeof form.values) {
    onChange({ name, phone: digits(phone), fields: toRecord(fields.filter(({ value }) => value)) })
    onClose()
  }
  return (
    <FormDialog
      title={t('contact')}
      form={form}
      action={{ mutate, isPending: false }}
      submit={t('useContact')}
      onClose={onClose}
    >
      <Text c="dimmed">{t('contactLead')}</Text>
      <TextInput label={common('name')} maxLength={200} data-autofocus {...form.getInputProps('name')} />
      <TextInput label={t('phone')} type="tel" description={t('phoneLead')} {...form.getInputProps('phone')} />
      <KeyValueEditor label={t('fields')} keyLabel={t('field')} {...form.getInputProps('fields')} />
    </FormDialog>
  )
}
