package dispatch

import (
	"time"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outbox"
	"github.com/prosahq/prosa/internal/turns"
)

// progress is what a holder has under way, and what it has yet to record.
type progress struct {
	lease   inbox.Lease
	leased  bool
	running *turns.Run
	ran     *turns.Run
	sent    *outbox.Send
}

// plan is what a step decided.
type plan struct {
	// setup is nil when it has to be loaded first.
	setup *turns.Setup
	want  turns.Want

	send       *outbox.Send
	run        *turns.Run
	superseded bool
	// mayAct means that the burst window of the turn under way has closed.
	mayAct   bool
	released bool
	// queued means that its turn waits for one of the tenant's slots.
	queued bool
	// wait, unless zero, is how long until something is due.
	wait time.Duration
}

// step is the whole of a holder's logic. It leaves p alone, since it may run twice.
func (d *Dispatcher) step(c *inbox.Change, p *progress) (next plan, err error) {
	if !p.lease.Holds(c) && (p.leased || !p.lease.Take(c)) {
		return next, inbox.ErrNotLeased
	}
	if p.sent != nil {
		outbox.Settle(c, p.sent)
	}
	if p.ran != nil {
		turns.End(c, p.ran)
	}
	next.want = turns.Wanted(c)
	if next.setup = d.runner.Setups.Cached(next.want); next.setup == nil {
		return next, nil
	}

	var sendAt, runAt time.Time
	next.send, sendAt = outbox.Claim(c)
	switch {
	case p.running != nil:
		if next.superseded = p.running.Superseded(c); !next.superseded {
			runAt = p.running.HeldUntil(c)
			next.mayAct = runAt.IsZero()
		}
	case d.draining.Load() && (c.Unanswered() || !c.Work.Turn.ID.IsZero()):
		runAt = c.Now // for another worker
	default:
		next.run, runAt = turns.Plan(c, next.setup, func() bool {
			next.queued = !d.slots.take(c.Ref, d.share(next.setup.Limits.ConcurrentTurns))
			return !next.queued
		})
	}

	due := sendAt
	if due.IsZero() || !runAt.IsZero() && runAt.Before(due) {
		due = runAt
	}
	if !due.IsZero() {
		next.wait = due.Sub(c.Now)
	}
	if next.released = next.send == nil && next.run == nil && p.running == nil; next.released {
		if next.queued {
			due = c.Now
		}
		c.Work.Worker, c.Work.DueAt = id.Worker{}, due
	}
	return next, nil
}
