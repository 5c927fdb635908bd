package agenda

import (
	"context"
	"slices"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/toolkit"
)

// maxComing keeps one customer from taking the whole agenda.
const maxComing = 10

// told is a booking as the model reads it. It leaves out the notes, where staff write too.
type told struct {
	ID        id.Booking `json:"id"`
	Service   string     `json:"service"`
	Staff     string     `json:"staff,omitzero"`
	Start     string     `json:"start"`
	Weekday   string     `json:"weekday"`
	Minutes   int        `json:"minutes"`
	Cancelled bool       `json:"cancelled,omitzero"`
}

func (c *calendar) tell(b Booking) told {
	return told{b.ID, b.ServiceName, b.StaffName, c.stamp(b.StartsAt), b.StartsAt.In(c.zone).Weekday().String(), int(b.EndsAt.Sub(b.StartsAt).Minutes()), b.Cancelled}
}

// customerOf gives the caller as a contact or as a pretend one. The other is zero.
func customerOf(call toolkit.Call) (contact, simulated id.Contact) {
	if call.Simulated {
		return id.Contact{}, call.Contact
	}
	return call.Contact, id.Contact{}
}

// coming gives the caller's bookings that have yet to start: the only ones that a tool can reach.
func (d *desk) coming(ctx context.Context, call toolkit.Call) ([]Booking, error) {
	contact, simulated := customerOf(call)
	return all[Booking](ctx, d.tx, sqlBookings+`
AND (b.contact_id = $2 OR b.simulated_id = $3) AND b.starts_at > $4 AND NOT b.cancelled ORDER BY b.starts_at LIMIT 100`, d.tenant, contact, simulated, d.now)
}

func (s *Store) bookingsTool(ctx context.Context, call toolkit.Call) (toolkit.Result, error) {
	return atDesk(ctx, s, call.Tenant, read, func(d *desk) (toolkit.Result, error) {
		coming, err := d.coming(ctx, call)
		bookings := make([]told, len(coming))
		for i, b := range coming {
			bookings[i] = d.tell(b)
		}
		return toolkit.Result{Data: map[string][]told{"bookings": bookings}}, err
	})
}

// once saves the booking that decide gives, unless a call with this key has saved one.
func (s *Store) once(ctx context.Context, call toolkit.Call, decide func(d *desk, coming []Booking) (Booking, error)) (toolkit.Result, error) {
	return atDesk(ctx, s, call.Tenant, change, func(d *desk) (none toolkit.Result, err error) {
		b, err := one[Booking](ctx, d.tx, "booking", sqlBookings+` AND b.id = (SELECT booking_id FROM booking_calls WHERE tenant_id = $1 AND key = $2)`, d.tenant, call.Key)
		if !fault.Is(err, fault.KindNotFound) {
			return toolkit.Result{Data: d.tell(b)}, err
		}
		coming, err := d.coming(ctx, call)
		if err != nil {
			return none, err
		}
		if b, err = decide(d, coming); err != nil {
			return none, err
		}
		_, simulated := customerOf(call)
		if b, err = d.save(ctx, b, simulated); err != nil {
			return none, err
		}
		_, err = d.tx.Exec(ctx, `INSERT INTO booking_calls (tenant_id, key, booking_id) VALUES ($1, $2, $3)`, d.tenant, call.Key, b.ID)
		return toolkit.Result{Data: d.tell(b)}, err
	})
}

func (s *Store) bookTool(ctx context.Context, call toolkit.Call, in arguments) (toolkit.Result, error) {
	return s.once(ctx, call, func(d *desk, coming []Booking) (b Booking, err error) {
		service, staff, err := d.choose(in)
		if err != nil {
			return b, err
		}
		start, err := d.parse(in.Start)
		if err != nil {
			return b, err
		}
		// A second tap, or a "yes" after the first, must not take a colleague's time as well.
		if slices.ContainsFunc(coming, func(b Booking) bool {
			return b.ServiceID == service.ID && b.StartsAt.Equal(start) && (in.Staff == "" || b.StaffID == staff[0].ID)
		}) {
			return b, fault.Conflict("the customer already has this very booking, and it stands. For a second person at that time, name other staff")
		}
		if len(coming) >= maxComing {
			return b, fault.Conflict("the customer has %d bookings to come, which is the limit", len(coming))
		}
		b = Booking{ID: id.New[id.Booking](), ServiceID: service.ID, CustomerName: call.ContactName, Notes: in.Notes, StartsAt: start, EndsAt: start.Add(service.length())}
		b.ContactID, _ = customerOf(call)
		return d.assign(ctx, b, staff)
	})
}

func (s *Store) moveTool(ctx context.Context, call toolkit.Call, in arguments) (toolkit.Result, error) {
	return s.once(ctx, call, func(d *desk, coming []Booking) (Booking, error) {
		b, err := own(coming, in.ID)
		if err != nil {
			return b, err
		}
		staff, err := d.among(d.doing(b.ServiceID), in.Staff)
		if err != nil {
			return b, err
		}
		start, err := d.parse(in.Start)
		if err != nil {
			return b, err
		}
		b.moveTo(start)
		return d.assign(ctx, b, staff)
	})
}

func (s *Store) cancelTool(ctx context.Context, call toolkit.Call, in arguments) (toolkit.Result, error) {
	return s.once(ctx, call, func(_ *desk, coming []Booking) (Booking, error) {
		b, err := own(coming, in.ID)
		b.Cancelled = true
		return b, err
	})
}

func own(coming []Booking, booking string) (Booking, error) {
	if i := slices.IndexFunc(coming, func(b Booking) bool { return b.ID.String() == booking }); i >= 0 {
		return coming[i], nil
	}
	return Booking{}, fault.Invalid("id", "not one of this customer's coming bookings; list_bookings gives them")
}

// assign gives the booking to someone who has its time among their slots.
func (d *desk) assign(ctx context.Context, b Booking, staff []Staff) (Booking, error) {
	free, err := d.offering(ctx, b, staff)
	if err != nil {
		return b, err
	}
	if len(free) == 0 {
		return b, fault.Conflict("%s is not free, and nothing was changed; find_slots gives the times that are", d.stamp(b.StartsAt))
	}
	b.StaffID = free[0].ID
	return b, nil
}
