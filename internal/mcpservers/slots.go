package mcpservers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/semaphore"

	"github.com/prosahq/prosa/internal/mcpclient"
)

const (
	// A ticket lapses this long after its process last renewed it.
	ticketLife = 10 * time.Second
	firstPoll  = 5 * time.Millisecond
	lastPoll   = 100 * time.Millisecond
)

// slots limits a server's calls over all replicas, by a queue of tickets in the
// database. Calls line up in their own process first, and only the one in front
// joins that queue: replicas take turns, and a thousand waiters poll as one.
type slots struct {
	store  *Store
	record *record
	// own keeps a process from polling for a slot that it will free itself.
	own, front *semaphore.Weighted
}

type ticket = [16]byte

func newSlots(s *Store, r *record) *slots {
	return &slots{store: s, record: r, own: semaphore.NewWeighted(int64(r.MaxConcurrentCalls)), front: semaphore.NewWeighted(1)}
}

// take waits for a slot, for the server's time-out at most.
func (q *slots) take(ctx context.Context) (release func(), _ error) {
	waiting, cancel := context.WithTimeout(ctx, q.record.timeout())
	defer cancel()
	release, err := q.wait(waiting)
	switch {
	case err == nil:
		return release, nil
	case waiting.Err() == nil:
		err = ours(ctx, "queue for the server", err)
	default:
		err = fmt.Errorf("the server is busy with other calls (it takes %d at a time), so the call was not made; it can be tried again", q.record.MaxConcurrentCalls)
	}
	return nil, &mcpclient.Error{Step: mcpclient.StepConnect, Message: err.Error()}
}

func (q *slots) wait(ctx context.Context) (_ func(), err error) {
	if err := q.own.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if err := q.front.Acquire(ctx, 1); err != nil {
		q.own.Release(1)
		return nil, err
	}
	defer q.front.Release(1)

	held, ahead, err := q.join(ctx)
	release := q.hold(context.WithoutCancel(ctx), held)
	for poll := firstPoll; err == nil && ahead >= q.record.MaxConcurrentCalls; poll = min(2*poll, lastPoll) {
		pause(ctx, poll)
		ahead, err = q.countAhead(ctx, held)
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

const (
	// The lock makes tickets visible in the order of their places.
	sqlLockQueue    = `SELECT pg_advisory_xact_lock($1)`
	sqlClearTickets = `DELETE FROM mcp_tickets WHERE tenant_id = $1 AND server_id = $2 AND expires_at < clock_timestamp()`
	sqlJoinQueue    = `
INSERT INTO mcp_tickets (tenant_id, server_id, expires_at) VALUES ($1, $2, clock_timestamp() + $3)
RETURNING id, (SELECT count(*) FROM mcp_tickets WHERE tenant_id = $1 AND server_id = $2)`

	sqlCountAhead = `
SELECT (SELECT count(*) FROM mcp_tickets WHERE tenant_id = $1 AND server_id = $2 AND place < mine.place AND expires_at > clock_timestamp())
FROM mcp_tickets mine WHERE tenant_id = $1 AND server_id = $2 AND id = $3 AND expires_at > clock_timestamp()`

	// A lapsed ticket stays lapsed: its slot may be another's by now.
	sqlRenewTicket = `
UPDATE mcp_tickets SET expires_at = clock_timestamp() + $4
WHERE tenant_id = $1 AND server_id = $2 AND id = $3 AND expires_at > clock_timestamp()`

	sqlDeleteTicket = `DELETE FROM mcp_tickets WHERE tenant_id = $1 AND server_id = $2 AND id = $3`
)

func (q *slots) join(ctx context.Context) (held ticket, ahead int, err error) {
	r := q.record
	err = q.store.db.InTenant(ctx, r.tenant, func(tx pgx.Tx) error {
		var batch pgx.Batch
		batch.Queue(sqlLockQueue, r.ID.Lock())
		batch.Queue(sqlClearTickets, r.tenant, r.ID)
		batch.Queue(sqlJoinQueue, r.tenant, r.ID, ticketLife).QueryRow(func(row pgx.Row) error { return row.Scan(&held, &ahead) })
		return tx.SendBatch(ctx, &batch).Close()
	})
	return held, ahead, err
}

func (q *slots) countAhead(ctx context.Context, held ticket) (ahead int, err error) {
	err = q.store.db.InTenant(ctx, q.record.tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, sqlCountAhead, q.record.tenant, q.record.ID, held).Scan(&ahead)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = errors.New("the ticket has lapsed")
	}
	return ahead, err
}

// hold renews a ticket until it is released. That does not wait for the database,
// so that nothing comes between a call's result and its being saved.
func (q *slots) hold(ctx context.Context, held ticket) (release func()) {
	write := func(sql string, args ...any) {
		ctx, cancel := context.WithTimeout(ctx, writeTime)
		defer cancel()
		if _, err := q.store.exec(ctx, q.record.tenant, sql, append([]any{q.record.ID, held}, args...)...); err != nil {
			slog.WarnContext(ctx, "cannot update a slot of an MCP server", "server", q.record.ID, "error", err)
		}
	}
	holding, release := context.WithCancel(ctx)
	q.store.background.Go(func() {
		defer q.own.Release(1)
		for pause(holding, ticketLife/4) {
			write(sqlRenewTicket, ticketLife)
		}
		write(sqlDeleteTicket)
	})
	return release
}
