// Package agenda keeps a business's services, staff and bookings, works out the free
// slots, and lets customers book them through an agent.
package agenda

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/tenants"
)

// maxListed is how many services a tenant may have, and how many staff.
const maxListed = 200

// Store keeps agendas.
type Store struct {
	DB        *db.DB
	Tenants   *tenants.Store
	PublicURL string
}

// Settings say when customers may book.
type Settings struct {
	NoticeMinutes int  `json:"notice_minutes"`
	HorizonDays   int  `json:"horizon_days"`
	StepMinutes   int  `json:"step_minutes"`
	HasFeed       bool `json:"has_feed"`
}

var defaults = Settings{NoticeMinutes: 60, HorizonDays: 60, StepMinutes: 30}

// SettingsPatch changes the fields that are not nil.
type SettingsPatch struct {
	NoticeMinutes *int `json:"notice_minutes,omitempty" minimum:"0" maximum:"43200" doc:"How soon a customer's booking may start: 60 at first."`
	HorizonDays   *int `json:"horizon_days,omitempty" minimum:"1" maximum:"365" doc:"How far ahead it may start: 60 at first."`
	StepMinutes   *int `json:"step_minutes,omitempty" minimum:"5" maximum:"480" doc:"The time from one slot to the next: 30 at first."`
}

// Settings reads a tenant's settings.
func (s *Store) Settings(ctx context.Context, tenant id.Tenant) (Settings, error) {
	return read(ctx, s, tenant, func(tx pgx.Tx) (Settings, error) { return settingsOf(ctx, tx, tenant) })
}

func settingsOf(ctx context.Context, tx pgx.Tx, tenant id.Tenant) (found Settings, err error) {
	err = tx.QueryRow(ctx, `SELECT notice_minutes, horizon_days, step_minutes, feed_hash IS NOT NULL FROM agenda_settings WHERE tenant_id = $1`, tenant).
		Scan(&found.NoticeMinutes, &found.HorizonDays, &found.StepMinutes, &found.HasFeed)
	if errors.Is(err, pgx.ErrNoRows) {
		return defaults, nil
	}
	return found, err
}

// UpdateSettings changes them. Bookings already made stay.
func (s *Store) UpdateSettings(ctx context.Context, tenant id.Tenant, patch SettingsPatch) (Settings, error) {
	return change(ctx, s, tenant, func(tx pgx.Tx) (Settings, error) {
		settings, err := settingsOf(ctx, tx, tenant)
		if err != nil {
			return settings, err
		}
		set(&settings.NoticeMinutes, patch.NoticeMinutes)
		set(&settings.HorizonDays, patch.HorizonDays)
		set(&settings.StepMinutes, patch.StepMinutes)
		_, err = tx.Exec(ctx, `
INSERT INTO agenda_settings (tenant_id, notice_minutes, horizon_days, step_minutes) VALUES ($1, $2, $3, $4)
ON CONFLICT (tenant_id) DO UPDATE SET notice_minutes = $2, horizon_days = $3, step_minutes = $4`,
			tenant, settings.NoticeMinutes, settings.HorizonDays, settings.StepMinutes)
		return settings, err
	})
}

func read[T any](ctx context.Context, s *Store, tenant id.Tenant, fn func(pgx.Tx) (T, error)) (result T, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		result, err = fn(tx)
		return err
	})
	return result, err
}

// change runs fn while nothing else changes the tenant's agenda. The constraint alone keeps
// bookings apart; taking turns also sends the second customer to whoever is still free.
func change[T any](ctx context.Context, s *Store, tenant id.Tenant, fn func(pgx.Tx) (T, error)) (T, error) {
	return read(ctx, s, tenant, func(tx pgx.Tx) (none T, err error) {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('agenda'), hashtext($1))`, tenant.String()); err != nil {
			return none, err
		}
		return fn(tx)
	})
}

// all and one scan rows into T's fields by position.
func all[T any](ctx context.Context, tx pgx.Tx, sql string, args ...any) ([]T, error) {
	rows, _ := tx.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}

func one[T any](ctx context.Context, tx pgx.Tx, noun, sql string, args ...any) (T, error) {
	return db.One(ctx, tx, fault.NotFound(noun), pgx.RowToStructByPos[T], sql, args...)
}

func set[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

// sameName ignores case and accents, as a model may.
func sameName(a, b string) bool { return plain.OneLine(plain.Fold(a)) == plain.OneLine(plain.Fold(b)) }

// checkTime keeps slots on whole minutes, and slips of the year out of the calendar.
func checkTime(field string, t time.Time) error {
	if !t.Equal(t.Truncate(time.Minute)) || t.Year() < 2000 || t.Year() > 2200 {
		return fault.Invalid(field, "must be a whole minute in the years 2000 to 2200")
	}
	return nil
}
