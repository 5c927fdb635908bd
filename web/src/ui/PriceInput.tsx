import { NumberInput, type NumberInputProps } from '@mantine/core'
import { useLanguage } from '@/i18n'

/** Reais, typed with the decimal mark of the reader's language. Read its value with `numberOrNull`. */
export function PriceInput(input: NumberInputProps) {
  const [decimal, thousands] = useLanguage() === 'en' ? ['.', ','] : [',', '.']
  return (
    <NumberInput
      leftSection="R$"
      decimalSeparator={decimal}
      thousandSeparator={thousands}
      decimalScale={2}
      fixedDecimalScale
      allowNegative={false}
      hideControls
      {...input}
    />
  )
}

/** A NumberInput gives a string when it is empty, and for a value such as 4.50. */
export const numberOrNull = (value: number | string) => (value === '' ? null : Number(value))
