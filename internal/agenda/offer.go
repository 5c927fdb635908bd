package agenda

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/toolkit"
)

const (
	// listRows is the most that WhatsApp's list holds.
	listRows = 10
	// offeredDays is how many days are offered when the customer named none, or a full one.
	offeredDays = 3
	// toldTimes is how many of a day's times the model reads.
	toldTimes = 48
	clock     = "15:04"
)

type freeDay struct {
	Date  string   `json:"date"`
	Times []string `json:"times"`
	slots []Slot
}

func (s *Store) slotsTool(ctx context.Context, call toolkit.Call, in arguments) (toolkit.Result, error) {
	return atDesk(ctx, s, call.Tenant, read, func(d *desk) (result toolkit.Result, err error) {
		service, staff, err := d.choose(in)
		if err != nil {
			return result, err
		}
		days, err := d.freeDays(ctx, in, service, staff)
		if err != nil {
			return result, err
		}
		data := struct {
			Note    string    `json:"note,omitzero"`
			Service string    `json:"service"`
			Free    []freeDay `json:"free"`
		}{Service: service.Name, Free: days}
		if len(days) == 0 {
			data.Note = "Nothing is free. Bookings are taken up to " + d.lastDate().Format(time.DateOnly) + "."
			return toolkit.Result{Data: data}, nil
		}
		if in.Date != "" && days[0].slots[0].StartsAt.Format(time.DateOnly) != in.Date {
			data.Note = "Nothing is free on " + in.Date + ". These are the next days."
		}

		w, about := wordings[call.Locale], service.Name
		if len(staff) == 1 {
			about = join(" · ", about, staff[0].Name)
		}
		list := elements.Element{Type: elements.TypeList, Text: fmt.Sprintf(w.choose, about), Button: w.open}
		for i, day := range days {
			for _, slot := range spread(day.slots, (listRows-len(list.Rows))/(len(days)-i)) {
				list.Rows = append(list.Rows, elements.Row{ID: d.stamp(slot.StartsAt), Title: w.when(slot.StartsAt), Description: elements.Fit(about, 72)})
			}
		}
		return toolkit.Result{Data: data, Send: []elements.Element{list}}, nil
	})
}

// freeDays gives the day that was asked for if it has a slot, or else the next few that have.
func (d *desk) freeDays(ctx context.Context, in arguments, service Service, staff []Staff) (days []freeDay, err error) {
	date, err := time.Parse(time.DateOnly, cmp.Or(in.Date, d.today().Format(time.DateOnly)))
	if err != nil || date.Before(d.today()) {
		return nil, fault.Invalid("date", "must be YYYY-MM-DD, from %s on", d.today().Format(time.DateOnly))
	}
	after, afterErr := time.Parse(clock, cmp.Or(in.After, "00:00"))
	before, beforeErr := time.Parse(clock, cmp.Or(in.Before, "23:59"))
	if afterErr != nil || beforeErr != nil {
		return nil, fault.Invalid("arguments", "after and before must be times from 00:00 to 23:59")
	}
	for ; len(days) < offeredDays && !date.After(d.lastDate()); date = date.AddDate(0, 0, 1) {
		if err := d.look(ctx, date, id.Booking{}); err != nil {
			return nil, err
		}
		day := freeDay{Date: date.Format("Mon " + time.DateOnly)}
		day.slots = slices.DeleteFunc(d.slots(date, service.length(), staff), func(slot Slot) bool {
			at := slot.StartsAt.Format(clock)
			return at < after.Format(clock) || at >= before.Format(clock)
		})
		if len(day.slots) == 0 {
			continue
		}
		for _, slot := range spread(day.slots, toldTimes) {
			day.Times = append(day.Times, slot.StartsAt.Format(clock))
		}
		if days = append(days, day); date.Format(time.DateOnly) == in.Date {
			break
		}
	}
	return days, nil
}

// spread picks up to n slots evenly from the first to the last, so that a list is not all morning.
func spread(slots []Slot, n int) []Slot {
	if len(slots) <= n {
		return slots
	}
	picked := make([]Slot, n)
	for i := range picked {
		picked[i] = slots[i*(len(slots)-1)/max(n-1, 1)]
	}
	return picked
}
