//go:build unix

package faults

import (
	"syscall"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
)

// strikeAt has a new customer order, and strikes at that order's nth moment in a process of
// one role. It reports false if the order was over before then.
func (s *shop) strikeAt(role apptest.Role, n int, strike strike) bool {
	s.t.Helper()
	c := s.newCustomer()
	c.say("hello") // so that the conversation has an id
	t := &trap{role: role, strike: strike, sprung: make(chan struct{})}
	must(s.t, s.DB.QueryRow(s.t.Context(), `SELECT c.id FROM conversations c JOIN contacts p ON p.id = c.contact_id WHERE p.phone = $1`, c.Phone).Scan(&t.conversation))
	over := func() bool {
		return c.answered() && s.Count("work WHERE conversation_id = $1", t.conversation) == 0 &&
			s.Count("messages WHERE conversation_id = $1 AND state = 'sent'", t.conversation) == 0
	}
	s.Until("the greeting is over", over)

	t.left.Store(int64(n))
	s.trap.Store(t)
	defer s.trap.Store(nil)
	c.say("buy")
	s.Until("the trap has sprung or the order is over", func() bool { return t.left.Load() <= 0 || over() })
	if t.left.Swap(-1) > 0 {
		return false
	}
	<-t.sprung
	return true
}

// strikeAtEvery strikes at each moment of an order in turn, with a new order for each.
func (s *shop) strikeAtEvery(role apptest.Role, strike strike) {
	s.t.Helper()
	n := 1
	for ; s.strikeAt(role, n, strike); n++ {
		s.fill()
		s.rest()
	}
	s.t.Logf("struck at %d moments of the %s", n-1, role)
	// No design could do with less: an API stores the message and a status, and a worker
	// announces the charge, saves its result and claims two sends.
	if least := map[apptest.Role]int{api: 4, worker: 8}[role]; n <= least {
		s.t.Errorf("an order had %d moments in the %s, so the relay is missing some", n-1, role)
	}
}

func (c *cluster) killing(n *node) (cut bool) {
	c.kill(n)
	return true
}

func TestWorkerKilledBeforeAndAfterEveryCommit(t *testing.T) {
	t.Parallel()
	s := newShop(newCluster(t, ""))
	s.strikeAtEvery(worker, s.killing)
	if s.wantAllAnswered().unpaid == 0 {
		t.Error("no kill fell between announcing the charge and saving its result")
	}
}

func TestAPIKilledBeforeAndAfterEveryCommit(t *testing.T) {
	t.Parallel()
	s := newShop(newCluster(t, ""))
	s.strikeAtEvery(api, s.killing)
	s.wantUnnoticed()
}

func TestEveryCommitOrItsAnswerLost(t *testing.T) {
	t.Parallel()
	s := newShop(newCluster(t, ""))
	for _, role := range []apptest.Role{api, worker} {
		s.strikeAtEvery(role, func(*node) bool { return true })
	}
	s.wantUnnoticed()
}

// Leases run out in real time here, since a frozen worker goes by its own clock to
// tell that a claimed send is stale. So that they run out together, each frozen worker is replaced.
func TestWorkersFrozenInAndAfterEveryTransaction(t *testing.T) {
	t.Parallel()
	s := newShop(newCluster(t, ""))
	const mostFrozen = 8 // each keeps its connections
	var frozen []*node
	freeze := func(n *node) bool {
		n.Signal(syscall.SIGSTOP)
		s.forget(n)
		frozen = append(frozen, n)
		return false
	}
	for n, more := 1, true; more; n++ {
		more = s.strikeAt(worker, n, freeze)
		if s.fill(); len(frozen) == mostFrozen || !more && len(frozen) > 0 {
			s.settle()
			s.thaw(frozen...)
			frozen = nil
		}
	}
	s.wantAllAnswered()
}

// thaw resumes workers, sees them serve a customer with no others' help, and stops them.
func (s *shop) thaw(workers ...*node) {
	s.t.Helper()
	for _, n := range s.running(worker) {
		s.stop(n)
	}
	for _, n := range workers {
		n.Signal(syscall.SIGCONT)
	}
	c := s.newCustomer()
	c.say("buy")
	s.Until("a thawed worker answers", c.answered)
	for _, n := range workers {
		s.stop(n) // which waits for whatever it woke up doing
	}
	s.fill()
}

func TestAPIFrozenInAndAfterATransaction(t *testing.T) {
	t.Parallel()
	s := newShop(newCluster(t, ""))
	for moment := 1; moment <= 2; moment++ {
		var frozen *node
		if !s.strikeAt(api, moment, func(n *node) bool { frozen = n; n.Signal(syscall.SIGSTOP); return false }) {
			t.Fatal("no API was frozen")
		}
		s.settle()
		frozen.Signal(syscall.SIGCONT) // and it goes on with a webhook that the other has since stored
		s.stop(frozen)
		s.fill()
	}
	s.wantUnnoticed()
}
