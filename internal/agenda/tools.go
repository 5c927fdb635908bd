package agenda

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/toolkit"
)

const (
	serviceParameter = `"service":{"type":"string","description":"Its name; not needed if there is only one"}`
	staffParameter   = `"staff":{"type":"string","description":"Only if the customer asked for someone"}`
	startParameter   = `"start":{"type":"string","description":"A tapped slot's id, or YYYY-MM-DDTHH:MM"}`
	idParameter      = `"id":{"type":"string"}`
)

func schema(required string, parameters ...string) json.RawMessage {
	return json.RawMessage(`{"type":"object","properties":{` + strings.Join(parameters, ",") + `},"required":[` + required + `]}`)
}

// Group gives the agenda's tools.
func (s *Store) Group() toolkit.Group {
	return toolkit.Group{Name: "agenda", Tools: []toolkit.Tool{{
		Name: "list_services", Description: "Lists the services that can be booked, with length, price and staff.",
		InputSchema: schema(""), ReadOnly: true, Run: s.servicesTool,
	}, {
		Name: "find_slots", Description: "Finds free times and sends them to the customer as a list to tap.",
		InputSchema: schema("", serviceParameter, staffParameter, `"date":{"type":"string","description":"YYYY-MM-DD; omit for the soonest"}`,
			`"after":{"type":"string","description":"HH:MM"}`, `"before":{"type":"string","description":"HH:MM"}`),
		ReadOnly: true, Run: toolkit.Func(s.slotsTool),
	}, {
		Name: "book_slot", Description: "Books the time that the customer chose.",
		InputSchema: schema(`"start"`, serviceParameter, staffParameter, startParameter, `"notes":{"type":"string","maxLength":1000}`),
		Idempotent:  true, Run: toolkit.Func(s.bookTool),
	}, {
		Name: "list_bookings", Description: "Lists this customer's coming bookings, with their ids.",
		InputSchema: schema(""), ReadOnly: true, Run: s.bookingsTool,
	}, {
		Name: "move_booking", Description: "Moves one of this customer's bookings to the time that they chose.",
		InputSchema: schema(`"id","start"`, idParameter, startParameter, staffParameter), Idempotent: true, Run: toolkit.Func(s.moveTool),
	}, {
		Name: "cancel_booking", Description: "Cancels one of this customer's bookings.",
		InputSchema: schema(`"id"`, idParameter), Idempotent: true, Run: toolkit.Func(s.cancelTool),
	}}}
}

// arguments has those of every tool.
type arguments struct{ Service, Staff, Date, After, Before, Start, Notes, ID string }

var errNoServices = fault.Conflict("the business has entered no services, so nothing can be booked")

func (s *Store) servicesTool(ctx context.Context, call toolkit.Call) (toolkit.Result, error) {
	type offer struct {
		Name    string   `json:"name"`
		Minutes int      `json:"minutes"`
		Price   string   `json:"price,omitzero"`
		Staff   []string `json:"staff,omitempty"`
	}
	return atDesk(ctx, s, call.Tenant, read, func(d *desk) (toolkit.Result, error) {
		if len(d.services) == 0 {
			return toolkit.Result{}, errNoServices
		}
		offers := make([]offer, len(d.services))
		for i, service := range d.services {
			offers[i] = offer{Name: service.Name, Minutes: service.Minutes}
			if service.Price != nil {
				offers[i].Price = service.Price.String()
			}
			if !d.staff[0].ID.IsZero() {
				offers[i].Staff = namesOf(d.doing(service.ID))
			}
		}
		return toolkit.Result{Data: offers}, nil
	})
}

// byName takes a whole name, or a part that only one has. A refusal lists the choices.
func byName[T named](items []T, name, field string) (none T, err error) {
	names := namesOf(items)
	if i := slices.IndexFunc(names, func(other string) bool { return sameName(other, name) }); i >= 0 {
		return items[i], nil
	}
	part := plain.OneLine(plain.Fold(name))
	partly := slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		_, whole := item.identity()
		return !strings.Contains(" "+plain.Fold(whole)+" ", " "+part+" ") && part != ""
	})
	if len(partly) != 1 {
		return none, fault.Invalid(field, "must be one of: %s", strings.Join(names, "; "))
	}
	return partly[0], nil
}

// choose finds the service that the model named, and who may do it.
func (c *calendar) choose(in arguments) (service Service, staff []Staff, err error) {
	if len(c.services) == 0 {
		return service, nil, errNoServices
	}
	if service, err = byName(c.services, in.Service, "service"); err != nil {
		return service, nil, err
	}
	staff, err = c.among(c.doing(service.ID), in.Staff)
	return service, staff, err
}

// among narrows staff down to the one whom the model named, if it named one.
func (c *calendar) among(staff []Staff, name string) ([]Staff, error) {
	switch {
	case len(staff) == 0:
		return nil, fault.Conflict("nobody does this service at present")
	case !slices.ContainsFunc(staff, c.hasHours):
		return nil, fault.Conflict("the business has not set its opening hours, so nothing can be booked")
	case name == "" || staff[0].ID.IsZero():
		return staff, nil
	}
	member, err := byName(staff, name, "staff")
	return []Staff{member}, err
}
