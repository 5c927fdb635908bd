package dispatch

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

const (
	// frozenAfter is how long a worker that is connected but silent keeps its leases.
	frozenAfter = 10 * time.Second
	// After PostgreSQL restarts or the network heals, every worker has lost its
	// lock. They get rejoinFor to take it again before they count as dead.
	rejoinFor = 3 * time.Second
)

// presence is a worker's row in workers, and the advisory lock by which others see at once that it died.
type presence struct {
	db     *db.DB
	worker id.Worker
	conn   *pgx.Conn
	lock   int32
	// rejoinedAt is when it last connected after losing a connection.
	rejoinedAt time.Time
	left       chan struct{}
	// workers is how many were alive at the last beat, this one included.
	workers atomic.Int32
}

func newPresence(database *db.DB, worker id.Worker) *presence {
	return &presence{db: database, worker: worker, left: make(chan struct{})}
}

const sqlBeat = `
INSERT INTO workers (id, lock, seen_at) VALUES ($1, $2, now()) ON CONFLICT (id) DO UPDATE SET lock = $2, seen_at = now()
RETURNING (SELECT count(*) + 1 FROM workers WHERE id <> $1)`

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
	var workers int32
	if err := p.conn.QueryRow(ctx, sqlBeat, p.worker, p.lock).Scan(&workers); err != nil {
		return err
	}
	if p.workers.Store(workers); time.Since(p.rejoinedAt) < rejoinFor {
		return nil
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
	if _, err = conn.Exec(ctx, `SELECT pg_advisory_lock(hashtext('prosa worker'), $1)`, lock); err == nil {
		_, err = conn.Exec(ctx, "LISTEN "+pgx.Identifier{inbox.WakePrefix + p.worker.String()}.Sanitize())
	}
	if err != nil {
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
