import { type PointerEvent, useState } from 'react'
import { useFormat } from '@/i18n/format'
import type { Row } from './figures'
import classes from './reports.module.css'
import { useText } from './text'

/** One layer of a stacked bar. Its `tone` is a colour in the style sheet. */
export type Series = { name: string; tone: 'main' | 'second' | 'rest'; of(row: Row): number }

export type ChartProps = {
  title: string
  rows: Row[]
  series: Series[]
  nameOf(row: Row): string
  /** Makes the values money. */
  currency?: string
}

const sum = (series: Series[], row: Row) => series.reduce((total, { of }) => total + of(row), 0)

/** The least round number that holds `value` and has a whole half, for the middle line. */
function ceiling(value: number) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(value, 1)))
  return ([2, 4, 6, 8].find((step) => step * magnitude >= value) ?? 10) * magnitude
}

function useValue(currency?: string) {
  const format = useFormat()
  return (value: number) => (currency ? format.money(value, currency) : format.number(value))
}

/** Names the colours, with the values of the row under the pointer or else of all. */
function Legend({ series, rows, currency }: Pick<ChartProps, 'series' | 'rows' | 'currency'>) {
  const value = useValue(currency)
  return (
    <ul className={classes.legend}>
      {series.map(({ name, tone, of }) => (
        <li key={name}>
          <i data-tone={tone} />
          {name} <b>{value(rows.reduce((total, row) => total + of(row), 0))}</b>
        </li>
      ))}
    </ul>
  )
}

/** A column for each day. */
export function Columns({ title, rows, series, nameOf, currency }: ChartProps) {
  const t = useText()
  const format = useFormat()
  const [pointed, setPointed] = useState(-1)
  const top = ceiling(Math.max(...rows.map((row) => sum(series, row))))
  const width = Math.min(0.7, rows.length / 10)
  const row = rows[pointed]
  const point = ({ currentTarget, clientX }: PointerEvent) => {
    const box = currentTarget.getBoundingClientRect()
    setPointed(Math.floor(((clientX - box.left) / box.width) * rows.length))
  }
  const marked = [
    ...new Set([rows[0], rows.length % 2 || rows.length > 20 ? rows[rows.length >> 1] : rows[0], rows.at(-1)]),
  ]
  return (
    <>
      <Legend series={series} rows={row ? [row] : rows} currency={currency} />
      <div className={classes.columns} role="img" aria-label={t('chart', { title })}>
        <div className={classes.scale}>
          {[top, top / 2, 0].map((tick) => (
            <span key={tick}>{format.number(tick, { notation: 'compact' })}</span>
          ))}
        </div>
        <svg
          aria-hidden="true"
          viewBox={`0 0 ${rows.length} ${top}`}
          preserveAspectRatio="none"
          onPointerMove={point}
          onPointerDown={point}
          onPointerLeave={() => setPointed(-1)}
        >
          {[0, top / 2, top].map((y) => (
            <line key={y} x2={rows.length} y1={y} y2={y} />
          ))}
          {row && <rect x={pointed} width={1} height={top} fill="var(--hover)" />}
          {rows.map((day, x) =>
            series.map(
              ({ tone, of }, layer) =>
                of(day) > 0 && (
                  <rect
                    key={`${day.key}${tone}`}
                    data-tone={tone}
                    x={x + (1 - width) / 2}
                    width={width}
                    y={top - sum(series.slice(0, layer + 1), day)}
                    height={of(day)}
                  />
                ),
            ),
          )}
        </svg>
        <div className={classes.days}>
          {row ? (
            <b style={{ left: `clamp(2rem, ${((pointed + 0.5) / rows.length) * 100}%, 100% - 2rem)` }}>{nameOf(row)}</b>
          ) : (
            marked.map((day) => day && <span key={day.key}>{nameOf(day)}</span>)
          )}
        </div>
      </div>
    </>
  )
}

const mostBars = 8

/** A bar for each of the largest agents or ads. */
export function Bars({ rows, series, nameOf, currency }: ChartProps) {
  const value = useValue(currency)
  const largest = rows.toSorted((a, b) => sum(series, b) - sum(series, a)).slice(0, mostBars)
  const top = Math.max(...largest.map((row) => sum(series, row))) || 1
  return (
    <>
      <Legend series={series} rows={rows} currency={currency} />
      <ul className={classes.bars}>
        {largest.map((row) => (
          <li key={row.key}>
            <span>{nameOf(row)}</span>
            <b>{value(sum(series, row))}</b>
            <div>
              {series.map(
                ({ name, tone, of }) =>
                  of(row) > 0 && (
                    <i
                      key={tone}
                      data-tone={tone}
                      title={`${name}: ${value(of(row))}`}
                      style={{ width: `${(of(row) / top) * 100}%` }}
                    />
                  ),
              )}
            </div>
          </li>
        ))}
      </ul>
    </>
  )
}
