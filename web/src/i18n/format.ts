import { type Language, useLanguage } from '.'

type Moment = string | number | Date

const units = [
  ['year', 365 * 86400],
  ['month', 30 * 86400],
  ['day', 86400],
  ['hour', 3600],
  ['minute', 60],
] as const

function formatsFor(language: Language) {
  const dates = (options: Intl.DateTimeFormatOptions) => {
    const format = new Intl.DateTimeFormat(language, options)
    return (at: Moment) => format.format(new Date(at))
  }
  const relative = new Intl.RelativeTimeFormat(language, { numeric: 'auto', style: 'short' })
  const unit = (value: number, name: string, maximumFractionDigits = 0) =>
    value.toLocaleString(language, { style: 'unit', unit: name, maximumFractionDigits })
  return {
    date: dates({ dateStyle: 'medium' }),
    time: dates({ timeStyle: 'short' }),
    dateTime: dates({ dateStyle: 'medium', timeStyle: 'short' }),
    number: (value: number, options?: Intl.NumberFormatOptions) => value.toLocaleString(language, options),
    /** An amount under one cent, as a model's cost often is, keeps two significant digits. */
    money: (amount: number, currency = 'BRL') =>
      amount.toLocaleString(language, {
        style: 'currency',
        currency,
        maximumSignificantDigits: amount !== 0 && Math.abs(amount) < 0.01 ? 2 : undefined,
      }),
    relative(at: Moment, now = Date.now()) {
      const seconds = (new Date(at).getTime() - now) / 1000
      const found = units.find(([, size]) => Math.abs(seconds) >= size)
      return found ? relative.format(Math.trunc(seconds / found[1]), found[0]) : relative.format(0, 'second')
    },
    duration(milliseconds: number) {
      const seconds = milliseconds / 1000
      const found = units.find(([, size]) => seconds >= size)
      if (found) return unit(Math.floor(seconds / found[1]), found[0])
      return seconds < 1 ? unit(milliseconds, 'millisecond') : unit(seconds, 'second', 1)
    },
  }
}

const formats = { 'pt-BR': formatsFor('pt-BR'), en: formatsFor('en') }

/** Formats dates, durations, numbers and money in the reader's language and time zone. */
export const useFormat = () => formats[useLanguage()]
