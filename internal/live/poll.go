package live

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/id"
)

const (
	// Polling, unlike NOTIFY, adds no lock to the commits that publish.
	pollEvery   = 50 * time.Millisecond
	pollTimeout = 10 * time.Second
)

const sqlNumber = `SELECT number_live_events($1)`

// A tenant whose head has moved gives at least one row, so that a gap is seen.
const sqlRead = `
SELECT a.tenant_id, a.live_head, coalesce(e.position, 0), coalesce(e.type, ''), e.data
FROM unnest($1::uuid[], $2::bigint[]) AS s (tenant_id, cursor)
JOIN audiences a ON a.tenant_id = s.tenant_id AND a.live_head <> s.cursor
LEFT JOIN LATERAL (SELECT position, type, data FROM live_events
                   WHERE tenant_id = s.tenant_id AND position > greatest(s.cursor, a.live_head - $3) ORDER BY position) e ON true
ORDER BY 1, 3`

func (h *Hub) poll() {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	var renewed time.Time
	for failing := false; ; <-ticker.C {
		watchers := h.watching()
		if len(watchers) == 0 {
			return
		}
		renew := time.Since(renewed) > renewEvery
		err := h.pollOnce(watchers, renew)
		if err == nil && renew {
			renewed = time.Now()
		}
		if err != nil && !failing && h.ctx.Err() == nil {
			slog.Warn("cannot read live events, and will keep trying", "error", err)
		}
		failing = err != nil
	}
}

func (h *Hub) pollOnce(watchers map[id.Tenant][]*Watcher, renew bool) error {
	ctx, cancel := context.WithTimeout(h.ctx, pollTimeout)
	defer cancel()
	pool, tenants := h.db.AcrossTenants(), slices.Collect(maps.Keys(watchers))
	if renew {
		if _, err := pool.Exec(ctx, sqlListen, tenants, listenFor, lapseMargin); err != nil {
			return err
		}
	}
	if _, err := pool.Exec(ctx, sqlNumber, tenants); err != nil {
		return err
	}
	cursors := make([]int64, len(tenants))
	for i, tenant := range tenants {
		cursors[i] = watchers[tenant][0].cursor
		for _, w := range watchers[tenant] {
			cursors[i] = min(cursors[i], w.cursor)
		}
	}
	var (
		tenant id.Tenant
		head   int64
		event  Event
		heads  = map[id.Tenant]int64{}
		events = map[id.Tenant][]Event{}
	)
	// Planned each time: a plan kept from a quiet hour would scan the table.
	rows, _ := pool.Query(ctx, sqlRead, pgx.QueryExecModeCacheDescribe, tenants, cursors, maxBehind)
	_, err := pgx.ForEachRow(rows, []any{&tenant, &head, &event.Position, &event.Type, &event.Data}, func() error {
		heads[tenant], events[tenant] = head, append(events[tenant], event)
		return nil
	})
	if err != nil {
		return err
	}
	for tenant, head := range heads {
		for _, w := range watchers[tenant] {
			w.offer(events[tenant], head)
		}
	}
	return nil
}
