import { Stack, Text, Title } from '@mantine/core'
import { useLanguage } from '@/i18n'
import { BookingEntry, type Shown, TimeOffEntry } from './entries'
import { useText } from './text'
import { clockOf, nameDate, spansOn } from './time'

/** The calendar on a phone. */
export function DayList({ business, dates, now, bookings, timeOff, onOpen, onUnblock }: Shown) {
  const t = useText()
  const language = useLanguage()
  return (
    <Stack component="section" aria-label={t('calendar')}>
      {dates.map((date) => {
        const entries = [...timeOff, ...bookings]
          .flatMap((item) => spansOn(date, item, business.zone).map((span) => ({ ...span, item })))
          .sort((a, b) => a.from - b.from)
        return (
          <Stack key={date} gap={4}>
            <Title order={3} fz="sm" c={now.startsWith(date) ? 'brand' : undefined}>
              {nameDate(date, language, { weekday: 'long', day: 'numeric', month: 'short' })}
            </Title>
            {entries.map(({ item, from, to }) =>
              'service_id' in item ? (
                <BookingEntry
                  key={item.id}
                  booking={item}
                  business={business}
                  onClick={() => onOpen({ date, booking: item })}
                />
              ) : (
                <TimeOffEntry
                  key={item.id}
                  off={item}
                  business={business}
                  times={to - from < 1440 ? `${clockOf(from)}–${clockOf(to)}` : ''}
                  onClick={() => onUnblock(item)}
                />
              ),
            )}
            {!entries.length && <Text c="dimmed">{t('nothing')}</Text>}
          </Stack>
        )
      })}
    </Stack>
  )
}
