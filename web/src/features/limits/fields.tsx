import { NumberInput, type NumberInputProps, SimpleGrid, Text, TextInput } from '@mantine/core'
import type { Schemas } from '@/api'
import { useLanguage } from '@/i18n'
import { useFormat } from '@/i18n/format'
import { useText } from './text'

export type Standing = Schemas['LimitStanding']
type Budget = Schemas['TenantBudget']

export const paces = ['concurrent_turns', 'contact_turns', 'requests_per_minute'] as const

/** A NumberInput gives text while it is empty, or ends in a zero or a separator. */
type BudgetValues = { tokens: number | string; cost: number | string; currency: string }

export const toValues = ({ tokens, cost, currency }: Budget): BudgetValues => ({
  tokens: tokens ?? '',
  cost: cost ?? '',
  currency: currency ?? 'USD',
})

export const toBudget = ({ tokens, cost, currency }: BudgetValues): Budget => ({
  tokens: +tokens || undefined,
  ...(+cost ? { cost: +cost, currency: currency.toUpperCase() } : {}),
})

export const checkCurrency = (currency: string) => (/^[A-Z]{3}$/i.test(currency) ? null : useText.t('badCurrency'))

/** Bytes in the largest unit that suits them. */
export function useBytes() {
  const format = useFormat()
  return (bytes: number) => {
    const [size, unit] = bytes >= 1e9 ? [1e9, 'gigabyte'] : bytes >= 1e6 ? [1e6, 'megabyte'] : [1e3, 'kilobyte']
    return format.number(bytes / size, { style: 'unit', unit, maximumFractionDigits: 1 })
  }
}

/** A number that is not negative, with the separators of the reader's language. */
export function AmountInput(input: NumberInputProps) {
  const [decimal, thousands] = useLanguage() === 'en' ? ['.', ','] : [',', '.']
  return (
    <NumberInput
      decimalSeparator={decimal}
      allowedDecimalSeparators={[decimal]}
      thousandSeparator={thousands}
      decimalScale={0}
      allowNegative={false}
      hideControls
      {...input}
    />
  )
}

/** `field` gives the form's props for one part of the budget. */
export function BudgetFields({ field }: { field(name: keyof BudgetValues): object }) {
  const t = useText()
  return (
    <div>
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="xs">
        <AmountInput label={t('monthTokens')} placeholder={t('none')} {...field('tokens')} />
        <AmountInput label={t('monthCost')} placeholder={t('none')} decimalScale={2} {...field('cost')} />
        <TextInput label={t('currency')} maxLength={3} {...field('currency')} />
      </SimpleGrid>
      <Text size="xs" c="dimmed" mt={6}>
        {t('costHint')}
      </Text>
    </div>
  )
}
