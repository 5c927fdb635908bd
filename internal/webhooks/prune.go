package webhooks

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/id"
)

// PruneInterval is how often [Store.Prune] should run.
const PruneInterval = time.Hour

// PruneJob is the periodic job that calls [Store.Prune].
type PruneJob struct{}

// Kind implements river.JobArgs.
func (PruneJob) Kind() string { return "prune_webhooks" }

// A delivery outlasts its retries when its endpoint is off, or too slow ever to reach it.
const sqlExpire = `UPDATE webhook_deliveries SET state = 'failed' WHERE state = 'pending' AND queued_at < now() - interval '30 hours'`

const sqlPrune = `
DELETE FROM webhook_deliveries
WHERE queued_at < now() - CASE state WHEN 'delivered' THEN interval '3 days' ELSE interval '14 days' END
   OR endpoint_id NOT IN (SELECT id FROM webhook_endpoints)`

// One failure and then a quiet week is no sign of a dead endpoint: it must still be failing.
const sqlDead = `
SELECT tenant_id, id FROM webhook_endpoints e
WHERE enabled AND failing_since < now() - interval '5 days'
  AND EXISTS (SELECT FROM webhook_deliveries WHERE endpoint_id = e.id AND state = 'failed' AND queued_at > e.failing_since + interval '4 days')`

// Prune bounds what endpoints cost: it gives up on stale deliveries, removes old
// ones, and switches off endpoints that only fail.
func (s *Store) Prune(ctx context.Context) error {
	pool := s.db.AcrossTenants()
	for _, sql := range []string{sqlExpire, sqlPrune} {
		if _, err := pool.Exec(ctx, sql); err != nil {
			return err
		}
	}
	rows, _ := pool.Query(ctx, sqlDead)
	dead, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
		Tenant id.Tenant
		ID     id.Endpoint
	}])
	for _, endpoint := range dead {
		err = errors.Join(err, s.switchOff(ctx, endpoint.Tenant, endpoint.ID, "every attempt failed for 5 days"))
	}
	return err
}
