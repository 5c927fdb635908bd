import { Text } from '@mantine/core'
import type { Schemas } from '@/api'
import { defineText } from '@/i18n'
import { useFormat } from '@/i18n/format'
import { SecretOnce } from '@/ui'

const useText = defineText({
  link: ['Link', 'Link'],
  pass: [
    'Envie só para {{email}}. Funciona uma vez, até {{until}}.',
    'Send it only to {{email}}. It works once, until {{until}}.',
  ],
  mailed: [
    'Enviamos o link para {{email}}. Ele vale até {{until}}.',
    'We mailed the link to {{email}}. It lasts until {{until}}.',
  ],
})

/** A one-time link to pass on, or word that it was mailed. */
export function IssuedLink({ issued: { url, email, expires_at } }: { issued: Schemas['AccountIssued'] }) {
  const t = useText()
  const words = { email, until: useFormat().dateTime(expires_at) }
  if (!url) return <Text>{t('mailed', words)}</Text>
  return (
    <SecretOnce label={t('link')} value={url}>
      {t('pass', words)}
    </SecretOnce>
  )
}
