import { Text, Textarea } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useEffect, useState } from 'react'
import { Bubble, Formatted } from '@/whatsapp'
import { SendForm } from './SendForm'
import { mediaOf, type Receipt, useSend } from './send'
import { useText } from './text'

type Props = { files: File[]; conversationId: string; onSent(receipt: Receipt): void }

function Thumbnail({ file }: { file: File }) {
  const [src, setSrc] = useState<string>()
  useEffect(() => {
    if (!/^image\/(png|jpeg|webp)$/.test(file.type)) return
    const address = URL.createObjectURL(file)
    setSrc(address)
    return () => URL.revokeObjectURL(address)
  }, [file])
  return src ? <img src={src} alt={file.name} /> : <b>{file.name} </b>
}

export function FilesForm({ files, conversationId, onSent }: Props) {
  const t = useText()
  const form = useForm({ initialValues: { caption: '' } })
  // WhatsApp shows no caption on audio or a sticker.
  const captioned = files.find(({ type }) => !/^audio\/|^image\/webp/.test(type))
  const captionOf = (file: File) => (file === captioned && form.values.caption.trim()) || undefined
  const send = useSend<unknown>(async () => {
    const made = files.map(async (file) => ({ type: 'media', ...(await mediaOf(file)), caption: captionOf(file) }))
    return { conversation_id: conversationId, elements: await Promise.all(made) }
  }, onSent)
  const preview = files.map((file, index) => (
    <Bubble key={index} tail={index === 0}>
      <Thumbnail file={file} />
      <Formatted text={captionOf(file) ?? ''} />
    </Bubble>
  ))
  return (
    <SendForm form={form} send={send} preview={preview}>
      {captioned && (
        <Textarea label={t('caption')} rows={3} maxLength={1024} data-autofocus {...form.getInputProps('caption')} />
      )}
      <Text size="xs" c="dimmed">
        {t('fileLimits')}
      </Text>
    </SendForm>
  )
}
