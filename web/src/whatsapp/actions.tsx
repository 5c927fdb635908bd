import { type Icon, IconArrowBackUp, IconExternalLink } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import classes from './bubble.module.css'
import { safeHref } from './markup'
import type { Element, OnTap } from './types'

type ActionProps = { icon: Icon; href?: string; onClick?: () => void; children: ReactNode }

/** A row under a bubble. With nothing to do it looks the same, but is no control. */
export function Action({ icon: Glyph, href, onClick, children }: ActionProps) {
  const shared = {
    className: classes.action,
    children: (
      <>
        <Glyph size={17} />
        {children}
      </>
    ),
  }
  if (href) return <a href={href} title={href} target="_blank" rel="noreferrer" {...shared} />
  return onClick ? <button type="button" onClick={onClick} {...shared} /> : <div {...shared} />
}

export const LinkAction = ({ url, label }: { url?: string; label?: string }) => (
  <Action icon={IconExternalLink} href={safeHref(url)}>
    {label || url}
  </Action>
)

export function Replies({ buttons = [], onTap }: { buttons: Element['buttons']; onTap?: OnTap }) {
  return buttons.map(({ id, title }, index) => (
    <Action key={index} icon={IconArrowBackUp} onClick={onTap && (() => onTap({ kind: 'button', id, title }))}>
      {title}
    </Action>
  ))
}
