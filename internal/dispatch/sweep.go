package dispatch

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

const (
	sweepEvery = time.Second
	// frozenAfter is how long a worker that is connected but silent keeps its leases.
	frozenAfter = 10 * time.Second
	// After PostgreSQL restarts or the network heals, every worker has lost its
	// lock. They get rejoinFor to take it again before they count as dead.
	rejoinFor = 3 * time.Second
)

// sqlDue reads across tenants, and only ids. It includes this worker's own leases,
// in case a holder gave up.
const sqlDue = `
SELECT tenant_id, conversation_id FROM work w
WHERE due_at <= now() AND NOT EXISTS (SELECT FROM workers WHERE id = w.worker_id AND id <> $1)
ORDER BY due_at LIMIT $2`

// sweep renews all of the worker's leases with one heartbeat, and finds the work
// that no nudge will: a dead worker's, and whatever has come due.
func (d *Dispatcher) sweep() {
	defer d.presence.leave()
	ticker := time.NewTicker(sweepEvery)
	defer ticker.Stop()
	for failing := false; ; {
		err := d.sweepOnce()
		if err != nil && !failing && d.ctx.Err() == nil {
			slog.Warn("the sweep failed, and is tried every second", "error", err)
		}
		failing = err != nil
		select {
		case <-ticker.C:
		case <-d.ctx.Done():
			return
		}
	}
}

func (d *Dispatcher) sweepOnce() error {
	ctx, cancel := context.WithTimeout(d.ctx, frozenAfter/2)
	defer cancel()
	if err := d.presence.beat(ctx); err != nil {
		return err
	}
	var ref inbox.Ref
	rows, _ := d.presence.conn.Query(ctx, sqlDue, d.id, 2*maxHeld)
	_, err := pgx.ForEachRow(rows, []any{&ref.Tenant, &ref.ID}, func() error {
		d.hold(ref, false)
		return nil
	})
	return err
}

// presence is a worker's row in workers, and the advisory lock by which others see at once that it died.
type presence struct {
	db     *db.DB
	worker id.Worker
	conn   *pgx.Conn
	lock   int32
	// rejoinedAt is when it last connected after losing a connection.
	rejoinedAt time.Time
	left       chan struct{}
}

func newPresence(database *db.DB, worker id.Worker) *presence {
	return &presence{db: database, worker: worker, left: make(chan struct{})}
}

const sqlBeat = `
INSERT INTO workers (id, lock, seen_at) VALUES ($1, $2, now()) ON CONFLICT (id) DO UPDATE SET lock = $2, seen_at = now()`

const sqlReap = `
DELETE FROM workers
WHERE id <> $1 AND pg_postmaster_start_time() < now() - $3::interval
  AND (seen_at < now() - $2::interval OR pg_try_advisory_xact_lock(hashtext('prosa worker'), lock))`

func (p *presence) beat(ctx context.Context) error {
	if p.conn == nil || p.conn.IsClosed() {
		if err := p.join(ctx); err != nil {
			return fmt.Errorf("announce the worker: %w", err)
		}
	}
	if _, err := p.conn.Exec(ctx, sqlBeat, p.worker, p.lock); err != nil || time.Since(p.rejoinedAt) < rejoinFor {
		return err
	}
	_, err := p.conn.Exec(ctx, sqlReap, p.worker, frozenAfter, rejoinFor)
	return err
}

func (p *presence) join(ctx context.Context) error {
	conn, err := pgx.ConnectConfig(ctx, p.db.AcrossTenants().Config().ConnConfig)
	if err != nil {
		return err
	}
	// A new key, since the server may not have noticed that the old connection is gone.
	lock := rand.Int32() //nolint:gosec // it need only differ from other workers'
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock(hashtext('prosa worker'), $1)`, lock); err != nil {
		_ = conn.Close(ctx)
		return err
	}
	if p.conn != nil {
		p.rejoinedAt = time.Now()
	}
	p.conn, p.lock = conn, lock
	return nil
}

// leave frees the worker's leases. If it cannot, the lost lock does.
func (p *presence) leave() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_, _ = p.conn.Exec(ctx, `DELETE FROM workers WHERE id = $1`, p.worker)
	_ = p.conn.Close(ctx)
	close(p.left)
}
