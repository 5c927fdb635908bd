import { IconMap2 } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { Action, LinkAction, Replies } from './actions'
import { Bubble, type BubbleProps } from './Bubble'
import classes from './bubble.module.css'
import { Formatted } from './Formatted'
import { ListAction } from './ListAction'
import { Charge, Contact, CopyPix, fill, Paid, Place, RemoteMedia, TemplateSummary } from './parts'
import { useText } from './text'
import type { Element, OnTap } from './types'

type Props = BubbleProps & {
  element: Element
  /** Makes reply buttons and a list's rows live. Without it they are only drawn. */
  onTap?: OnTap
  /** Replaces a media element's placeholder, for a file that Prosa itself holds. */
  media?: ReactNode
  /** A template's approved wording, with its {{blanks}}. The element has only its name. */
  templateBody?: string
}

/** One message in its Bubble, as WhatsApp draws it. */
export function ElementView({ element, onTap, media, templateBody, ...bubble }: Props) {
  const t = useText()
  const { type, header, footer, cards, latitude, longitude } = element
  const parts: Record<string, () => { top?: ReactNode; actions?: ReactNode }> = {
    buttons: () => ({ actions: <Replies buttons={element.buttons} onTap={onTap} /> }),
    list: () => ({ actions: <ListAction element={element} onTap={onTap} /> }),
    link: () => ({ actions: <LinkAction url={element.url} label={element.label} /> }),
    media: () => ({ top: media ?? <RemoteMedia {...element} /> }),
    contact: () => ({ top: <Contact element={element} /> }),
    pix: () => ({ top: <Charge element={element} />, actions: <CopyPix code={element.code} /> }),
    paid: () => ({ top: <Paid element={element} /> }),
    location: () => ({
      top: <Place element={element} />,
      actions: (
        <Action icon={IconMap2} href={`https://www.openstreetmap.org/?mlat=${latitude}&mlon=${longitude}`}>
          {t('openMap')}
        </Action>
      ),
    }),
    template: () => ({
      top: (
        <>
          {element.header_media && <RemoteMedia {...element.header_media} />}
          {!templateBody && <TemplateSummary element={element} />}
        </>
      ),
    }),
  }
  const { top, actions } = parts[type]?.() ?? {}
  const text = templateBody ? fill(templateBody, element.parameters) : element.text || element.caption
  return (
    <div className={classes.message}>
      <Bubble {...bubble} actions={actions}>
        {top}
        {header && <div className={classes.header}>{header}</div>}
        {text && <Formatted text={text} />}
        {footer && <div className={classes.footer}>{footer}</div>}
      </Bubble>
      {cards && <Cards cards={cards} side={bubble.side} onTap={onTap} />}
    </div>
  )
}

function Cards({ cards = [], side, onTap }: Pick<Element, 'cards'> & Pick<Props, 'side' | 'onTap'>) {
  const t = useText()
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <fieldset className={classes.cards} data-side={side} aria-label={t('cards')} tabIndex={0}>
      {cards.map((card, index) => (
        <Bubble
          key={index}
          side={side}
          tail={false}
          actions={card.url ? <LinkAction {...card} /> : <Replies buttons={card.buttons} onTap={onTap} />}
        >
          <RemoteMedia kind={card.video ? 'video' : 'image'} url={card.video || card.image} />
          {card.text && <Formatted text={card.text} />}
        </Bubble>
      ))}
    </fieldset>
  )
}
