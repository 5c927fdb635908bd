package outbox

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/prosahq/prosa/internal/alerts"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

// pauseFor is how long a number with a dead token rests between tries, in case it
// is mended at Meta without our being told.
const pauseFor = 5 * time.Minute

const (
	sqlHold = `
INSERT INTO channel_holds AS h (tenant_id, channel_id, until) VALUES ($1, $2, $3)
ON CONFLICT (channel_id) DO UPDATE SET until = greatest(h.until, excluded.until)`
	sqlLiftHold = `DELETE FROM channel_holds WHERE tenant_id = $1 AND channel_id = $2 AND (until <= now() OR $3)`
)

// hold parks m, and all of its number's messages, for a while.
func hold(c *inbox.Change, m *inbox.Message, wait time.Duration) {
	c.HeldUntil = c.Now.Add(wait)
	c.Exec(sqlHold, c.Tenant, c.Channel, c.HeldUntil)
	m.State, m.RetryAt = inbox.Parked, time.Time{}
	include(c, m)
}

// parkBehindHold shows all that is queued as parked.
func parkBehindHold(c *inbox.Change) {
	for _, m := range c.Messages {
		if m.State == inbox.Queued {
			m.State, m.RetryAt = inbox.Parked, time.Time{}
		}
	}
}

// lift ends a hold that has run out, after a send has worked.
func lift(c *inbox.Change) {
	if !c.HeldUntil.IsZero() && !c.HeldUntil.After(c.Now) {
		c.Exec(sqlLiftHold, c.Tenant, c.Channel, false)
		alerts.Clear(c.Queue, c.Tenant, c.Channel, alerts.NumberPaused)
	}
}

const sqlWaitingOn = `
SELECT w.conversation_id FROM work w JOIN conversations c ON c.id = w.conversation_id AND c.tenant_id = w.tenant_id
WHERE w.tenant_id = $1 AND c.channel_id = $2 AND w.unsent_seq > 0`

// Resume has a number's parked messages tried again now.
func Resume(ctx context.Context, database *db.DB, store *inbox.Store, tenant id.Tenant, channel id.Channel) error {
	err := database.Run(ctx, db.Step{Tenant: tenant, Write: func(q *db.Queue) error {
		q.Exec(sqlLiftHold, tenant, channel, true)
		alerts.Clear(q, tenant, channel, alerts.NumberPaused)
		return nil
	}})
	if err != nil {
		return err
	}
	var waiting []id.Conversation
	err = database.InTenant(ctx, tenant, func(tx pgx.Tx) (err error) {
		rows, _ := tx.Query(ctx, sqlWaitingOn, tenant, channel)
		waiting, err = pgx.CollectRows(rows, pgx.RowTo[id.Conversation])
		return err
	})
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(128)
	for _, conversation := range waiting {
		group.Go(func() error {
			err := store.Share(ctx, inbox.Ref{Tenant: tenant, ID: conversation}, func(c *inbox.Change) error {
				c.Wake()
				return nil
			})
			if fault.Is(err, fault.KindNotFound) {
				return nil
			}
			return err
		})
	}
	return group.Wait()
}
