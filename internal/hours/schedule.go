package hours

import (
	"slices"
	"strings"
	"time"
)

// horizon is how many days ahead NextOpen looks.
const horizon = 2 * 366

// Schedule is Hours in a time zone. It is safe for concurrent use.
type Schedule struct {
	hours    Hours
	zone     *time.Location
	week     [7][]span
	holidays map[string]bool
}

// span is in minutes from the midnight before it begins.
type span struct{ from, to int }

// In places Hours that have passed Check in a zone.
func (h Hours) In(zone *time.Location) *Schedule {
	s := &Schedule{hours: h, zone: zone, holidays: map[string]bool{}}
	weekly := h.Weekly
	if len(weekly) == 0 {
		weekly = []Range{{Days: dayNames, From: "00:00", To: "24:00"}}
	}
	for _, r := range weekly {
		from, _ := minutes(r.From)
		to, _ := minutes(r.To)
		if to <= from {
			to += minutesPerDay
		}
		for day, name := range dayNames {
			if slices.Contains(r.Days, name) {
				s.week[day] = append(s.week[day], span{from, to})
			}
		}
	}
	for _, holiday := range h.Holidays {
		s.holidays[holiday] = true
	}
	return s
}

// Open reports whether the business is open at t.
func (s *Schedule) Open(t time.Time) bool { return s.NextOpen(t).Equal(t) }

// NextOpen gives the first moment from t on at which the business is open, in its
// zone. That is the zero time if holidays keep it closed for two years.
func (s *Schedule) NextOpen(t time.Time) (next time.Time) {
	t = t.In(s.zone)
	year, month, today := t.Date()
	// Yesterday's range may run past midnight.
	for day := today - 1; day < today+horizon && next.IsZero(); day++ {
		date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
		if s.holidays[date.Format(time.DateOnly)] || s.holidays[date.Format(yearlyLayout)] {
			continue
		}
		for _, open := range s.week[date.Weekday()] {
			from := time.Date(year, month, day, 0, open.from, 0, 0, s.zone)
			switch to := time.Date(year, month, day, 0, open.to, 0, 0, s.zone); {
			case !t.Before(to), !from.Before(to): // over, or skipped by a change of the clocks
			case !t.Before(from):
				return t
			case next.IsZero() || from.Before(next):
				next = from
			}
		}
	}
	return next
}

// Describe gives the hours in English, for a prompt: "Mon-Fri 09:00-18:00; Sat
// 09:00-13:00 (America/Sao_Paulo)". It does not depend on the date, so it can be cached.
func (s *Schedule) Describe() string {
	if len(s.hours.Weekly)+len(s.hours.Holidays) == 0 {
		return "Always open"
	}
	ranges := []string{"Every day, all day"}
	for i, r := range s.hours.Weekly {
		ranges = append(ranges[:i], describeDays(r.Days)+" "+r.From+"-"+r.To)
	}
	text := strings.Join(ranges, "; ") + " (" + s.zone.String() + ")"
	if len(s.hours.Holidays) > 0 {
		text += "; closed on these holidays ([year-]month-day): " + strings.Join(s.hours.Holidays, ", ")
	}
	return text
}

// describeDays joins days that follow each other, in a week that begins on Monday.
func describeDays(days []string) string {
	has := func(day int) bool { return day <= 7 && slices.Contains(days, dayNames[day%7]) }
	name := func(day int) string { return time.Weekday(day % 7).String()[:3] }
	var runs []string
	for day := 1; day <= 7; day++ {
		if !has(day) {
			continue
		}
		first := day
		for has(day + 1) {
			day++
		}
		if first == day {
			runs = append(runs, name(day))
		} else {
			runs = append(runs, name(first)+"-"+name(day))
		}
	}
	return strings.Join(runs, ", ")
}
