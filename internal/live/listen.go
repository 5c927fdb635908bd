package live

import (
	"context"
	"strconv"
	"time"

	"github.com/prosahq/prosa/internal/id"
)

const (
	// listenFor is how long events are still saved after the last watcher has left.
	listenFor  = 5 * time.Minute
	renewEvery = 30 * time.Second
	// lapseMargin covers a renewal that begins in time and commits too late.
	lapseMargin = 30 * time.Second
	// keepFor is longer than listenFor, so an event that is pruned unnumbered lies before a lapse.
	keepFor = 10 * time.Minute
	// settleTimeout is longer than any commit may take.
	settleTimeout = 15 * time.Second
)

// After a lapse, events may have gone unsaved. Skipping a position tells every earlier cursor so.
const sqlListen = `
INSERT INTO audiences AS a (tenant_id, live_until)
SELECT id, clock_timestamp() + $2::interval FROM tenants WHERE id = ANY ($1) ORDER BY id
ON CONFLICT (tenant_id) DO UPDATE
SET live_until = excluded.live_until, live_head = a.live_head + ((a.live_until > clock_timestamp() + $3::interval) IS NOT TRUE)::int`

const sqlCanResume = `
SELECT CASE WHEN $2 BETWEEN greatest(live_head - $3, 0) AND live_head
            THEN live_head - $2 = (SELECT count(*) FROM live_events WHERE tenant_id = $1 AND position > $2) ELSE false END
FROM audiences WHERE tenant_id = $1`

// start has the tenant's events saved, and finds where a watcher begins.
func (h *Hub) start(ctx context.Context, tenant id.Tenant, last string) (position int64, resumed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	pool, tenants := h.db.AcrossTenants(), []id.Tenant{tenant}
	if _, err := pool.Exec(ctx, sqlListen, tenants, listenFor, lapseMargin); err != nil {
		return 0, false, err
	}
	if position, err = strconv.ParseInt(last, 10, 64); err == nil {
		if err := pool.QueryRow(ctx, sqlCanResume, tenant, position, maxBehind).Scan(&resumed); err != nil {
			return 0, false, err
		}
	}
	if !resumed {
		if err := h.settle(ctx); err != nil {
			return 0, false, err
		}
	}
	if _, err := pool.Exec(ctx, sqlNumber, tenants); err != nil || resumed {
		return position, resumed, err
	}
	err = pool.QueryRow(ctx, `SELECT live_head FROM audiences WHERE tenant_id = $1`, tenant).Scan(&position)
	return position, false, err
}

// Whoever has read audiences holds a lock on it until its commit. Naming the application leaves out a backup.
const sqlReaders = `
SELECT array_agg(l.virtualtransaction) FROM pg_locks l JOIN pg_stat_activity a USING (pid)
WHERE l.relation = 'audiences'::regclass AND a.datname = current_database() AND a.application_name = current_setting('application_name')
  AND ($1::text[] IS NULL OR l.virtualtransaction = ANY ($1))`

// settle waits for the transactions under way, which may have seen no audience.
// One that committed after a new watcher had read its lists would be missed by both.
func (h *Hub) settle(ctx context.Context) error {
	var readers []string
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		if err := h.db.AcrossTenants().QueryRow(ctx, sqlReaders, readers).Scan(&readers); err != nil || len(readers) == 0 {
			return err
		}
		time.Sleep(pause)
	}
}

// PruneInterval is how often [Hub.Prune] should run.
const PruneInterval = 5 * time.Minute

// PruneJob is the periodic job that calls [Hub.Prune].
type PruneJob struct{}

// Kind implements river.JobArgs.
func (PruneJob) Kind() string { return "prune_live_events" }

// Prune removes the events that are too old to resume from.
func (h *Hub) Prune(ctx context.Context) error {
	_, err := h.db.AcrossTenants().Exec(ctx, `DELETE FROM live_events WHERE created_at < now() - $1::interval`, keepFor)
	return err
}
