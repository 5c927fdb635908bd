import { Text, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { request, type Schemas, useAction, useGet } from '@/api'
import { defineText } from '@/i18n'
import { Form, Loaded, Page, PageHeader, Section, useCommonText, useUnsavedGuard } from '@/ui'
import { AddButton, FieldRow, SaveButton } from './parts'
import { useText as useNames } from './text'

const useText = defineText({
  lead: [
    'O que você guarda de cada cliente. Aparece ao lado da conversa e pode preencher parâmetros de ferramentas.',
    "What you keep about each customer. It shows beside the conversation, and can fill tools' parameters.",
  ],
  own: ['Seus campos', 'Your fields'],
  ownLead: [
    'Remover um campo não apaga os valores que os contatos já têm.',
    'Removing a field does not erase the values that contacts have.',
  ],
  none: ['Nenhum ainda. Exemplos: CPF, e-mail, plano.', 'None yet. Examples: tax number, e-mail, plan.'],
  key: ['Chave para ferramentas', 'Key for tools'],
  badKey: ['Use letras sem acento, números, _ e -', 'Use plain letters, digits, _ and -'],
  add: ['Adicionar campo', 'Add a field'],
})

const keyFor = (label: string) =>
  label
    .normalize('NFD')
    .toLowerCase()
    .trim()
    .replace(/\s+/g, '_')
    .replace(/[^\w-]/g, '')

export function ContactFields() {
  const t = useText()
  const names = useNames()
  return (
    <Page width="narrow">
      <PageHeader title={names('fields')} description={t('lead')} />
      <Loaded query={useGet('/inbox/settings')}>{(settings) => <FieldsForm saved={settings.contact_fields} />}</Loaded>
    </Page>
  )
}

function FieldsForm({ saved }: { saved: Schemas['InboxField'][] }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: { contact_fields: saved },
    validate: {
      contact_fields: {
        label: isNotEmpty(common('required')),
        key: (key) => (/^[\w-]+$/.test(key) ? null : t('badKey')),
      },
    },
  })
  const save = useAction((body: typeof form.values) => request('patch', '/inbox/settings', { body }), {
    form,
    refresh: ['/inbox/settings'],
    done: common('saved'),
    onSuccess: (_, values) => form.resetDirty(values),
  })
  useUnsavedGuard(form.isDirty)
  // A new field's key follows its label. A saved one's stays, since contacts hold values under it.
  const relabel = (index: number, field: Schemas['InboxField'], label: string) => {
    const follows = field.key === keyFor(field.label) && !saved.slice(index).some(({ key }) => key === field.key)
    form.setFieldValue(`contact_fields.${index}.label`, label)
    if (follows) form.setFieldValue(`contact_fields.${index}.key`, keyFor(label))
  }
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('own')} description={t('ownLead')} footer={<SaveButton action={save} />}>
        {!form.values.contact_fields.length && <Text c="dimmed">{t('none')}</Text>}
        {form.values.contact_fields.map((field, index) => (
          <FieldRow key={index} index={index} onRemove={() => form.removeListItem('contact_fields', index)}>
            <TextInput
              label={common('name')}
              maxLength={100}
              {...form.getInputProps(`contact_fields.${index}.label`)}
              onChange={(event) => relabel(index, field, event.target.value)}
            />
            <TextInput label={t('key')} {...form.getInputProps(`contact_fields.${index}.key`)} />
          </FieldRow>
        ))}
        <AddButton onClick={() => form.insertListItem('contact_fields', { key: '', label: '' })}>{t('add')}</AddButton>
      </Section>
    </Form>
  )
}
