package tenants

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Store reads and changes tenants and their keys.
type Store struct{ db *db.DB }

// NewStore returns the Store of a database.
func NewStore(database *db.DB) *Store { return &Store{db: database} }

// columns are in the order of Tenant's fields.
const columns = `id, name, time_zone, locale, statuses, created_at, hours, resolve_after_hours, limits, halt, suspension`

const sqlInsert = `
INSERT INTO tenants (id, name, time_zone, locale, statuses) VALUES ($1, $2, $3, $4, coalesce($5::jsonb, '[]'))
RETURNING ` + columns

// Create makes a tenant and its first key.
func (s *Store) Create(ctx context.Context, in Input) (created Created, err error) {
	zone := cmp.Or(in.TimeZone, defaultTimeZone)
	if err := cmp.Or(checkTimeZone(zone), checkStatuses(in.Statuses)); err != nil {
		return created, err
	}
	tenant := id.New[id.Tenant]()
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		created.Tenant, err = one(ctx, tx, sqlInsert, tenant, in.Name, zone, cmp.Or(in.Locale, defaultLocale), in.Statuses)
		if err != nil {
			return err
		}
		key, err := insertKey(ctx, tx, accounts.Caller{Tenant: tenant}, KeyInput{Name: "First key", Role: accounts.Owner})
		created.APIKey = key.APIKey
		return err
	})
	return created, err
}

const sqlGet = `SELECT ` + columns + ` FROM tenants WHERE id = $1 AND closed_at IS NULL`

// Get reads a tenant.
func (s *Store) Get(ctx context.Context, tenant id.Tenant) (found Tenant, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		found, err = one(ctx, tx, sqlGet, tenant)
		return err
	})
	return found, err
}

const sqlList = `SELECT ` + columns + ` FROM tenants WHERE closed_at IS NULL AND ($1::uuid IS NULL OR id > $1) ORDER BY id LIMIT $2`

// List gives the operator all tenants, oldest first.
func (s *Store) List(ctx context.Context, page db.Page) (db.List[Tenant], error) {
	var after id.Tenant
	if err := page.After(&after); err != nil {
		return db.List[Tenant]{}, err
	}
	rows, _ := s.db.AcrossTenants().Query(ctx, sqlList, after, page.Fetch())
	found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Tenant])
	return db.NewList(found, page, func(t Tenant) id.Tenant { return t.ID }), err
}

const sqlUpdate = `
UPDATE tenants SET name = coalesce($2, name), time_zone = coalesce($3, time_zone),
                   locale = coalesce($4, locale), statuses = coalesce($5, statuses),
                   hours = coalesce($6, hours), resolve_after_hours = coalesce($7, resolve_after_hours)
WHERE id = $1 RETURNING ` + columns

// Update changes a tenant's settings.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, patch Patch) (updated Tenant, err error) {
	if patch.TimeZone != nil {
		err = checkTimeZone(*patch.TimeZone)
	}
	if patch.Hours != nil {
		err = cmp.Or(err, patch.Hours.Check())
	}
	if err := cmp.Or(err, checkStatuses(patch.Statuses)); err != nil {
		return updated, err
	}
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		updated, err = one(ctx, tx, sqlUpdate, tenant, patch.Name, patch.TimeZone, patch.Locale, patch.Statuses, patch.Hours, patch.ResolveAfterHours)
		return err
	})
	return updated, err
}

func one(ctx context.Context, tx pgx.Tx, sql string, args ...any) (Tenant, error) {
	return db.One(ctx, tx, fault.NotFound("tenant"), pgx.RowToStructByPos[Tenant], sql, args...)
}
