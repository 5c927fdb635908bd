import { useText } from './text'

export type Named = { name: string; phone: string }

export const formatPhone = (digits: string) =>
  digits && `+${digits.replace(/^55(\d\d)(\d{4,5})(\d{4})$/, '55 $1 $2-$3')}`

export const nameOf = ({ name, phone }: Named) => name || formatPhone(phone) || useText.t('unnamed')
