package agenda

import (
	"maps"
	"slices"
	"time"

	"github.com/prosahq/prosa/internal/hours"
	"github.com/prosahq/prosa/internal/id"
)

// calendar is all that decides whether a time is free.
type calendar struct {
	Settings
	now      time.Time
	zone     *time.Location
	hours    hours.Hours
	services []Service
	// staff has the zero Staff alone when the business has entered none.
	staff []Staff
	// busy has the bookings and time off of each. Under the zero id is what holds for everyone.
	busy map[id.Staff][]hours.Period
}

// Slot is a time at which a service can start.
type Slot struct {
	StartsAt time.Time  `json:"starts_at"`
	StaffIDs []id.Staff `json:"staff_ids" doc:"Who is free then. Empty if the business has entered no staff."`
}

// slots gives a date's free slots in order. Only the year, month and day of date count.
func (c *calendar) slots(date time.Time, length time.Duration, staff []Staff) []Slot {
	free := map[int64][]id.Staff{}
	for _, member := range staff {
		for _, start := range c.starts(date, length, member) {
			free[start.Unix()] = append(free[start.Unix()], member.ID)
		}
	}
	var slots []Slot
	for _, start := range slices.Sorted(maps.Keys(free)) {
		slots = append(slots, Slot{time.Unix(start, 0).In(c.zone), slices.DeleteFunc(free[start], id.Staff.IsZero)})
	}
	return slots
}

// starts are a step apart from each opening, and also right after anything booked, so that no gap is
// wasted. One booking thus never shifts the slots that another customer was offered.
func (c *calendar) starts(date time.Time, length time.Duration, member Staff) (starts []time.Time) {
	earliest := c.now.Add(time.Duration(c.NoticeMinutes) * time.Minute)
	if dateOf(date).After(c.lastDate()) {
		return nil
	}
	for _, open := range c.working(date, member) {
		busy := c.busyIn(open, member)
		var candidates []time.Time
		for t := open.From; t.Before(open.To); t = t.Add(time.Duration(c.StepMinutes) * time.Minute) {
			candidates = append(candidates, t)
		}
		for _, period := range busy {
			candidates = append(candidates, period.To)
		}
		for _, start := range candidates {
			wanted := hours.Period{From: start, To: start.Add(length)}
			if dateOf(start.In(c.zone)).Equal(dateOf(date)) && !start.Before(earliest) && !wanted.To.After(open.To) &&
				!slices.ContainsFunc(busy, overlapping(wanted)) {
				starts = append(starts, start)
			}
		}
	}
	slices.SortFunc(starts, time.Time.Compare)
	return slices.CompactFunc(starts, time.Time.Equal)
}

// working gives the periods in which both the business and one of its staff are open.
// With no hours on either side there are none: nobody means to be booked at three in the morning.
func (c *calendar) working(date time.Time, member Staff) (periods []hours.Period) {
	if !c.hasHours(member) {
		return nil
	}
	own := member.Hours.In(c.zone).On(date.Date())
	for _, open := range c.hours.In(c.zone).On(date.Date()) {
		for _, both := range own {
			if open.From.After(both.From) {
				both.From = open.From
			}
			if open.To.Before(both.To) {
				both.To = open.To
			}
			if both.From.Before(both.To) {
				periods = append(periods, both)
			}
		}
	}
	return periods
}

func (c *calendar) hasHours(member Staff) bool {
	return len(c.hours.Weekly)+len(member.Hours.Weekly) > 0
}

func (c *calendar) busyIn(within hours.Period, member Staff) []hours.Period {
	overlaps := overlapping(within)
	return slices.DeleteFunc(slices.Concat(c.busy[member.ID], c.busy[id.Staff{}]), func(p hours.Period) bool { return !overlaps(p) })
}

func overlapping(a hours.Period) func(hours.Period) bool {
	return func(b hours.Period) bool { return a.From.Before(b.To) && b.From.Before(a.To) }
}

// dateOf is the date that t's own clock shows, as midnight in UTC, where every day has 24 hours.
func dateOf(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

func (c *calendar) today() time.Time    { return dateOf(c.now.In(c.zone)) }
func (c *calendar) lastDate() time.Time { return c.today().AddDate(0, 0, c.HorizonDays) }

// doing gives the staff who do a service.
func (c *calendar) doing(service id.Service) []Staff {
	return slices.DeleteFunc(slices.Clone(c.staff), func(s Staff) bool { return !s.does(service) })
}

func (s Service) length() time.Duration { return time.Duration(s.Minutes) * time.Minute }
