package turns

import (
	"context"
	"sync"
	"time"

	"github.com/prosahq/prosa/internal/inbox"
)

const (
	// Someone who keeps typing is still answered, after burstWindows windows.
	burstWindows = 10
	// A model call changes nothing, so a turn makes its first during the burst window and
	// acts on the answer when the window closes: the customer waits for the longer of the
	// two. A new message discards the answer, so a turn starts early maxEarly times at most.
	maxEarly = 3
)

// windowLeft is how long the burst window stays open.
func windowLeft(c *inbox.Change, setup *Setup) time.Duration {
	burst := setup.Agent.Burst
	return min(c.AskedAt.Add(burst).Sub(c.Now), c.UnansweredSince.Add(burstWindows*burst).Sub(c.Now))
}

// earlyStart holds back a run that began inside the burst window.
type earlyStart struct {
	by       time.Duration
	released chan struct{}
	release  func()
}

func startEarly(by time.Duration) *earlyStart {
	released := make(chan struct{})
	return &earlyStart{by, released, sync.OnceFunc(func() { close(released) })}
}

// HeldUntil gives the time until which the run may only think, or zero once it may be released.
func (r *Run) HeldUntil(c *inbox.Change) time.Time {
	if r.early == nil || windowLeft(c, r.setup) <= 0 {
		return time.Time{}
	}
	return c.Now.Add(windowLeft(c, r.setup))
}

// Release lets the run act.
func (r *Run) Release() {
	if r.early != nil {
		r.early.release()
	}
}

// awaitRelease reports whether the run may act, or else was overtaken first.
func (r *Run) awaitRelease(wanted context.Context) bool {
	if r.early == nil {
		return true
	}
	select {
	case <-r.early.released:
		return true
	case <-wanted.Done():
		return false
	}
}
