import { Button, Group, NumberInput, Stack, Textarea, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconPlus, IconX } from '@tabler/icons-react'
import { useCommonText } from '@/ui'
import { ElementView, safeHref } from '@/whatsapp'
import { IconButton } from '../IconButton'
import { coordinatesIn, type ElementType, emptyValues, type Field, kindOf, lengths, type Values } from './elements'
import { SendForm } from './SendForm'
import { type Receipt, useSend } from './send'
import { useText } from './text'

type Props = { type: ElementType; conversationId: string; onSent(receipt: Receipt): void }

export function ElementForm({ type, conversationId, onSent }: Props) {
  const t = useText()
  const common = useCommonText()
  const { required, optional = [], options, make } = kindOf(type)
  function validate(values: Values) {
    const errors: Record<string, string> = {}
    for (const name of required) if (!values[name].trim()) errors[name] = common('required')
    if (values.url && !safeHref(values.url)) errors.url = t('badUrl')
    if (values.coordinates && !coordinatesIn(values.coordinates)) errors.coordinates = t('badCoordinates')
    const titles = options ? values.options.map(({ title }) => title.trim()) : []
    for (const [index, title] of titles.entries()) {
      if (!title) errors[`options.${index}.title`] = common('required')
      else if (titles.indexOf(title) < index) errors[`options.${index}.title`] = t('repeated')
    }
    return errors
  }
  const form = useForm({
    initialValues: { ...emptyValues, label: t(type === 'list' ? 'seeOptions' : 'openLink') },
    validate,
  })
  const element = { type, ...make(form.values) }
  const send = useSend<Values>(() => ({ conversation_id: conversationId, element }), onSent)

  const field = (name: Field, index: number) => {
    const props = {
      label: t(name),
      maxLength: lengths[name],
      placeholder: optional.includes(name) ? t('optional') : undefined,
      'data-autofocus': index === 0 || undefined,
      ...form.getInputProps(name),
    }
    if (name === 'text' || name === 'code') return <Textarea key={name} rows={3} {...props} />
    if (name !== 'amount') return <TextInput key={name} {...props} />
    return <NumberInput key={name} prefix="R$ " min={0} decimalScale={2} decimalSeparator="," hideControls {...props} />
  }
  const rows = form.values.options
  return (
    <SendForm form={form} send={send} preview={<ElementView element={{ ...element, button: element.button || '…' }} />}>
      {[...required, ...optional].map(field)}
      {options &&
        rows.map((_, index) => (
          <Group key={index} gap={4} align="flex-start" wrap="nowrap">
            <Stack gap={4} flex={1}>
              <TextInput
                label={t('option', { number: index + 1 })}
                maxLength={options.length}
                {...form.getInputProps(`options.${index}.title`)}
              />
              {options.described && (
                <TextInput
                  size="xs"
                  aria-label={t('description', { number: index + 1 })}
                  placeholder={t('description', { number: index + 1 })}
                  maxLength={72}
                  {...form.getInputProps(`options.${index}.description`)}
                />
              )}
            </Stack>
            {rows.length > 1 && (
              <IconButton
                icon={IconX}
                mt={28}
                label={t('removeOption', { number: index + 1 })}
                onClick={() => form.removeListItem('options', index)}
              />
            )}
          </Group>
        ))}
      {options && rows.length < options.most && (
        <Button
          variant="default"
          size="xs"
          mr="auto"
          leftSection={<IconPlus size={14} />}
          onClick={() => form.insertListItem('options', { title: '', description: '' })}
        >
          {t('addOption')}
        </Button>
      )}
    </SendForm>
  )
}
