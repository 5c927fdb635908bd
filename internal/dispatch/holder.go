package dispatch

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/prosahq/prosa/internal/fault"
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
//
// Whichever goroutine has reason to takes the wheel: the one that wakes it, or the one
// whose turn has ended. So a turn that waits on a model keeps one goroutine, not two.
type holder struct {
	*Dispatcher
	ref inbox.Ref

	// driven means that a goroutine has the wheel, and woken that it must take another step.
	// Dispatcher.mu guards both.
	driven, woken bool

	// The rest is for whoever has the wheel.
	progress
	flight *flight
	alarm  *time.Timer
}

// flight is a turn under way.
type flight struct {
	run    *turns.Run
	lease  inbox.Lease
	wanted context.Context //nolint:containedctx // the life of the turn
	stop   context.CancelFunc
	landed chan struct{}
}

// wake has another step taken, and reports whether the caller is to drive. It needs Dispatcher.mu.
func (h *holder) wake() (drive bool) {
	drive, h.driven = !h.driven, true
	h.woken = !drive
	return drive
}

// drive takes steps until there is only waiting to do. It flies a turn that they begin.
func (h *holder) drive() {
	for again := true; again; {
		var begun *flight
		if err := safe.Call(func() (err error) { begun, err = h.advance(); return err }); err != nil {
			h.giveUp(err)
		}
		switch again = h.rest(); {
		case begun != nil && again:
			go h.flyAndDrive(begun)
		case begun != nil:
			again = h.fly(begun)
		}
	}
}

// rest lets go of the wheel, or of the conversation if no turn is under way, unless it was woken after its last look.
func (h *holder) rest() (again bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.woken && (h.flight != nil || !h.draining.Load()) {
		h.woken = false
		return true
	}
	if h.driven = false; h.flight == nil {
		h.forget(h.ref)
	}
	return false
}

// advance steps and sends for as long as there is something to send. It gives a turn that is yet to be flown.
func (h *holder) advance() (*flight, error) {
	if h.alarm != nil {
		h.alarm.Stop()
	}
	if h.lease.Worker.IsZero() {
		h.lease = inbox.Lease{Ref: h.ref, Worker: h.id, Fence: h.fence.Add(1)}
	}
	for {
		next, err := h.record()
		if err != nil {
			return nil, err
		}
		begun := h.steer(next)
		switch {
		case next.released:
			if h.progress = (progress{}); next.wait > 0 && next.wait < ownTimer {
				d, ref := h.Dispatcher, h.ref
				time.AfterFunc(next.wait, func() { d.Wake(ref) })
			}
			return nil, nil
		case next.setup == nil:
			if _, err := h.runner.Setups.Get(h.ctx, next.want); err != nil {
				time.Sleep(retryEvery)
			}
		case next.send != nil:
			if begun != nil {
				go h.flyAndDrive(begun)
			}
			h.send(next.send, next.setup)
			h.sent = next.send
		default:
			if next.wait <= 0 || next.wait > lookEvery {
				next.wait = lookEvery
			}
			h.alarm = time.AfterFunc(next.wait, func() { h.wakeHolder(h.ref.ID) })
			return begun, nil
		}
	}
}

// record commits one step.
func (h *holder) record() (next plan, err error) {
	h.mu.Lock()
	h.woken = false // the step sees whatever it was for
	h.mu.Unlock()
	if f := h.flight; f != nil {
		select {
		case <-f.landed:
			h.ran, h.running, h.flight = f.run, nil, nil
		default:
		}
	}
	err = h.inbox.Persist(h.ctx, h.ref, func(c *inbox.Change) (err error) {
		next, err = h.step(c, &h.progress)
		return err
	}, inbox.Outbox)
	h.leased, h.ran, h.sent = true, nil, nil
	return next, err
}

// steer applies what a step decided of turns, and gives the one that it began.
func (h *holder) steer(next plan) *flight {
	switch {
	case next.superseded:
		h.flight.stop()
	case next.mayAct:
		h.running.Release()
	case next.run != nil:
		h.running, h.flight = next.run, &flight{run: next.run, lease: h.lease, landed: make(chan struct{})}
		h.flight.wanted, h.flight.stop = context.WithCancel(h.ctx)
		return h.flight
	case next.setup != nil && !next.queued && h.running == nil:
		h.slots.free(h.ref)
	}
	return nil
}

// fly runs a turn, and reports whether the caller is then to drive.
func (h *holder) fly(f *flight) (drive bool) {
	growStack(0)
	h.runner.Do(h.ctx, f.wanted, f.lease, f.run)
	f.stop()
	h.mu.Lock()
	defer h.mu.Unlock()
	close(f.landed)
	return h.wake()
}

func (h *holder) flyAndDrive(f *flight) {
	if h.fly(f) {
		h.drive()
	}
}

// giveUp drops the lease and what was under way.
func (h *holder) giveUp(err error) {
	if f := h.flight; f != nil {
		f.stop()
		<-f.landed
	}
	h.progress, h.flight = progress{}, nil
	h.slots.free(h.ref)
	if !errors.Is(err, inbox.ErrNotLeased) && !fault.Is(err, fault.KindNotFound) && h.ctx.Err() == nil {
		slog.Error("could not serve a conversation; the sweep will try again", "tenant", h.ref.Tenant, "conversation", h.ref.ID, "error", err)
	}
}

func (h *holder) send(send *outbox.Send, setup *turns.Setup) {
	growStack(0)
	switch {
	case setup.Channel == nil:
		send.Abort(setup.Problem.Error())
	case setup.Channel.Disconnected:
		send.Abort("The number is disconnected.")
	default:
		h.sender.Do(h.ctx, send, setup.Channel.Number)
	}
}
