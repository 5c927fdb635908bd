import { Anchor } from '@mantine/core'
import { useState } from 'react'
import { CopyIcon } from './copy'
import classes from './JsonTree.module.css'
import { useText } from './text'

const batch = 100

/** Any JSON value as a tree, unfolded `depth` levels. What is folded costs nothing to draw. */
export function JsonTree({ value, depth = 2 }: { value: unknown; depth?: number }) {
  return (
    <div className={classes.tree}>
      <div>{hasEntries(value) ? <Entries value={value} depth={depth - 1} /> : <Leaf value={value} />}</div>
      <CopyIcon value={JSON.stringify(value, null, 2) ?? ''} />
    </div>
  )
}

const hasEntries = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0

const Leaf = ({ value }: { value: unknown }) => (
  <span data-type={typeof value}>{typeof value === 'string' ? `"${value}"` : JSON.stringify(value)}</span>
)

function Entries({ value, depth }: { value: object; depth: number }) {
  const t = useText()
  const [shown, setShown] = useState(batch)
  const entries = Object.entries(value)
  return (
    <>
      {entries.slice(0, shown).map(([name, child]) =>
        hasEntries(child) ? (
          <Branch key={name} name={name} value={child} depth={depth} />
        ) : (
          <div key={name} className={classes.leaf}>
            <span className={classes.name}>{name}:</span> <Leaf value={child} />
          </div>
        ),
      )}
      {entries.length > shown && (
        <Anchor component="button" type="button" size="xs" onClick={() => setShown(shown + batch)}>
          {t('showRest', { left: entries.length - shown })}
        </Anchor>
      )}
    </>
  )
}

function Branch({ name, value, depth }: { name: string; value: object; depth: number }) {
  const t = useText()
  const [open, setOpen] = useState(depth > 0)
  return (
    <details
      open={open}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.currentTarget.open)}
    >
      <summary>
        {name}:{' '}
        <span className={classes.name}>
          {t(Array.isArray(value) ? 'items' : 'fields', { count: Object.keys(value).length })}
        </span>
      </summary>
      <div>{open && <Entries value={value} depth={depth - 1} />}</div>
    </details>
  )
}
