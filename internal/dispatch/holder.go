package dispatch

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outbox"
	"github.com/prosahq/prosa/internal/safe"
	"github.com/prosahq/prosa/internal/turns"
)

const (
	// lookEvery is how soon a holder with a turn under way notices a takeover, a new
	// message or something to send, if the notification of it is lost.
	lookEvery = 5 * time.Second
	// retryEvery is how often a holder asks for settings while the database is away.
	retryEvery = 250 * time.Millisecond
	// A wait shorter than ownTimer is timed by this process. The sweep is up to a second late.
	ownTimer = time.Minute
)

// holder serves one conversation. It alternates between one step, which records all
// that has happened and decides what comes next, and the network calls so decided.
type holder struct {
	*Dispatcher
	woken chan struct{}
}

func (h *holder) wake() {
	select {
	case h.woken <- struct{}{}:
	default:
	}
}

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

func (h *holder) serve(lease inbox.Lease) {
	err := safe.Call(func() error { return h.loop(&progress{lease: lease}) })
	if err != nil {
		h.slots.free(lease.Ref)
	}
	if err != nil && !errors.Is(err, inbox.ErrNotLeased) && !fault.Is(err, fault.KindNotFound) && h.ctx.Err() == nil {
		slog.Error("could not serve a conversation; the sweep will try again", "tenant", lease.Tenant, "conversation", lease.ID, "error", err)
	}
}

func (h *holder) loop(p *progress) error {
	ran := make(chan struct{}, 1)
	stopRun := func() {}
	defer func() {
		if stopRun(); p.running != nil {
			<-ran
		}
	}()
	for {
		select {
		case <-h.woken: // the step below sees whatever it was for
		default:
		}
		var next plan
		err := h.inbox.Persist(h.ctx, p.lease.Ref, func(c *inbox.Change) (err error) {
			next, err = h.step(c, p)
			return err
		}, inbox.Outbox)
		if err != nil {
			return err
		}
		p.leased, p.ran, p.sent = true, nil, nil

		if next.superseded {
			stopRun()
		}
		if next.mayAct {
			p.running.Release()
		}
		if next.run != nil {
			p.running, stopRun = next.run, h.start(p.lease, next.run, ran)
		}
		if next.setup != nil && !next.queued && p.running == nil {
			h.slots.free(p.lease.Ref)
		}
		switch {
		case next.released:
			if ref := p.lease.Ref; next.wait > 0 && next.wait < ownTimer {
				time.AfterFunc(next.wait, func() { h.Wake(ref) })
			}
			return nil
		case next.setup == nil:
			if _, err := h.runner.Setups.Get(h.ctx, next.want); err != nil {
				time.Sleep(retryEvery)
			}
		case next.send != nil:
			h.send(next.send, next.setup)
			p.sent = next.send
		default:
			if h.await(ran, next.wait) {
				stopRun()
				p.ran, p.running = p.running, nil
			}
		}
	}
}

// step is the whole of a holder's logic. It leaves p alone, since it may run twice.
func (h *holder) step(c *inbox.Change, p *progress) (next plan, err error) {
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
	if next.setup = h.runner.Setups.Cached(next.want); next.setup == nil {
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
	case h.draining.Load() && (c.Unanswered() || !c.Work.Turn.ID.IsZero()):
		runAt = c.Now // for another worker
	default:
		next.run, runAt = turns.Plan(c, next.setup, func() bool {
			next.queued = !h.slots.take(c.Ref, h.share(next.setup.Limits.ConcurrentTurns))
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

// start runs a turn beside the holder, which goes on sending, and signals ran at its end.
func (h *holder) start(lease inbox.Lease, run *turns.Run, ran chan<- struct{}) (stop func()) {
	wanted, stop := context.WithCancel(h.ctx)
	go func() {
		growStack(0)
		h.runner.Do(h.ctx, wanted, lease, run)
		ran <- struct{}{}
	}()
	return stop
}

func (h *holder) send(send *outbox.Send, setup *turns.Setup) {
	switch {
	case setup.Channel == nil:
		send.Abort(setup.Problem.Error())
	case setup.Channel.Disconnected:
		send.Abort("The number is disconnected.")
	default:
		h.sender.Do(h.ctx, send, setup.Channel.Number)
	}
}

// await waits for the turn to end, which it reports, or for a reason to look again.
func (h *holder) await(ran <-chan struct{}, wait time.Duration) bool {
	if wait <= 0 || wait > lookEvery {
		wait = lookEvery
	}
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-ran:
		return true
	case <-h.woken:
	case <-timer.C:
	}
	return false
}
