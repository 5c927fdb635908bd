import { Text } from '@mantine/core'
import type { Schemas } from '@/api'
import { useLanguage } from '@/i18n'
import { useFormat } from '@/i18n/format'
import { useText } from './text'

export type Report = Schemas['Report']
export type Row = Schemas['ReportRow']

/** Amounts by currency, which are never converted. They are null while a price is missing. */
export function Amounts({ of }: { of: Record<string, number> | null }) {
  const t = useText()
  const format = useFormat()
  if (!of)
    return (
      <Text span inherit c="dimmed">
        {t('unknown')}
      </Text>
    )
  return (
    Object.entries(of)
      .map(([currency, amount]) => format.money(amount, currency))
      .join(' + ') || '—'
  )
}

export function Tokens({ of: { input, output } }: { of: Schemas['ReportTokens'] }) {
  return useText()('tokens', { tokens: useFormat().number(input + output, { notation: 'compact' }) })
}

export function Share({ of }: { of: number | null }) {
  const format = useFormat()
  return of === null ? '—' : format.number(of, { style: 'percent' })
}

export const isActive = (figures: Schemas['ReportFigures']) =>
  figures.conversations + figures.conversions + figures.billed_messages + figures.tokens.input > 0

/** Names a row: its day, agent or ad. */
export function useRowName(by: Report['by']) {
  const t = useText()
  const language = useLanguage()
  const days = new Intl.DateTimeFormat(language, { timeZone: 'UTC', day: 'numeric', month: 'short' })
  return ({ key, name }: Row) => {
    if (by === 'day') return days.format(new Date(key))
    if (!key) return t(`no_${by}`)
    return name || (by === 'ad' ? key : t('deletedAgent'))
  }
}
