import { Group, Input, Select, TextInput } from '@mantine/core'
import { useEffect, useState } from 'react'
import { useText } from './text'

const presets = [1, 7, 30, 90, 365]
const dayLength = 86_400_000

export type Days = { from: string; to: string }

/** The `count` days that end today, on the clocks of a time zone. */
export function lastDays(count: number, timeZone: string): Days {
  const to = new Date().toLocaleDateString('sv', { timeZone }) // Swedish dates are ISO 8601
  return { from: new Date(Date.parse(to) - (count - 1) * dayLength).toISOString().slice(0, 10), to }
}

/** Whether the API takes these days. */
export function isPeriod({ from, to }: Days) {
  const span = (Date.parse(to) - Date.parse(from)) / dayLength
  return span >= 0 && span < 731
}

export function Period({ days, zone, onChange }: { days: Days; zone: string; onChange(days: Days): void }) {
  const t = useText()
  // A date passes through senseless values as it is typed, which stay here.
  const [draft, setDraft] = useState(days)
  useEffect(() => setDraft({ from: days.from, to: days.to }), [days.from, days.to])
  const type = (next: Days) => {
    setDraft(next)
    if (isPeriod(next)) onChange(next)
  }
  const preset = presets.find((count) => {
    const { from, to } = lastDays(count, zone)
    return from === draft.from && to === draft.to
  })
  return (
    <div>
      <Group gap="xs">
        <Select
          w={{ base: '100%', xs: 164 }}
          aria-label={t('period')}
          placeholder={t('custom')}
          data={presets.map((count) => ({ value: `${count}`, label: t('last', { count }) }))}
          value={preset ? `${preset}` : null}
          onChange={(count) => type(lastDays(Number(count), zone))}
        />
        {(['from', 'to'] as const).map((end) => (
          <TextInput
            key={end}
            flex={1}
            type="date"
            max="9999-12-31"
            aria-label={t(end)}
            value={draft[end]}
            error={!isPeriod(draft)}
            onChange={(event) => type({ ...draft, [end]: event.target.value })}
          />
        ))}
      </Group>
      {!isPeriod(draft) && (
        <Input.Error role="alert" mt={4}>
          {t('badPeriod')}
        </Input.Error>
      )}
    </div>
  )
}
