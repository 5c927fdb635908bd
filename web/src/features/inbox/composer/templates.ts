import { type Schemas, useAll } from '@/api'

export type Template = Schemas['WhatsappTemplate']
type Component = {
  type?: string
  format?: string
  text?: string
  buttons?: { type?: string; text?: string; url?: string }[]
}

export const useTemplates = (channelId?: string) =>
  useAll('/channels/{id}/templates', { path: { id: channelId ?? '' }, enabled: !!channelId, staleTime: 60_000 })

const blanksIn = (text = '') => [
  ...new Set(Array.from(text.matchAll(/\{\{\s*(\w+)\s*\}\}/g), (found) => `${found[1]}`)),
]

/** A template's wording, and what has to be filled in. */
export function partsOf({ components }: Template) {
  const part = (type: string) =>
    (Array.isArray(components) ? (components as Component[]) : []).find((one) => one.type?.toUpperCase() === type) ?? {}
  const [header, body, buttons = []] = [part('HEADER'), part('BODY').text, part('BUTTONS').buttons]
  return {
    header: header.text,
    body,
    footer: part('FOOTER').text,
    buttons: buttons.map(({ text = '' }) => ({ id: text, title: text })),
    file: ['image', 'video', 'document'].find((kind) => kind === header.format?.toLowerCase()),
    headerBlanks: blanksIn(header.text),
    blanks: blanksIn(body),
    buttonBlanks: buttons
      .map(({ type = '', text = '', url }, index) => ({ index, type: type.toLowerCase(), text, url }))
      .filter(({ type, url }) => type === 'copy_code' || blanksIn(url).length),
  }
}
