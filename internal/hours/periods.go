package hours

import (
	"slices"
	"time"
)

// Period is the time from From up to, and not including, To.
type Period struct{ From, To time.Time }

// On gives the periods in which the business is open, in order, from the midnight that
// begins a date until two days later. Ranges that touch are one period.
func (s *Schedule) On(year int, month time.Month, today int) (periods []Period) {
	var all []Period
	midnight := s.at(year, month, today, 0)
	// Yesterday's range may run past midnight.
	for day := today - 1; day <= today+1; day++ {
		date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
		if s.holidays[date.Format(time.DateOnly)] || s.holidays[date.Format(yearlyLayout)] {
			continue
		}
		for _, open := range s.week[date.Weekday()] {
			period := Period{s.at(year, month, day, open.from), s.at(year, month, day, open.to)}
			if period.From.Before(midnight) {
				period.From = midnight
			}
			if period.From.Before(period.To) {
				all = append(all, period)
			}
		}
	}
	slices.SortFunc(all, func(a, b Period) int { return a.From.Compare(b.From) })
	for _, period := range all {
		switch last := len(periods) - 1; {
		case last < 0 || period.From.After(periods[last].To):
			periods = append(periods, period)
		case period.To.After(periods[last].To):
			periods[last].To = period.To
		}
	}
	return periods
}

// at is when the clocks show a time, or the moment at which they jump over it.
func (s *Schedule) at(year int, month time.Month, day, minute int) time.Time {
	t := time.Date(year, month, day, 0, minute, 0, 0, s.zone)
	_, offset := t.Zone()
	start, end := t.ZoneBounds()
	switch t.Add(time.Duration(offset) * time.Second).Compare(time.Date(year, month, day, 0, minute, 0, 0, time.UTC)) {
	case -1:
		return end
	case 1:
		return start
	}
	return t
}
