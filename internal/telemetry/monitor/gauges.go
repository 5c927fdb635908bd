package monitor

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/VictoriaMetrics/metrics"
	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
)

// sqlBacklog reads only what is in hand, so its cost does not grow with history.
const sqlBacklog = `
WITH alive AS (SELECT id FROM workers WHERE seen_at > now() - interval '10 seconds'),
     w AS (SELECT tenant_id, due_at, turn_id, (worker_id IN (SELECT id FROM alive)) IS TRUE AS held FROM work),
     at_limit AS (SELECT id FROM (SELECT tenant_id AS id, count(turn_id) AS turns FROM w WHERE held GROUP BY 1) g JOIN tenants USING (id)
                  WHERE turns >= 0.9 * (limits->'concurrent_turns')::int)
SELECT (SELECT count(*) FROM alive),
       count(*) FILTER (WHERE held), count(*) FILTER (WHERE NOT held AND due_at <= now()), count(*) FILTER (WHERE NOT held AND due_at > now()),
       greatest(extract(epoch FROM now() - min(due_at) FILTER (WHERE NOT held AND tenant_id NOT IN (SELECT id FROM at_limit))), 0)::float8
FROM w`

// backlog is the installation's workers and the conversations that have work.
type backlog struct {
	Workers int
	// Held are with a worker, Due should be, and Later wait for a pause to end.
	Held, Due, Later int
	// Overdue is how many seconds the oldest of Due has waited, leaving out tenants that queue behind their own limit.
	Overdue float64
}

func readBacklog(ctx context.Context, database *db.DB) (backlog, error) {
	rows, _ := database.AcrossTenants().Query(ctx, sqlBacklog)
	return pgx.CollectOneRow(rows, pgx.RowToStructByPos[backlog])
}

// Unsent messages are found through work, since an index on their state would slow every
// send. OFFSET 0 keeps the planner from scanning messages instead.
const sqlQueues = `
SELECT 'prosa_outbox_messages', m.state, count(*)
FROM (SELECT conversation_id, unsent_seq FROM work WHERE unsent_seq > 0 LIMIT $1) w,
     LATERAL (SELECT state FROM messages WHERE conversation_id = w.conversation_id AND seq >= w.unsent_seq OFFSET 0) m
WHERE m.state IN ('queued', 'parked', 'unconfirmed') GROUP BY m.state
UNION ALL
SELECT 'prosa_jobs', state::text, count(*) FROM river_job WHERE state IN ('available', 'running', 'retryable') GROUP BY state`

// maxOutboxes bounds the conversations whose unsent messages one scrape counts.
const maxOutboxes = 20_000

var queueStates = map[string][]string{
	"prosa_outbox_messages": {"queued", "parked", "unconfirmed"},
	"prosa_jobs":            {"available", "running", "retryable"},
}

// gauges are read anew for each scrape. With PostgreSQL away, those that need it are absent.
func gauges(ctx context.Context, database *db.DB) *metrics.Set {
	set := metrics.NewSet()
	for name, pool := range database.Pools() {
		setGauge(set, int(pool.AcquiredConns()), "prosa_pool_connections_busy{pool=%q}", name)
		setGauge(set, int(pool.MaxConns()), "prosa_pool_connections_max{pool=%q}", name)
		set.NewFloatCounter(fmt.Sprintf("prosa_pool_wait_seconds_total{pool=%q}", name)).Set(pool.EmptyAcquireWaitTime().Seconds())
	}
	up := 1
	if err := addQueues(ctx, database, set); err != nil {
		slog.WarnContext(ctx, "metrics go without the database's", "error", err)
		up = 0
	}
	setGauge(set, up, "prosa_database_up")
	return set
}

func addQueues(ctx context.Context, database *db.DB, set *metrics.Set) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	work, err := readBacklog(ctx, database)
	if err != nil {
		return err
	}
	setGauge(set, work.Workers, "prosa_workers")
	setGauge(set, work.Held, `prosa_work{state="held"}`)
	setGauge(set, work.Due, `prosa_work{state="due"}`)
	setGauge(set, work.Later, `prosa_work{state="later"}`)
	setGauge(set, work.Overdue, "prosa_work_overdue_seconds")

	var (
		key    [2]string
		count  int
		counts = map[[2]string]int{}
	)
	rows, _ := database.AcrossTenants().Query(ctx, sqlQueues, maxOutboxes)
	if _, err := pgx.ForEachRow(rows, []any{&key[0], &key[1], &count}, func() error {
		counts[key] = count
		return nil
	}); err != nil {
		return err
	}
	for name, states := range queueStates {
		for _, state := range states {
			setGauge(set, counts[[2]string{name, state}], "%s{state=%q}", name, state)
		}
	}
	return nil
}

func setGauge[N int | float64](set *metrics.Set, value N, series string, args ...any) {
	set.NewGauge(fmt.Sprintf(series, args...), nil).Set(float64(value))
}
