package reports

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/tenants"
)

// Usage gains a row or two with every turn, so each day's is added up once the day is over.
// Readers take those sums and then the rows that follow them, so a late job costs only time.

const (
	// CloseInterval is how often days that are over are looked for.
	CloseInterval = 15 * time.Minute
	// closeAfter is far longer than a transaction takes from dating a row to its commit.
	closeAfter = time.Hour
)

// CloseJob is the periodic job that adds up the days that are over.
type CloseJob struct{}

// Kind names the job for River.
func (CloseJob) Kind() string { return "close_days" }

// dayBegins gives the first moment, in a zone, of the date that is some days after another.
func dayBegins(date time.Time, days int, zone *time.Location) time.Time {
	year, month, day := time.Date(date.Year(), date.Month(), date.Day()+days, 0, 0, 0, 0, time.UTC).Date()
	begins := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if begins.Day() != day { // the clocks skipped midnight
		_, begins = begins.ZoneBounds()
	}
	return begins
}

// sqlClosedUntil is when the sums of tenant t end. Those made in another zone count for nothing.
const sqlClosedUntil = `coalesce((
    SELECT CASE time_zone WHEN t.time_zone THEN until END FROM usage_days WHERE tenant_id = t.id ORDER BY at DESC LIMIT 1), 'epoch')`

const sqlOpenDays = `
SELECT t.id, t.time_zone, closed.until = 'epoch', next.at, now()
FROM tenants t, LATERAL (SELECT ` + sqlClosedUntil + ` AS until OFFSET 0) closed,
LATERAL (SELECT at FROM usage WHERE tenant_id = t.id AND at >= closed.until ORDER BY at LIMIT 1) next`

// openDay is a tenant's first day that has usage and no sums.
type openDay struct {
	Tenant id.Tenant
	Zone   string
	// First is true when no sums in this zone come before it.
	First   bool
	At, Now time.Time
}

func (d openDay) bounds() (begins, ends time.Time, over bool) {
	zone := tenants.Tenant{TimeZone: d.Zone}.Zone()
	begins, ends = dayBegins(d.At.In(zone), 0, zone), dayBegins(d.At.In(zone), 1, zone)
	return begins, ends, d.Now.Sub(ends) > closeAfter
}

// CloseDays adds up every tenant's days that are over, a day of each in turn.
func (s *Store) CloseDays(ctx context.Context) error {
	rows, _ := s.db.AcrossTenants().Query(ctx, sqlOpenDays)
	open, err := pgx.CollectRows(rows, pgx.RowToStructByPos[openDay])
	for ; len(open) > 0 && ctx.Err() == nil; open = open[1:] {
		if _, _, over := open[0].bounds(); over {
			closed, failed := s.closeDay(ctx, open[0].Tenant)
			if err = errors.Join(err, failed); closed && failed == nil {
				open = append(open, open[0])
			}
		}
	}
	return err
}

const (
	// A day that is lost in a crash is closed again.
	sqlLockDays = `SELECT pg_advisory_xact_lock(hashtext('usage_days'), hashtext($1)), set_config('synchronous_commit', 'off', true)`
	sqlCloseDay = `
INSERT INTO usage_days (tenant_id, time_zone, at, until, agent_id, ad_id, model, category, count, input, cached, output, discarded)
SELECT $1, $2, $3, $4, agent_id, coalesce((SELECT ad_id FROM episodes WHERE tenant_id = $1 AND id = episode_id), '') AS ad_id,
       model, category, sum(count), sum(input), sum(cached), sum(output), sum(discarded)
FROM (SELECT agent_id, episode_id, model, category, count(*), sum(input) AS input, sum(cached) AS cached, sum(output) AS output, sum(discarded) AS discarded
      FROM usage WHERE tenant_id = $1 AND at >= $3 AND at < $4 GROUP BY 1, 2, 3, 4) u
GROUP BY agent_id, ad_id, model, category`
)

// closeDay adds up a tenant's first open day, if that is over.
func (s *Store) closeDay(ctx context.Context, tenant id.Tenant) (closed bool, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, sqlLockDays, tenant.String()); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, sqlOpenDays+` WHERE t.id = $1`, tenant)
		day, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[openDay])
		begins, ends, over := day.bounds()
		if closed = over; err != nil || !over {
			return err
		}
		var writes pgx.Batch
		if day.First {
			writes.Queue(`DELETE FROM usage_days WHERE tenant_id = $1`, tenant)
		}
		writes.Queue(sqlCloseDay, tenant, day.Zone, begins, ends)
		return tx.SendBatch(ctx, &writes).Close()
	})
	if err == nil || errors.Is(err, pgx.ErrNoRows) || db.Violates(err, "usage_days_tenant_id_fkey") { // no usage is left, or no tenant
		return closed && err == nil, nil
	}
	return false, fmt.Errorf("add up a day's usage: %w", err)
}
