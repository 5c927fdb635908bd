import { NumberInput, type NumberInputProps } from '@mantine/core'
import { useState } from 'react'
import { useFormat } from '@/i18n/format'

type Props = Omit<NumberInputProps, 'value' | 'onChange'> & {
  value: number
  onChange(value: number): void
  /** How many of the stored units make one that is shown, as 1000 for milliseconds shown as seconds. */
  scale?: number
}

export const useDecimalSeparator = () => useFormat().number(0.5).charAt(1)

/** A whole number that is never blank: the last one holds while the field is emptied to type another. */
export function Amount({ value, onChange, scale = 1, ...input }: Props) {
  const [typed, setTyped] = useState<string | number>()
  return (
    <NumberInput
      {...input}
      allowNegative={false}
      decimalScale={scale > 1 ? 2 : 0}
      decimalSeparator={useDecimalSeparator()}
      value={typed ?? value / scale}
      onChange={(next) => {
        const number = Number.parseFloat(String(next))
        setTyped(typeof next === 'string' ? next : undefined)
        if (!Number.isNaN(number)) onChange(Math.round(number * scale))
      }}
      onBlur={() => setTyped(undefined)}
    />
  )
}
