import { Box, type BoxProps, type ElementProps } from '@mantine/core'
import { IconAlertCircle, IconCheck, IconChecks, IconClock } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import classes from './bubble.module.css'
import { useText } from './text'

/** The wallpaper, and a column for bubbles. */
export const Wall = ({ className = '', ...box }: BoxProps & ElementProps<'div'>) => (
  <Box className={`${classes.wall} ${className}`} {...box} />
)

export type BubbleProps = {
  /** `end` is the reader's own side: the business in the inbox, the customer in the simulator. */
  side?: 'start' | 'end'
  /** False for a bubble that follows another from the same author. */
  tail?: boolean
  /** A line above the content, such as who wrote it. */
  author?: ReactNode
  /** The bottom corner: the time and the Ticks. */
  meta?: ReactNode
}

/** `actions` are the rows of buttons under the content. */
export function Bubble({
  side = 'start',
  tail = true,
  author,
  meta,
  actions,
  children,
}: BubbleProps & { actions?: ReactNode; children?: ReactNode }) {
  return (
    <div className={classes.bubble} data-side={side} data-tail={tail || undefined}>
      <div className={classes.body}>
        {author && <div className={classes.author}>{author}</div>}
        {children}
        {meta && <span className={classes.meta}>{meta}</span>}
      </div>
      {actions}
    </div>
  )
}

const ticks = { queued: IconClock, sent: IconCheck, delivered: IconChecks, read: IconChecks, failed: IconAlertCircle }

export function Ticks({ state }: { state: keyof typeof ticks }) {
  const t = useText()
  const Glyph = ticks[state]
  return <Glyph size={15} role="img" title={t(state)} className={classes.ticks} data-state={state} />
}
