import { Text } from '@mantine/core'
import { useRef } from 'react'
import { type Body, explain, type Problem, request, type Schemas, upload, useAction } from '@/api'
import { useText } from './text'

export type Receipt = Schemas['OutreachReceipt']
export type Outgoing = Body<'post', '/messages'>

// crypto.randomUUID is missing on plain http.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-')

export const keyHeader = 'Idempotency-Key'
const patience = 20_000

export const sendMessage = (body: Outgoing, key: string) =>
  request('post', '/messages', { body, header: { [keyHeader]: key }, signal: AbortSignal.timeout(patience) })

/** The key has sent something else: an earlier wording, whose answer was lost. */
export const keySpent = (error: Problem) => error.message.includes(keyHeader)

/** Sends what a dialog makes, under one key however often it is tried. */
export function useSend<In>(make: (input: In) => Outgoing | Promise<Outgoing>, onSent: (receipt: Receipt) => void) {
  const key = useRef(newKey())
  const send = async (input: In) =>
    sendMessage(await make(input), key.current).catch((error) => {
      if (keySpent(error)) key.current = newKey()
      throw error
    })
  return useAction(send, { quiet: true, onSuccess: onSent })
}

const uploads = new WeakMap<File, Schemas['MediaUpload']>()

/** Uploads a file once, so that a retry is the same request. */
export async function mediaOf(file: File) {
  const done = uploads.get(file) ?? (await upload(file))
  uploads.set(file, done)
  return { kind: done.kind, url: done.url, filename: done.kind === 'document' ? done.filename : undefined }
}

export function SendError({ error }: { error: Problem | null }) {
  const t = useText()
  if (!error) return null
  const { title, detail } = explain(error)
  const refused = error.status >= 400 && error.status < 500
  return (
    <Text role="alert" size="xs" c="red">
      {keySpent(error) ? t('alreadySent') : refused ? `${title}: ${detail}` : t('unsure')}
    </Text>
  )
}
