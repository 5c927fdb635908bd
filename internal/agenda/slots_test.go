package agenda

import (
	"cmp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/prosahq/prosa/internal/hours"
	"github.com/prosahq/prosa/internal/id"
)

func daily(from, to string, holidays ...string) hours.Hours {
	return hours.Hours{Weekly: []hours.Range{{Days: strings.Fields("mon tue wed thu fri sat sun"), From: from, To: to}}, Holidays: holidays}
}

func TestSlots(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, zone, now, date string
		open, own             hours.Hours
		busy, want            string
	}{
		{name: "a service ends by closing time", open: daily("09:00", "11:30"), want: "09:00 10:00"},
		{name: "no hours", want: ""},
		{name: "own hours within the business's", open: daily("09:00", "12:00"), own: daily("10:15", "20:00"), want: "10:15"},
		{name: "own hours alone", own: daily("10:00", "11:00"), want: "10:00"},
		{name: "a holiday", open: daily("09:00", "12:00", "03-10"), own: daily("09:00", "12:00"), want: ""},
		{name: "right after a booking", open: daily("09:00", "12:00"), busy: "09:00 09:45", want: "09:45 10:00 11:00"},
		{name: "notice", now: "2027-03-10T09:01", open: daily("09:00", "12:00"), want: "11:00"},
		{name: "horizon", now: "2027-01-08T09:00", open: daily("09:00", "12:00"), want: ""},
		{name: "past midnight", open: daily("22:30", "01:00"), want: "00:00 22:30 23:30"},
		{name: "clocks go forward", zone: "America/New_York", date: "2027-03-14", open: daily("01:00", "05:00"), want: "01:00 03:00 04:00"},
		{name: "opening in the skipped hour", zone: "America/New_York", date: "2027-03-14", open: daily("02:30", "05:00"), want: "03:00 04:00"},
		{name: "a day with no midnight", now: "2018-11-01T09:00", date: "2018-11-04", open: daily("00:00", "03:00"), want: "01:00 02:00"},
		{name: "clocks go back", zone: "America/New_York", now: "2027-11-01T09:00", date: "2027-11-07", open: daily("00:00", "03:00"), want: "00:00 01:00 01:00-05:00 02:00"},
	} {
		zone, _ := time.LoadLocation(cmp.Or(c.zone, "America/Sao_Paulo"))
		cal := calendar{NoticeMinutes: 60, HorizonDays: 60, StepMinutes: 60, zone: zone, hours: c.open}
		cal.now, _ = cal.parse(cmp.Or(c.now, "2027-03-01T09:00"))
		day := cmp.Or(c.date, "2027-03-10")
		if from, to, found := strings.Cut(c.busy, " "); found {
			start, _ := cal.parse(day + " " + from)
			end, _ := cal.parse(day + " " + to)
			cal.busy = map[id.Staff][]hours.Period{{}: {{From: start, To: end}}}
		}
		date, _ := time.Parse(time.DateOnly, day)
		var got []string
		for _, slot := range cal.slots(date, time.Hour, []Staff{{Hours: c.own}}) {
			stamp := cal.stamp(slot.StartsAt)
			if back, err := cal.parse(stamp); err != nil || !back.Equal(slot.StartsAt) {
				t.Errorf("%s: %s is read back as %v, %v", c.name, stamp, back, err)
			}
			got = append(got, strings.TrimPrefix(stamp, day+"T"))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}

func TestFeedKeepsTextAsText(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("ção ", 60)
	feed := iCalendar("Salão", wordings["en"], []Booking{{CustomerName: `A;b,c\`, ServiceName: "Corte", Simulated: true, Notes: long + "\r\nEND:VEVENT\x07"}})
	for line := range strings.SplitSeq(feed, "\r\n") {
		if len(line) > 75 || !utf8.ValidString(line) || strings.ContainsAny(line, "\r\n") {
			t.Errorf("bad line %q", line)
		}
	}
	want := `SUMMARY:[Simulated] A\;b\,c\\ · Corte` + "\r\nDESCRIPTION:" + long + `\nEND:VEVENT ` + "\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n"
	if !strings.HasSuffix(strings.ReplaceAll(feed, "\r\n ", ""), want) {
		t.Error(feed)
	}
}
