//go:build unix

package faults

import (
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
)

// outage has a far end misbehave for some minutes, in each of which a customer orders. It
// ends when an order is paid again.
func (s *shop) outage(end, how string, minutes int) {
	s.t.Helper()
	// The time-outs that a tenant can set are shortened, since they run on a process's own clock.
	path := map[string]string{model: "/agents/" + s.AgentID, mcp: "/mcp-servers/" + s.ServerID}[end]
	setTimeout := func(ms int) {
		if path != "" {
			s.Patch(path, apptest.JSON{"timeout_ms": ms})
		}
	}
	over := make(chan struct{})
	setTimeout(1000)
	s.meddle(func(at stop) fate {
		switch {
		case at.end != end:
			return answered
		case how == "fails":
			return failed
		case how == "hangs":
			select {
			case <-over:
			case <-s.t.Context().Done():
			}
		}
		return reset
	})
	for range minutes {
		s.newCustomer().say("buy")
		s.Elapse(time.Minute)
	}
	s.rest()
	s.meddle(nil)
	close(over)
	setTimeout(60_000)

	s.Until("an order is paid after "+end+" "+how, func() bool {
		paid, c := s.Count("conversions"), s.newCustomer()
		c.say("buy")
		s.Until("the order is answered", c.answered)
		s.settle()
		time.Sleep(200 * time.Millisecond) // a server that kept failing is left alone for a moment
		return s.Count("conversions") > paid
	})
}

func TestModelOutagesGoToPeople(t *testing.T) {
	t.Parallel()
	s := newShop(newCluster(t, ""))
	for _, how := range []string{"hangs", "resets", "fails"} {
		s.outage(model, how, 2)
	}
	if total := s.wantPromisesKept(); total.waiting["model_down"]+total.waiting["timeout"] != 6 || total.unpaid > 0 {
		t.Errorf("want the 6 orders of the outages with a person and the rest paid, got %+v", total)
	}
}

func TestMCPOutagesAreExplainedByTheModel(t *testing.T) {
	t.Parallel()
	s := newShop(newCluster(t, ""))
	for _, how := range []string{"hangs", "resets", "fails"} {
		s.outage(mcp, how, 2)
	}
	if unpaid := s.wantAllAnswered().unpaid; unpaid < 6 {
		t.Errorf("%d orders were not paid, want at least the 6 of the outages", unpaid)
	}
}

func TestMetaOutagesAreWaitedOut(t *testing.T) {
	t.Parallel()
	s := newShop(newCluster(t, ""))
	s.outage(meta, "fails", 4)
	s.wantUnnoticed()

	// A send with no answer may have arrived, so it is not repeated for ever.
	s.outage(meta, "resets", 3)
	if total := s.wantPromisesKept(); total.waiting["undeliverable"] == 0 || len(total.waiting) > 1 {
		t.Errorf("want the oldest orders with a person as undeliverable, got %+v", total)
	}
}

// A send's time-out of 20 seconds is not a setting, so this is waited for once.
func TestMetaHanging(t *testing.T) {
	t.Parallel()
	s := newShop(newCluster(t, ""))
	s.meddle(func(at stop) fate {
		if at.end == meta {
			s.meddle(nil)
			<-t.Context().Done()
			return reset
		}
		return answered
	})
	hung := s.newCustomer()
	hung.say("buy")
	s.Until("the receipt is being sent", func() bool { return len(s.WhatsApp.Requests()) > 0 })
	other := s.newCustomer()
	other.say("buy")
	s.Until("another customer is answered", other.answered)
	s.wantUnnoticed()
}
