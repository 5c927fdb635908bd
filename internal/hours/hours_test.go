package hours_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/hours"
)

var bar = hours.Hours{
	Weekly: []hours.Range{
		{Days: []string{"fri", "sat"}, From: "19:00", To: "02:00"},
		{Days: []string{"mon", "tue", "wed", "fri"}, From: "11:00", To: "15:00"},
	},
	Holidays: []string{"12-25", "2027-02-09"},
}

func zone(t *testing.T, name string) *time.Location {
	t.Helper()
	loaded, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestNextOpen(t *testing.T) {
	t.Parallel()
	const layout = "Mon 2006-01-02 15:04"
	local := zone(t, "America/Sao_Paulo")
	schedule := bar.In(local)
	for now, want := range map[string]string{
		"Mon 2027-01-04 11:00": "Mon 2027-01-04 11:00",
		"Mon 2027-01-04 15:00": "Tue 2027-01-05 11:00",
		"Wed 2027-01-06 16:00": "Fri 2027-01-08 11:00",
		"Sun 2027-01-10 01:59": "Sun 2027-01-10 01:59",
		"Sun 2027-01-10 02:00": "Mon 2027-01-11 11:00",
		"Tue 2027-02-09 12:00": "Wed 2027-02-10 11:00",
		"Sat 2027-12-25 01:00": "Sat 2027-12-25 01:00",
		"Sat 2027-12-25 20:00": "Mon 2027-12-27 11:00",
	} {
		at, _ := time.ParseInLocation(layout, now, local)
		if got := schedule.NextOpen(at.UTC()).Format(layout); got != want || schedule.Open(at.UTC()) != (now == want) {
			t.Errorf("at %s it opens at %s, want %s", now, got, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	t.Parallel()
	for want, h := range map[string]hours.Hours{
		"Always open": {},
		"Every day, all day (UTC); closed on these holidays ([year-]month-day): 02-29":                                        {Holidays: []string{"02-29"}},
		"Fri-Sat 19:00-02:00; Mon-Wed, Fri 11:00-15:00 (UTC); closed on these holidays ([year-]month-day): 12-25, 2027-02-09": bar,
	} {
		if got := h.In(time.UTC).Describe(); got != want || h.Check() != nil {
			t.Errorf("got %q and %v, want %q", got, h.Check(), want)
		}
	}
}

func TestCheckNamesTheField(t *testing.T) {
	t.Parallel()
	monday := []string{"mon"}
	for field, h := range map[string]hours.Hours{
		"hours.weekly[0].days": {Weekly: []hours.Range{{Days: []string{"seg"}, From: "09:00", To: "10:00"}}},
		"hours.weekly[0].from": {Weekly: []hours.Range{{Days: monday, From: "24:00", To: "10:00"}}},
		"hours.weekly[0].to":   {Weekly: []hours.Range{{Days: monday, From: "09:00", To: "18h"}}},
		"hours.holidays[1]":    {Holidays: []string{"12-25", "25-12"}},
	} {
		if err := h.Check(); !strings.HasPrefix(fmt.Sprint(err), field) {
			t.Errorf("got %v, want an error about %s", err, field)
		}
	}
}

func TestNothingIsOpenBeforeNextOpen(t *testing.T) {
	t.Parallel()
	local := zone(t, "America/Santiago") // its clocks change at midnight
	clock := rapid.Custom(func(t *rapid.T) string { return fmt.Sprintf("%02d:30", rapid.IntRange(0, 23).Draw(t, "hour")) })
	ranges := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) hours.Range {
		days := rapid.SliceOfN(rapid.SampledFrom([]string{"mon", "fri", "sat", "sun"}), 1, 3).Draw(t, "days")
		return hours.Range{Days: days, From: clock.Draw(t, "from"), To: clock.Draw(t, "to")}
	}), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		schedule := hours.Hours{Weekly: ranges.Draw(t, "weekly")}.In(local)
		at := time.Date(2027, 9, 1, rapid.IntRange(0, 240).Draw(t, "hours"), 0, 0, 0, time.UTC)
		next := schedule.NextOpen(at)
		if next.Before(at) || !schedule.Open(next) {
			t.Fatalf("from %v it opens at %v", at, next)
		}
		for ; at.Before(next); at = at.Add(30 * time.Minute) {
			if schedule.Open(at) {
				t.Fatalf("open at %v, before %v", at, next)
			}
		}
	})
}
