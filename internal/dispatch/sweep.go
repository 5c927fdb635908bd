package dispatch

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

const sweepEvery = time.Second

// sqlDue reads across tenants, and only ids. It includes this worker's own leases,
// in case a holder gave up. Tenants take turns, so that no backlog hides another's work.
const sqlDue = `
SELECT tenant_id, conversation_id FROM work w
WHERE due_at <= now() AND NOT EXISTS (SELECT FROM workers WHERE id = w.worker_id AND id <> $1)
ORDER BY row_number() OVER (PARTITION BY tenant_id ORDER BY due_at) LIMIT $2`

// sweep renews all of the worker's leases with one heartbeat, and finds the work
// that no nudge will: a dead worker's, and whatever has come due.
func (d *Dispatcher) sweep() {
	defer d.presence.leave()
	for failing := false; d.ctx.Err() == nil; {
		next := time.Now().Add(sweepEvery)
		err := d.sweepOnce()
		if err != nil && !failing && d.ctx.Err() == nil {
			slog.Warn("the sweep failed, and is tried every second", "error", err)
		}
		failing = err != nil
		d.listen(next)
	}
}

// listen passes on news of the conversations that have a turn under way here.
func (d *Dispatcher) listen(until time.Time) {
	ctx, cancel := context.WithDeadline(d.ctx, until)
	defer cancel()
	for ctx.Err() == nil {
		news, err := d.presence.conn.WaitForNotification(ctx)
		if err != nil {
			break // the next beat connects again, if that is the cause
		}
		conversation, _ := id.Parse[id.Conversation](news.Payload) // a malformed id names no conversation
		d.wakeHolder(conversation)
	}
	<-ctx.Done()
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
		if !d.slots.queued(ref) {
			d.hold(ref, swept)
		}
		return nil
	})
	return err
}
