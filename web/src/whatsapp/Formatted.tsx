import { Fragment, memo, type ReactNode } from 'react'
import classes from './bubble.module.css'
import { parseInline, type Span } from './markup'

function draw(span: Span, key: number): ReactNode {
  if (typeof span === 'string') return span
  if (span.tag !== 'a') return <span.tag key={key}>{span.spans.map(draw)}</span.tag>
  return (
    <a key={key} href={span.href} target="_blank" rel="noreferrer">
      {span.text}
    </a>
  )
}

function drawLine(line: string, key: number) {
  if (line.startsWith('> ')) return <q key={key}>{parseInline(line.slice(2)).map(draw)}</q>
  return <Fragment key={key}>{parseInline(line.replace(/^[*-] /, '•  ')).map(draw)}</Fragment>
}

/** Text with WhatsApp's formatting. It becomes React nodes, never HTML. */
export const Formatted = memo(({ text }: { text: string }) => (
  <span className={classes.text}>
    {text
      .split(/```([\s\S]+?)```/)
      .map((part, index) =>
        index % 2 ? (
          <samp key={index}>{part}</samp>
        ) : (
          <Fragment key={index}>{part.split(/(?<=\n)/).map(drawLine)}</Fragment>
        ),
      )}
  </span>
))
