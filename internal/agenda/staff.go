package agenda

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/hours"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
)

// Staff is someone, or something such as a room, that serves one customer at a time.
// The zero value stands for a business that has entered none.
type Staff struct {
	ID          id.Staff     `json:"id"`
	Name        string       `json:"name"`
	AllServices bool         `json:"all_services"`
	ServiceIDs  []id.Service `json:"service_ids"`
	Hours       hours.Hours  `json:"hours"`
}

// StaffInput describes a new member of staff, or changes the fields that it names.
type StaffInput struct {
	Name        *string      `json:"name,omitempty" maxLength:"100" example:"Joana" doc:"Unique. Required for a new one."`
	AllServices *bool        `json:"all_services,omitempty" doc:"True at first. Giving service_ids alone makes it false."`
	ServiceIDs  []id.Service `json:"service_ids,omitzero" maxItems:"200"`
	Hours       *hours.Hours `json:"hours,omitempty" doc:"They work when both these and the business's hours are open. An empty object follows the business."`
}

func (s Staff) identity() ([16]byte, string) { return s.ID, s.Name }

func (s Staff) does(service id.Service) bool {
	return s.ID.IsZero() || s.AllServices || slices.Contains(s.ServiceIDs, service)
}

const (
	staffNoun    = "member of staff"
	staffColumns = `id, name, service_ids IS NULL, coalesce(service_ids, '{}'), hours`
	sqlStaff     = `SELECT ` + staffColumns + ` FROM staff WHERE tenant_id = $1 AND NOT removed ORDER BY name`
)

// Staff gives all of a tenant's staff, by name.
func (s *Store) Staff(ctx context.Context, tenant id.Tenant) (db.List[Staff], error) {
	staff, err := read(ctx, s, tenant, func(tx pgx.Tx) ([]Staff, error) { return all[Staff](ctx, tx, sqlStaff, tenant) })
	return db.List[Staff]{Items: staff}, err
}

// CreateStaff adds a member of staff. The first takes over the bookings made until then.
func (s *Store) CreateStaff(ctx context.Context, tenant id.Tenant, in StaffInput) (Staff, error) {
	return s.saveStaff(ctx, tenant, nil, in)
}

// UpdateStaff changes a member of staff. Their bookings stay.
func (s *Store) UpdateStaff(ctx context.Context, tenant id.Tenant, member id.Staff, in StaffInput) (Staff, error) {
	return s.saveStaff(ctx, tenant, &member, in)
}

func (s *Store) saveStaff(ctx context.Context, tenant id.Tenant, existing *id.Staff, in StaffInput) (Staff, error) {
	return change(ctx, s, tenant, func(tx pgx.Tx) (Staff, error) {
		member := Staff{ID: id.New[id.Staff](), AllServices: true, ServiceIDs: []id.Service{}}
		staff, err := all[Staff](ctx, tx, sqlStaff, tenant)
		if err == nil && existing != nil {
			member, err = byID(staff, *existing, staffNoun)
		}
		if err != nil {
			return member, err
		}
		services, err := all[Service](ctx, tx, sqlServices, tenant)
		if err != nil {
			return member, err
		}
		if err := in.apply(&member, services); err != nil {
			return member, err
		}
		if err := checkAmong(staff, member); err != nil {
			return member, err
		}
		var batch pgx.Batch
		batch.Queue(`
INSERT INTO staff (tenant_id, id, name, service_ids, hours) VALUES ($1, $2, $3, CASE WHEN NOT $4 THEN $5::uuid[] END, $6)
ON CONFLICT (tenant_id, id) DO UPDATE SET name = $3, service_ids = excluded.service_ids, hours = $6`,
			tenant, member.ID, member.Name, member.AllServices, member.ServiceIDs, member.Hours)
		if len(staff) == 0 {
			batch.Queue(`UPDATE bookings SET staff_id = $2 WHERE tenant_id = $1 AND staff_id IS NULL`, tenant, member.ID)
		}
		return member, tx.SendBatch(ctx, &batch).Close()
	})
}

func (in StaffInput) apply(member *Staff, services []Service) error {
	for i, service := range in.ServiceIDs {
		if _, err := byID(services, service, "service"); err != nil {
			return fault.Invalid(fmt.Sprintf("service_ids[%d]", i), "%v", err)
		}
	}
	if in.ServiceIDs != nil {
		member.AllServices, member.ServiceIDs = false, in.ServiceIDs
	}
	set(&member.Name, in.Name)
	set(&member.Hours, in.Hours)
	if set(&member.AllServices, in.AllServices); member.AllServices {
		member.ServiceIDs = []id.Service{}
	}
	member.Name = plain.OneLine(member.Name)
	return member.Hours.Check()
}

// DeleteStaff removes a member of staff whom no customer is waiting for.
func (s *Store) DeleteStaff(ctx context.Context, tenant id.Tenant, member id.Staff) error {
	_, err := change(ctx, s, tenant, func(tx pgx.Tx) (none Staff, err error) {
		var waiting int
		err = tx.QueryRow(ctx, `
WITH gone AS (DELETE FROM time_off WHERE tenant_id = $1 AND staff_id = $2)
SELECT count(*) FROM bookings WHERE tenant_id = $1 AND staff_id = $2 AND NOT cancelled AND ends_at > now()`, tenant, member).Scan(&waiting)
		if err != nil {
			return none, err
		}
		if waiting > 0 {
			return none, fault.Conflict("they have bookings to come (%d): move or cancel those first", waiting)
		}
		return one[Staff](ctx, tx, staffNoun, `UPDATE staff SET removed = true WHERE tenant_id = $1 AND id = $2 AND NOT removed RETURNING `+staffColumns, tenant, member)
	})
	return err
}
