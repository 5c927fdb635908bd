// Package hours says when a business is open.
package hours

import (
	"fmt"
	"slices"
	"time"

	"github.com/prosahq/prosa/internal/fault"
)

const (
	minutesPerDay = 24 * 60
	yearlyLayout  = "01-02"
)

// dayNames are in the order of [time.Weekday].
var dayNames = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}

// Hours are a business's opening hours, on its own clocks. The zero value is always open.
type Hours struct {
	Weekly   []Range  `json:"weekly,omitempty" maxItems:"50" doc:"With none, every day is open from midnight to midnight."`
	Holidays []string `json:"holidays,omitempty" maxItems:"500" doc:"Days on which no range begins: 2027-02-09 for one date, or 12-25 for every year."`
}

// Range is a stretch of time that begins on each of some days.
type Range struct {
	Days []string `json:"days" minItems:"1" maxItems:"7" enum:"mon,tue,wed,thu,fri,sat,sun"`
	From string   `json:"from" example:"09:00"`
	To   string   `json:"to" example:"18:00" doc:"A time that is not after from is on the next day."`
}

// Check names the first field that is wrong, as a member of "hours".
func (h Hours) Check() error {
	for i, r := range h.Weekly {
		field := fmt.Sprintf("hours.weekly[%d].", i)
		if len(r.Days) == 0 || slices.ContainsFunc(r.Days, func(day string) bool { return !slices.Contains(dayNames, day) }) {
			return fault.Invalid(field+"days", "must list some of mon, tue, wed, thu, fri, sat and sun")
		}
		if from, ok := minutes(r.From); !ok || from == minutesPerDay {
			return fault.Invalid(field+"from", "must be a time from 00:00 to 23:59")
		}
		if _, ok := minutes(r.To); !ok {
			return fault.Invalid(field+"to", "must be a time from 00:00 to 24:00")
		}
	}
	for i, holiday := range h.Holidays {
		layout := time.DateOnly
		if len(holiday) == len(yearlyLayout) {
			layout = yearlyLayout
		}
		if _, err := time.Parse(layout, holiday); err != nil {
			return fault.Invalid(fmt.Sprintf("hours.holidays[%d]", i), "must be a date such as 2027-02-09, or 12-25 for every year")
		}
	}
	return nil
}

// minutes reads a time of day.
func minutes(clock string) (sinceMidnight int, ok bool) {
	if clock == "24:00" {
		return minutesPerDay, true
	}
	t, err := time.Parse("15:04", clock)
	return t.Hour()*60 + t.Minute(), err == nil
}
