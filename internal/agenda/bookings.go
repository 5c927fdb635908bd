package agenda

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/hours"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
)

// Booking is a customer's time with the business.
type Booking struct {
	ID           id.Booking `json:"id"`
	ServiceID    id.Service `json:"service_id"`
	ServiceName  string     `json:"service_name"`
	StaffID      id.Staff   `json:"staff_id,omitzero"`
	StaffName    string     `json:"staff_name"`
	ContactID    id.Contact `json:"contact_id,omitzero"`
	CustomerName string     `json:"customer_name"`
	Phone        string     `json:"phone" doc:"The contact's, if it is known."`
	Notes        string     `json:"notes"`
	StartsAt     time.Time  `json:"starts_at"`
	EndsAt       time.Time  `json:"ends_at"`
	Cancelled    bool       `json:"cancelled"`
	Simulated    bool       `json:"simulated" doc:"Made by a simulated customer. It holds its time like any other."`
	Revision     int        `json:"revision" doc:"Counts its changes."`
	UpdatedAt    time.Time  `json:"updated_at"`
}

// BookingInput is a booking that the business itself makes.
type BookingInput struct {
	ServiceID    id.Service `json:"service_id"`
	StaffID      id.Staff   `json:"staff_id,omitzero" doc:"Someone who is free, unless given."`
	StartsAt     time.Time  `json:"starts_at"`
	ContactID    id.Contact `json:"contact_id,omitzero" doc:"Lets that contact see, move and cancel it through an agent."`
	CustomerName string     `json:"customer_name,omitzero" maxLength:"200" doc:"Required without contact_id."`
	Notes        string     `json:"notes,omitzero" maxLength:"1000"`
}

// BookingPatch changes the fields that are not nil.
type BookingPatch struct {
	StartsAt     *time.Time `json:"starts_at,omitempty"`
	StaffID      id.Staff   `json:"staff_id,omitzero"`
	CustomerName *string    `json:"customer_name,omitempty" maxLength:"200"`
	Notes        *string    `json:"notes,omitempty" maxLength:"1000"`
	Cancelled    *bool      `json:"cancelled,omitempty" doc:"False restores it, if its time is still free."`
}

const sqlBookings = `
SELECT b.id, b.service_id, v.name, b.staff_id, coalesce(s.name, ''), b.contact_id, coalesce(nullif(b.customer_name, ''), c.name, ''),
       coalesce(c.phone, ''), b.notes, b.starts_at, b.ends_at, b.cancelled, b.simulated_id IS NOT NULL, b.revision, b.updated_at
FROM bookings b JOIN services v ON v.tenant_id = b.tenant_id AND v.id = b.service_id
LEFT JOIN staff s ON s.tenant_id = b.tenant_id AND s.id = b.staff_id
LEFT JOIN contacts c ON c.tenant_id = b.tenant_id AND c.id = b.contact_id
WHERE b.tenant_id = $1`

var errTaken = fault.Conflict("that time is already taken")

func bookingOf(ctx context.Context, tx pgx.Tx, tenant id.Tenant, booking id.Booking) (Booking, error) {
	return one[Booking](ctx, tx, "booking", sqlBookings+` AND b.id = $2`, tenant, booking)
}

// save adds or changes a booking. Who made it never changes.
func (d *desk) save(ctx context.Context, b Booking, simulated id.Contact) (Booking, error) {
	_, err := d.tx.Exec(ctx, `
INSERT INTO bookings AS b (tenant_id, id, service_id, staff_id, contact_id, simulated_id, customer_name, notes, starts_at, ends_at, cancelled)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
ON CONFLICT (tenant_id, id) DO UPDATE
SET staff_id = $4, customer_name = $7, notes = $8, starts_at = $9, ends_at = $10, cancelled = $11, revision = b.revision + 1, updated_at = now()`,
		d.tenant, b.ID, b.ServiceID, b.StaffID, b.ContactID, simulated, db.Text(plain.OneLine(b.CustomerName)), db.Text(b.Notes), b.StartsAt, b.EndsAt, b.Cancelled)
	switch {
	case db.Violates(err, "no_double_booking"):
		return b, errTaken
	case db.Violates(err, "booking_contact"):
		return b, fault.Invalid("contact_id", "no such contact")
	case err != nil:
		return b, err
	}
	return bookingOf(ctx, d.tx, d.tenant, b.ID)
}

func (b *Booking) moveTo(start time.Time) {
	b.StartsAt, b.EndsAt = start, start.Add(b.EndsAt.Sub(b.StartsAt))
}

// BookingFilter asks for some bookings.
type BookingFilter struct {
	Window
	Cancelled bool `query:"cancelled" doc:"Lists the cancelled ones too."`
}

