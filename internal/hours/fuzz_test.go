package hours_test

import (
	"strings"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/hours"
)

func FuzzHours(f *testing.F) {
	f.Add("mon sat", "09:00", "18:00", "12-25 2027-02-09", uint32(1_800_000_000))
	f.Add("sun", "0:00", "24:00", "02-29", uint32(1_820_000_000))
	f.Add("sat", "23:30", "00:30", "", uint32(1_819_900_000))
	f.Fuzz(func(t *testing.T, days, from, to, holidays string, second uint32) {
		given := hours.Hours{Weekly: []hours.Range{{Days: strings.Fields(days), From: from, To: to}}, Holidays: strings.Fields(holidays)}
		if given.Check() != nil {
			return
		}
		schedule, at := given.In(zone(t, "America/Santiago")), time.Unix(int64(second), 0) // whose clocks change at midnight
		next := schedule.NextOpen(at)
		if next.Before(at) || !schedule.Open(next) || next.After(at) && schedule.Open(next.Add(-time.Second)) || schedule.Describe() == "" {
			t.Fatalf("from %v, %q opens at %v", at, schedule.Describe(), next)
		}
	})
}
