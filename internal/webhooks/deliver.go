package webhooks

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/safe"
)

const (
	// A worker looks for deliveries at each claimEvery, and at each idleEvery once it has found none for idleAfter.
	claimEvery = 200 * time.Millisecond
	idleEvery  = time.Second
	idleAfter  = time.Minute
	// leaseFor is how long a killed worker keeps an endpoint.
	leaseFor = 5 * time.Second
	// stopWait is how long a stopping worker waits for answers. Requests that it cuts are made again.
	stopWait = 3 * time.Second
)

const sqlClaim = `
UPDATE webhook_endpoints SET lease = gen_random_uuid(), leased_until = now() + $1::interval
WHERE id = ANY (ARRAY(
    SELECT id FROM webhook_endpoints e
    WHERE enabled AND leased_until < now()
      AND (SELECT min(due_at) FROM webhook_deliveries WHERE endpoint_id = e.id AND state = 'pending') <= now()
    ORDER BY leased_until LIMIT 500 FOR NO KEY UPDATE SKIP LOCKED))
RETURNING tenant_id, id, lease`

// Deliver sends what is due until ctx ends. Each endpoint with work gets a lane of
// its own, so a slow one holds up no other.
func (s *Store) Deliver(ctx context.Context) {
	var lanes sync.WaitGroup
	sending, cut := context.WithCancel(context.WithoutCancel(ctx))
	defer cut()
	var busyAt time.Time
	for failing := false; ctx.Err() == nil; {
		claimed, err := s.claim(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			slog.WarnContext(ctx, "cannot look for webhooks to deliver, and will keep trying", "error", err)
		}
		failing = err != nil
		for _, l := range claimed {
			busyAt = time.Now()
			lanes.Go(func() {
				if err := safe.Call(func() error { return l.run(sending, ctx.Done()) }); err != nil && ctx.Err() == nil {
					slog.WarnContext(ctx, "webhook deliveries were interrupted", "endpoint", l.target.endpoint, "error", err)
				}
			})
		}
		pause := claimEvery
		if time.Since(busyAt) > idleAfter {
			pause = idleEvery
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	defer time.AfterFunc(stopWait, cut).Stop()
	lanes.Wait()
}

func (s *Store) claim(ctx context.Context) ([]*lane, error) {
	ctx, cancel := context.WithTimeout(ctx, leaseFor)
	defer cancel()
	// Planned each time: a plan kept from a quiet hour would scan a backlog.
	rows, _ := s.db.AcrossTenants().Query(ctx, sqlClaim, pgx.QueryExecModeCacheDescribe, leaseFor)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (*lane, error) {
		l := &lane{store: s, window: minWindow, taken: map[id.Event]bool{}}
		return l, row.Scan(&l.tenant, &l.target.endpoint, &l.lease)
	})
}
