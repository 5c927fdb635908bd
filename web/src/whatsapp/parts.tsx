import { useClipboard } from '@mantine/hooks'
import {
  type Icon,
  IconCheck,
  IconCircleCheckFilled,
  IconCopy,
  IconFileText,
  IconHeadphones,
  IconMapPinFilled,
  IconPhoto,
  IconPlayerPlay,
  IconSticker2,
  IconTemplate,
  IconUserFilled,
} from '@tabler/icons-react'
import { Money } from '@/ui/values'
import { Action } from './actions'
import { safeHref } from './markup'
import classes from './parts.module.css'
import { useText } from './text'
import type { Element } from './types'

type Props = { element: Element }

const Tile = ({ icon: Glyph, title, lines }: { icon: Icon; title?: string; lines: (string | undefined)[] }) => (
  <span className={classes.tile}>
    <Glyph size={24} />
    <span>
      <b>{title}</b>
      {lines.map((line, index) => line && <small key={index}>{line}</small>)}
    </span>
  </span>
)

const media = {
  image: IconPhoto,
  video: IconPlayerPlay,
  sticker: IconSticker2,
  audio: IconHeadphones,
  document: IconFileText,
}

/** Stands for a file on another host, which the panel links to and never loads. */
export function RemoteMedia({ kind, url, filename }: { kind?: string; url?: string; filename?: string }) {
  const t = useText()
  const known = kind && Object.hasOwn(media, kind) ? (kind as keyof typeof media) : 'document'
  const href = safeHref(url)
  return (
    <a className={classes.media} data-kind={known} href={href} title={href} target="_blank" rel="noreferrer">
      <Tile
        icon={media[known]}
        title={filename || t(known)}
        lines={[href && t('openAt', { host: new URL(href).host })]}
      />
    </a>
  )
}

export function Place({ element: { name, address, latitude, longitude } }: Props) {
  const t = useText()
  return (
    <div>
      <div className={classes.map}>
        <IconMapPinFilled size={34} />
      </div>
      <b>{name || t('location')}</b>
      <small>{address || `${latitude}, ${longitude}`}</small>
    </div>
  )
}

export const Contact = ({ element: { name, organization, phone, email } }: Props) => (
  <Tile icon={IconUserFilled} title={name} lines={[organization, phone, email]} />
)

export function Charge({ element: { reference = '', merchant_name, items = [], amount } }: Props) {
  const t = useText()
  return (
    <div className={classes.charge}>
      <div>
        <span>
          <b>{merchant_name || 'Pix'}</b>
          <small>{t('charge', { reference })}</small>
        </span>
        <span className={classes.pix}>Pix</span>
      </div>
      {items.map(({ name, quantity, amount }, index) => (
        <div key={index}>
          <span>
            {name}
            <small>{t('quantity', { quantity })}</small>
          </span>
          <Money amount={amount * quantity} />
        </div>
      ))}
      {amount !== undefined && (
        <div className={classes.total}>
          {t('total')}
          <Money amount={amount} />
        </div>
      )}
    </div>
  )
}

export function CopyPix({ code = '' }: { code?: string }) {
  const t = useText()
  const { copied, copy } = useClipboard()
  return (
    <Action icon={copied ? IconCheck : IconCopy} onClick={() => copy(code)}>
      {t(copied ? 'copied' : 'copyPix')}
    </Action>
  )
}

export function Paid({ element: { reference } }: Props) {
  const t = useText()
  return <Tile icon={IconCircleCheckFilled} title={t('paid')} lines={[reference && t('charge', { reference })]} />
}

type Variables = Element['parameters']

const byName = (variables: Variables = []) =>
  Array.isArray(variables)
    ? variables.map((value, index) => [`${index + 1}`, value] as const)
    : Object.entries(variables)

/** Puts variables in a template's {{1}} or {{name}}. One with no value stays as it is. */
export function fill(body: string, variables: Variables) {
  const values = new Map(byName(variables))
  return body.replace(/\{\{\s*(\w+)\s*\}\}/g, (blank, name) => values.get(name) || blank)
}

/** A template whose wording is not at hand: its name and its variables. */
export function TemplateSummary({ element: { name, language, header_parameters, parameters } }: Props) {
  const t = useText()
  const variables = [...byName(header_parameters), ...byName(parameters)].map(([key, value]) => `${key}: ${value}`)
  const kind = [t('template'), language].filter(Boolean).join(' · ')
  return <Tile icon={IconTemplate} title={name} lines={[kind, ...variables]} />
}
