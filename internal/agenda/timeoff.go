package agenda

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// TimeOff is a time that customers cannot book.
type TimeOff struct {
	ID id.TimeOff `json:"id"`
	TimeOffInput
}

// TimeOffInput describes time off.
type TimeOffInput struct {
	StaffID  id.Staff  `json:"staff_id,omitzero" doc:"Without it, the whole business is closed."`
	StartsAt time.Time `json:"starts_at"`
	EndsAt   time.Time `json:"ends_at"`
	Reason   string    `json:"reason,omitzero" maxLength:"200" doc:"Customers and agents never see it."`
}

// Window asks for what overlaps a stretch of time.
type Window struct {
	From time.Time `query:"from" doc:"Now unless given."`
	To   time.Time `query:"to"`
	db.Page
}

// place is where a row is in a list that is in order of time.
type place struct {
	At time.Time
	ID id.Booking
}

func (w Window) bounds() (from, to time.Time, after place, err error) {
	after.ID = id.Booking{1}
	err = w.After(&after)
	return cmp.Or(w.From, time.Now()), cmp.Or(w.To, time.Now().AddDate(200, 0, 0)), after, err
}

const timeOffColumns = `id, staff_id, starts_at, ends_at, reason`

// TimeOff lists time off, the earliest first.
func (s *Store) TimeOff(ctx context.Context, tenant id.Tenant, window Window) (list db.List[TimeOff], err error) {
	from, to, after, err := window.bounds()
	if err != nil {
		return list, err
	}
	found, err := read(ctx, s, tenant, func(tx pgx.Tx) ([]TimeOff, error) {
		return all[TimeOff](ctx, tx, `
SELECT `+timeOffColumns+` FROM time_off WHERE tenant_id = $1 AND ends_at > $2 AND starts_at < $3 AND (starts_at, id) > ($4, $5)
ORDER BY starts_at, id LIMIT $6`, tenant, from, to, after.At, after.ID, window.Fetch())
	})
	return db.NewList(found, window.Page, func(t TimeOff) place { return place{t.StartsAt, id.Booking(t.ID)} }), err
}

// CreateTimeOff blocks a time. Bookings already made in it stay.
func (s *Store) CreateTimeOff(ctx context.Context, tenant id.Tenant, in TimeOffInput) (TimeOff, error) {
	if err := cmp.Or(checkTime("starts_at", in.StartsAt), checkTime("ends_at", in.EndsAt)); err != nil {
		return TimeOff{}, err
	}
	if !in.EndsAt.After(in.StartsAt) {
		return TimeOff{}, fault.Invalid("ends_at", "must be after starts_at")
	}
	created, err := change(ctx, s, tenant, func(tx pgx.Tx) (TimeOff, error) {
		return one[TimeOff](ctx, tx, staffNoun, `
INSERT INTO time_off (tenant_id, `+timeOffColumns+`) SELECT $1::uuid, $2, $3::uuid, $4, $5, $6
WHERE $3 IS NULL OR EXISTS (SELECT FROM staff WHERE tenant_id = $1 AND id = $3 AND NOT removed) RETURNING `+timeOffColumns,
			tenant, id.New[id.TimeOff](), in.StaffID, in.StartsAt, in.EndsAt, in.Reason)
	})
	if fault.Is(err, fault.KindNotFound) {
		err = fault.Invalid("staff_id", "%v", err)
	}
	return created, err
}

// DeleteTimeOff opens the time again.
func (s *Store) DeleteTimeOff(ctx context.Context, tenant id.Tenant, off id.TimeOff) error {
	_, err := change(ctx, s, tenant, func(tx pgx.Tx) (TimeOff, error) {
		return one[TimeOff](ctx, tx, "time off", `DELETE FROM time_off WHERE tenant_id = $1 AND id = $2 RETURNING `+timeOffColumns, tenant, off)
	})
	return err
}
