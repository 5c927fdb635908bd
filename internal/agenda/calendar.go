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
)

// desk is a tenant's calendar inside a transaction.
type desk struct {
	calendar
	tx     pgx.Tx
	tenant id.Tenant
}

// atDesk loads the calendar under [read] or [change]. What is busy is left for [desk.look].
func atDesk[T any](ctx context.Context, s *Store, tenant id.Tenant,
	under func(context.Context, *Store, id.Tenant, func(pgx.Tx) (T, error)) (T, error), fn func(*desk) (T, error)) (none T, err error) {
	business, err := s.Tenants.Get(ctx, tenant)
	if err != nil {
		return none, err
	}
	d := &desk{now: time.Now(), zone: business.Zone(), hours: business.Hours, tenant: tenant}
	return under(ctx, s, tenant, func(tx pgx.Tx) (T, error) {
		d.tx = tx
		if d.Settings, err = settingsOf(ctx, tx, tenant); err != nil {
			return none, err
		}
		if d.services, err = all[Service](ctx, tx, sqlServices, tenant); err != nil {
			return none, err
		}
		if d.staff, err = all[Staff](ctx, tx, sqlStaff, tenant); err != nil {
			return none, err
		}
		if len(d.staff) == 0 {
			d.staff = []Staff{{}}
		}
		return fn(d)
	})
}

// No booking is longer than a day, which bounds the scan of its index.
const sqlBusy = `
SELECT staff_id, starts_at, ends_at FROM bookings
WHERE tenant_id = $1 AND starts_at > $2::timestamptz - interval '24 hours' AND starts_at < $3 AND NOT cancelled AND id IS DISTINCT FROM $4
UNION ALL SELECT staff_id, starts_at, ends_at FROM time_off WHERE tenant_id = $1 AND ends_at > $2 AND starts_at < $3`

// look loads what is busy around a date, in any zone, apart from a booking that is being moved.
func (d *desk) look(ctx context.Context, date time.Time, moving id.Booking) error {
	var (
		member id.Staff
		period hours.Period
	)
	d.busy = map[id.Staff][]hours.Period{}
	rows, _ := d.tx.Query(ctx, sqlBusy, d.tenant, dateOf(date).Add(-15*time.Hour), dateOf(date).Add(62*time.Hour), moving)
	_, err := pgx.ForEachRow(rows, []any{&member, &period.From, &period.To}, func() error {
		d.busy[member] = append(d.busy[member], period)
		return nil
	})
	return err
}

// offering gives those of some staff who have the booking's time among their slots. The one
// who has it already comes first, and then whoever is least busy.
func (d *desk) offering(ctx context.Context, b Booking, staff []Staff) ([]Staff, error) {
	date := b.StartsAt.In(d.zone)
	if err := d.look(ctx, date, b.ID); err != nil {
		return nil, err
	}
	free := slices.DeleteFunc(slices.Clone(staff), func(member Staff) bool {
		return !slices.ContainsFunc(d.starts(date, b.EndsAt.Sub(b.StartsAt), member), b.StartsAt.Equal)
	})
	load := func(member Staff) int {
		if member.ID == b.StaffID {
			return -1
		}
		return len(d.busy[member.ID])
	}
	slices.SortStableFunc(free, func(a, b Staff) int { return load(a) - load(b) })
	return free, nil
}

// SlotQuery asks for one day's free slots.
type SlotQuery struct {
	ServiceID string `query:"service_id" required:"true" format:"uuid"`
	Date      string `query:"date" required:"true" format:"date" doc:"In the tenant's time zone."`
}

// Slots gives what a customer would be offered.
func (s *Store) Slots(ctx context.Context, tenant id.Tenant, query SlotQuery) (db.List[Slot], error) {
	date, err := time.Parse(time.DateOnly, query.Date)
	if err != nil {
		return db.List[Slot]{}, fault.Invalid("query.date", "must be a date such as 2027-03-11")
	}
	wanted, _ := id.Parse[id.Service](query.ServiceID) // or else it names nothing
	slots, err := atDesk(ctx, s, tenant, read, func(d *desk) ([]Slot, error) {
		service, err := byID(d.services, wanted, "service")
		if err == nil {
			err = d.look(ctx, date, id.Booking{})
		}
		return d.slots(date, service.length(), d.doing(service.ID)), err
	})
	return db.List[Slot]{Items: slots}, err
}
