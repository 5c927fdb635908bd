//go:build unix

package faults

import (
	"sync"
	"syscall"
	"testing"
)

// holdEveryStop has one worker take an order to each stop, where its request is held, and then
// starts the second worker. release lets the requests go on, except the sends that Meta
// had not accepted, which are lost.
func (s *shop) holdEveryStop() (holder *node, release func()) {
	s.t.Helper()
	s.stop(s.running(worker)[1])
	var (
		wanted   sync.Map // a phone to the name of its stop
		held     = make(chan struct{}, len(stops))
		released = make(chan struct{})
	)
	release = sync.OnceFunc(func() { close(released) })
	s.t.Cleanup(release)
	s.meddle(func(at stop) fate {
		if !wanted.CompareAndDelete(at.phone, at.name) {
			return answered
		}
		if at.accepted != nil {
			at.accepted.Report("delivered")
		}
		held <- struct{}{}
		if <-released; at.end == meta {
			return reset
		}
		return answered
	})
	for _, name := range stops {
		c := s.newCustomer()
		wanted.Store(c.Phone, name)
		c.say("buy")
	}
	s.Until("a request is held at every stop", func() bool { return len(held) == len(stops) })
	s.fill()
	return s.running(worker)[0], release
}

// Only the charge that was under way is in doubt: every result before it was saved.
func (s *shop) wantOneChargeInDoubt() {
	s.t.Helper()
	if unpaid := s.wantAllAnswered().unpaid; unpaid != 1 {
		s.t.Errorf("%d orders were not paid, want 1", unpaid)
	}
}

func TestWorkerKilledDuringEveryRequest(t *testing.T) {
	t.Parallel()
	s := newShop(newCluster(t, ""))
	holder, _ := s.holdEveryStop()
	s.kill(holder)
	s.wantOneChargeInDoubt()
}

func TestWorkerFrozenDuringEveryRequest(t *testing.T) {
	t.Parallel()
	s := newShop(newCluster(t, ""))
	holder, release := s.holdEveryStop()
	holder.Signal(syscall.SIGSTOP)
	s.forget(holder)
	s.settle()
	release() // it wakes to answers that are no longer its to act on
	s.thaw(holder)
	s.wantOneChargeInDoubt()
}
