import { FileInput, Select, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconTemplate } from '@tabler/icons-react'
import { EmptyState, Loaded, useCommonText } from '@/ui'
import { ElementView } from '@/whatsapp'
import { fill } from '@/whatsapp/parts'
import { SendForm } from './SendForm'
import { mediaOf, type Receipt, useSend } from './send'
import { partsOf, type Template, useTemplates } from './templates'
import { useText } from './text'

/** Without a conversation it asks for a phone. */
type Props = { channelId: string; conversationId?: string; onSent(receipt: Receipt): void }

export function TemplateForm(props: Props) {
  const t = useText()
  return (
    <Loaded query={useTemplates(props.channelId)}>
      {(all) => {
        const [first, ...rest] = all.filter(({ status }) => status.toUpperCase() === 'APPROVED')
        return first ? (
          <Fields {...props} templates={[first, ...rest]} />
        ) : (
          <EmptyState icon={IconTemplate} title={t('noTemplates')}>
            {t('noTemplatesBody')}
          </EmptyState>
        )
      }}
    </Loaded>
  )
}

const nameOf = ({ name, language }: Template) => `${name} · ${language}`

function Fields({ templates, channelId, conversationId, onSent }: Props & { templates: [Template, ...Template[]] }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm<Record<string, string | File | null>>({
    initialValues: { template: nameOf(templates[0]) },
    validate: (values): Record<string, string> =>
      Object.fromEntries(wanted.filter((name) => !values[name]).map((name) => [name, common('required')])),
  })
  const { values } = form
  const template = templates.find((one) => nameOf(one) === values.template) ?? templates[0]
  const parts = partsOf(template)
  const fields = [
    ...parts.headerBlanks.map((name) => [`header_${name}`, t('headerBlank', { name })] as const),
    ...parts.blanks.map((name) => [`body_${name}`, t('blank', { name })] as const),
    ...parts.buttonBlanks.map(({ index, text }) => [`button_${index}`, t('buttonBlank', { name: text })] as const),
  ]
  const wanted: string[] = [
    ...(conversationId ? [] : ['phone']),
    ...(parts.file ? ['file'] : []),
    ...fields.map(([name]) => name),
  ]
  const text = (name: string) => `${values[name] ?? ''}`
  const input = (name: string) => ({ ...form.getInputProps(name), value: text(name) })
  const filled = (part: string, names: string[]) =>
    names.length ? Object.fromEntries(names.map((name) => [name, text(`${part}_${name}`)])) : undefined
  const [parameters, header_parameters] = [filled('body', parts.blanks), filled('header', parts.headerBlanks)]

  const send = useSend<unknown>(async () => {
    const buttons = parts.buttonBlanks.map(({ index, type }) => ({ index, type, value: text(`button_${index}`) }))
    const element = {
      type: 'template',
      name: template.name,
      language: template.language,
      parameters,
      header_parameters,
      header_media: parts.file && (await mediaOf(values.file as File)),
      button_parameters: buttons.length ? buttons : undefined,
    }
    if (conversationId) return { conversation_id: conversationId, element }
    return { channel_id: channelId, phone: text('phone'), element }
  }, onSent)

  const preview = {
    type: 'buttons',
    header: parts.header && fill(parts.header, header_parameters),
    text: fill(parts.body ?? '', parameters),
    footer: parts.footer,
    buttons: parts.buttons,
  }
  return (
    <SendForm form={form} send={send} preview={<ElementView element={preview} />}>
      {!conversationId && <TextInput type="tel" label={t('phone')} description={t('phoneHint')} {...input('phone')} />}
      <Select label={t('template')} data={templates.map(nameOf)} searchable {...input('template')} />
      {parts.file && (
        <FileInput
          label={t('headerFile')}
          accept={parts.file === 'document' ? 'application/pdf' : `${parts.file}/*`}
          {...form.getInputProps('file')}
        />
      )}
      {fields.map(([name, label]) => (
        <TextInput key={name} label={label} {...input(name)} />
      ))}
    </SendForm>
  )
}
