import { CloseButton, FocusTrap, Portal } from '@mantine/core'
import { useFocusReturn } from '@mantine/hooks'
import { IconList } from '@tabler/icons-react'
import { useRef, useState } from 'react'
import { Action } from './actions'
import classes from './parts.module.css'
import type { Element, OnTap } from './types'

type Props = { element: Element; onTap?: OnTap }

/** A list's button and its sheet, which rises in the nearest positioned ancestor marked `data-screen`, or the window. */
export function ListAction({ element, onTap }: Props) {
  const anchor = useRef<HTMLDivElement>(null)
  const [screen, setScreen] = useState<HTMLElement>()
  useFocusReturn({ opened: !!screen })
  const open = () => setScreen(anchor.current?.closest<HTMLElement>('[data-screen]') ?? document.body)
  return (
    <div ref={anchor}>
      <Action icon={IconList} onClick={open}>
        {element.button}
      </Action>
      {screen && (
        <Portal target={screen}>
          <Sheet element={element} onTap={onTap} close={() => setScreen(undefined)} />
        </Portal>
      )}
    </div>
  )
}

function Sheet({ element, onTap, close }: Props & { close(): void }) {
  const sections = element.sections ?? [{ rows: element.rows ?? [] }]
  const choose = (id: string, title: string) => {
    close()
    onTap?.({ kind: 'row', id, title })
  }
  return (
    <FocusTrap>
      <div
        role="dialog"
        aria-modal
        aria-label={element.button}
        className={classes.backdrop}
        onClick={(event) => event.target === event.currentTarget && close()}
        onKeyDown={(event) => event.key === 'Escape' && close()}
      >
        <div className={classes.sheet}>
          <div className={classes.sheetTitle}>
            <b>{element.button}</b>
            <CloseButton onClick={close} data-mantine-stop-propagation />
          </div>
          {sections.map(({ title, rows }, index) => (
            <div key={index}>
              {title && <div className={classes.sectionTitle}>{title}</div>}
              {rows.map((row) => (
                <button
                  key={row.id}
                  type="button"
                  className={classes.row}
                  disabled={!onTap}
                  onClick={() => choose(row.id, row.title)}
                >
                  <span>
                    {row.title}
                    {row.description && <small>{row.description}</small>}
                  </span>
                </button>
              ))}
            </div>
          ))}
        </div>
      </div>
    </FocusTrap>
  )
}
