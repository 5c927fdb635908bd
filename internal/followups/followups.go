// Package followups acts on conversations in which nothing is happening: it has the
// agent remind the customer, and in the end resolves them.
//
// A sweep only finds candidates. Each is decided again under its lock, and acting on
// it makes it no longer due, so any number of sweeps may run at once.
package followups

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/inbox"
)

// Interval is how often to sweep.
const Interval = time.Minute

// together is how many conversations a sweep changes at once, so that they share commits.
const together = 32

// Job is the periodic job that sweeps.
type Job struct{}

// Kind implements [river.JobArgs].
func (Job) Kind() string { return "follow_up" }

// Sweeper looks after the idle conversations of all tenants.
type Sweeper struct {
	DB    *db.DB
	Inbox *inbox.Store
}

// Sweep does what is due.
func (s *Sweeper) Sweep(ctx context.Context) error {
	return errors.Join(s.remind(ctx), s.resolve(ctx))
}

// each calls do for every candidate, even if some fail.
func each(candidates []inbox.Ref, do func(inbox.Ref) error) error {
	var group errgroup.Group
	group.SetLimit(together)
	for _, ref := range candidates {
		group.Go(func() error {
			if err := do(ref); err != nil && !fault.Is(err, fault.KindNotFound) {
				return fmt.Errorf("conversation %s: %w", ref.ID, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// sqlAtRest holds for a conversation c that awaits no answer, worker, decision or end of a snooze.
const sqlAtRest = `
c.asked_seq <= c.answered_seq AND (c.snoozed_until > now()) IS NOT TRUE
AND NOT EXISTS (SELECT FROM work WHERE conversation_id = c.id)
AND NOT (c.has_requests AND EXISTS (SELECT FROM approvals WHERE conversation_id = c.id AND state = 'pending'))`

// A conversation is idle from its last message or change of status, whichever is later.
const sqlIsIdle = sqlAtRest + `
AND t.resolve_after_hours > 0 AND c.status IN ('bot', 'human')
AND c.last_message_at < now() - make_interval(hours => t.resolve_after_hours)
AND NOT EXISTS (SELECT FROM episodes WHERE tenant_id = t.id AND id = c.episode_id AND moved_at > now() - make_interval(hours => t.resolve_after_hours))`

// The limit spreads one tenant's backlog over several sweeps.
const sqlIdle = `
SELECT t.id, c.id FROM tenants t, LATERAL (SELECT c.id FROM conversations c WHERE c.tenant_id = t.id AND ` + sqlIsIdle + ` LIMIT 2000) c`

const sqlStillIdle db.Bulk = `
SELECT s.n FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY AS s (id, tenant_id, n)
JOIN conversations c ON c.id = s.id AND c.tenant_id = s.tenant_id JOIN tenants t ON t.id = s.tenant_id
WHERE ` + sqlIsIdle

func (s *Sweeper) resolve(ctx context.Context) error {
	rows, _ := s.DB.AcrossTenants().Query(ctx, sqlIdle)
	candidates, err := pgx.CollectRows(rows, pgx.RowToStructByPos[inbox.Ref])
	if err != nil {
		return fmt.Errorf("find idle conversations: %w", err)
	}
	return each(candidates, func(ref inbox.Ref) error {
		var idle bool
		return s.Inbox.Share(ctx, ref, func(c *inbox.Change) error {
			if idle {
				c.Move(inbox.Resolved, "")
			}
			return nil
		}, func(c *inbox.Change) {
			idle = false
			c.Ask(sqlStillIdle, func(pgx.Rows) error { idle = true; return nil }, c.ID, c.Tenant)
		})
	})
}
