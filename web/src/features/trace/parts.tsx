import { Text, Tooltip } from '@mantine/core'
import { IconChevronRight } from '@tabler/icons-react'
import { type ReactNode, useState } from 'react'
import { useFormat } from '@/i18n/format'
import { JsonTree, type Tone } from '@/ui'
import { useText } from './text'
import classes from './trace.module.css'

type EntryProps = {
  marker: ReactNode
  tone?: Tone
  title: ReactNode
  /** A line under the title, which shows while the entry is folded too. */
  lead?: ReactNode
  bar?: ReactNode
  /** Unfolded until the reader says otherwise. */
  open?: boolean
  children?: ReactNode
}

/** A stop on the timeline. Its children are drawn only once it is unfolded. */
export function Entry({ marker, tone, title, lead, bar, open = false, children }: EntryProps) {
  const [chosen, setChosen] = useState<boolean>()
  const unfolded = chosen ?? open
  const head = (
    <>
      <span className={classes.title}>{title}</span>
      {bar}
      {children && <IconChevronRight size={15} className={classes.chevron} />}
      {lead && <span className={classes.lead}>{lead}</span>}
    </>
  )
  return (
    <li className={classes.entry} data-tone={tone}>
      <span className={classes.marker} aria-hidden>
        {marker}
      </span>
      {children ? (
        <button type="button" className={classes.head} aria-expanded={unfolded} onClick={() => setChosen(!unfolded)}>
          {head}
        </button>
      ) : (
        <div className={classes.head}>{head}</div>
      )}
      {children && unfolded && <div className={classes.details}>{children}</div>}
    </li>
  )
}

/** Where a piece of work lies in the `total` of its turn. All are milliseconds. */
export function Bar({ start, length, total }: { start: number; length: number; total: number }) {
  const share = (time: number) => `${(100 * time) / (total || 1)}%`
  return (
    <span className={classes.timing}>
      <span className={classes.track} aria-hidden>
        <span style={{ left: `min(${share(start)}, 100% - 4px)`, width: share(length) }} />
      </span>
      <span>{useFormat().duration(length)}</span>
    </span>
  )
}

export function Cost({ amounts }: { amounts: Record<string, number> | null }) {
  const t = useText()
  const format = useFormat()
  if (!amounts) {
    return (
      <Tooltip label={t('noPriceHint')} multiline maw={260}>
        <Text span inherit c="dimmed" fw={400}>
          {t('noPrice')}
        </Text>
      </Tooltip>
    )
  }
  const parts = Object.entries(amounts).map(([currency, amount]) => format.money(amount, currency))
  return parts.join(' + ') || format.money(0)
}

export const Field = ({ label, children }: { label: string; children: ReactNode }) => (
  <div>
    <div className={classes.label}>{label}</div>
    {children}
  </div>
)

function structured(text: string): object | undefined {
  try {
    // A number that JavaScript would round stays as it was written.
    const value = /\d{16}/.test(text.replace(/"(?:[^"\\]|\\.)*"/g, '')) ? undefined : JSON.parse(text)
    return (typeof value === 'object' && value) || undefined
  } catch {
    return undefined
  }
}

/** What a model or a tool wrote: a tree if it is JSON, and otherwise the text. */
export function Payload({ text }: { text: string }) {
  const value = structured(text)
  if (value) return <JsonTree value={value} />
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className={classes.text} tabIndex={0}>
      {text}
    </div>
  )
}