// Bookings lists bookings, the earliest first.
func (s *Store) Bookings(ctx context.Context, tenant id.Tenant, filter BookingFilter) (list db.List[Booking], err error) {
	from, to, after, err := filter.bounds()
	if err != nil {
		return list, err
	}
	found, err := read(ctx, s, tenant, func(tx pgx.Tx) ([]Booking, error) {
		return all[Booking](ctx, tx, sqlBookings+`
AND b.starts_at > $2::timestamptz - interval '24 hours' AND b.ends_at > $2 AND b.starts_at < $3 AND (b.starts_at, b.id) > ($4, $5) AND ($6 OR NOT b.cancelled)
ORDER BY b.starts_at, b.id LIMIT $7`, tenant, from, to, after.At, after.ID, filter.Cancelled, filter.Fetch())
	})
	return db.NewList(found, filter.Page, func(b Booking) place { return place{b.StartsAt, b.ID} }), err
}

// Booking reads one booking.
func (s *Store) Booking(ctx context.Context, tenant id.Tenant, booking id.Booking) (Booking, error) {
	return read(ctx, s, tenant, func(tx pgx.Tx) (Booking, error) { return bookingOf(ctx, tx, tenant, booking) })
}

// Book makes a booking for the business, which may fit someone in at any time that is not taken.
func (s *Store) Book(ctx context.Context, tenant id.Tenant, in BookingInput) (Booking, error) {
	if err := checkTime("starts_at", in.StartsAt); err != nil {
		return Booking{}, err
	}
	if plain.OneLine(in.CustomerName) == "" && in.ContactID.IsZero() {
		return Booking{}, fault.Invalid("customer_name", "is required without contact_id")
	}
	return atDesk(ctx, s, tenant, change, func(d *desk) (Booking, error) {
		service, err := byID(d.services, in.ServiceID, "service")
		if err != nil {
			return Booking{}, fault.Invalid("service_id", "%v", err)
		}
		b := Booking{ID: id.New[id.Booking](), ServiceID: service.ID, StaffID: in.StaffID, ContactID: in.ContactID,
			CustomerName: in.CustomerName, Notes: in.Notes, StartsAt: in.StartsAt, EndsAt: in.StartsAt.Add(service.length())}
		if b.StaffID.IsZero() && !d.staff[0].ID.IsZero() {
			b.StaffID, err = d.anyone(ctx, b)
		} else {
			err = d.checkStaff(b.StaffID)
		}
		if err != nil {
			return b, err
		}
		return d.save(ctx, b, id.Contact{})
	})
}

// anyone chooses someone whom a customer would get, or else someone who is not busy.
func (d *desk) anyone(ctx context.Context, b Booking) (id.Staff, error) {
	staff := d.doing(b.ServiceID)
	if len(staff) == 0 {
		return id.Staff{}, fault.Invalid("staff_id", "is required, since nobody is set to do this service")
	}
	offering, err := d.offering(ctx, b, staff)
	if err != nil {
		return id.Staff{}, err
	}
	for _, member := range slices.Concat(offering, staff) {
		if len(d.busyIn(hours.Period{From: b.StartsAt, To: b.EndsAt}, member)) == 0 {
			return member.ID, nil
		}
	}
	return id.Staff{}, errTaken
}

func (d *desk) checkStaff(member id.Staff) error {
	if _, err := byID(d.staff, member, staffNoun); err != nil {
		return fault.Invalid("staff_id", "%v", err)
	}
	return nil
}

// UpdateBooking moves, cancels or restores a booking. The customer is not told.
func (s *Store) UpdateBooking(ctx context.Context, tenant id.Tenant, booking id.Booking, patch BookingPatch) (Booking, error) {
	return atDesk(ctx, s, tenant, change, func(d *desk) (Booking, error) {
		b, err := bookingOf(ctx, d.tx, tenant, booking)
		if err != nil {
			return b, err
		}
		before := b
		if patch.StartsAt != nil {
			if err := checkTime("starts_at", *patch.StartsAt); err != nil {
				return b, err
			}
			b.moveTo(*patch.StartsAt)
		}
		if !patch.StaffID.IsZero() {
			b.StaffID = patch.StaffID
		}
		set(&b.CustomerName, patch.CustomerName)
		set(&b.Notes, patch.Notes)
		set(&b.Cancelled, patch.Cancelled)
		if b.StaffID != before.StaffID || !b.StartsAt.Equal(before.StartsAt) || (before.Cancelled && !b.Cancelled) {
			if err := d.checkStaff(b.StaffID); err != nil {
				return b, err
			}
		}
		return d.save(ctx, b, id.Contact{})
	})
}

// DeleteBooking erases a booking.
func (s *Store) DeleteBooking(ctx context.Context, tenant id.Tenant, booking id.Booking) error {
	_, err := change(ctx, s, tenant, func(tx pgx.Tx) (struct{}, error) {
		return one[struct{}](ctx, tx, "booking", `WITH gone AS (DELETE FROM bookings WHERE tenant_id = $1 AND id = $2 RETURNING id) SELECT FROM gone`, tenant, booking)
	})
	return err
}

// DeleteSimulated erases every booking that a simulated customer made.
func (s *Store) DeleteSimulated(ctx context.Context, tenant id.Tenant) error {
	_, err := change(ctx, s, tenant, func(tx pgx.Tx) (any, error) {
		return tx.Exec(ctx, `DELETE FROM bookings WHERE tenant_id = $1 AND simulated_id IS NOT NULL`, tenant)
	})
	return err
}
