//go:build unix

package faults

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/localpg"
)

// traffic has four new customers at a time greet and then order in a burst, and the next come
// after a pause. They wait only a moment for a reply, so they keep writing through a fault.
func (s *shop) traffic(pause time.Duration) (stop func()) {
	var (
		talking sync.WaitGroup
		stopped atomic.Bool
	)
	for range 4 {
		talking.Go(func() {
			for ; !stopped.Load() && s.t.Context().Err() == nil; time.Sleep(pause) {
				c := s.newCustomer()
				for _, burst := range [][]string{{"hello"}, {"hello", "buy"}} {
					for _, verb := range burst {
						c.say(verb)
					}
					for giveUp := time.Now().Add(2 * time.Second); !c.answered() && time.Now().Before(giveUp); {
						time.Sleep(20 * time.Millisecond)
					}
				}
			}
		})
	}
	stop = func() {
		stopped.Store(true)
		talking.Wait()
	}
	s.t.Cleanup(stop)
	return stop
}

// flow waits until traffic is getting through.
func (s *shop) flow() {
	s.t.Helper()
	count := func() (n int) {
		s.locked(func() { n = s.replies })
		return n
	}
	before := count()
	s.Until("customers are being answered", func() bool { return count() >= before+12 })
}

func TestRollingRestartGoesUnnoticed(t *testing.T) {
	t.Parallel()
	s := newShop(newCluster(t, "", apptest.Env("PROSA_STOP_DELAY", "4s")))
	stopTraffic := s.traffic(100 * time.Millisecond)
	apis, workers := s.running(api), s.running(worker)
	for i := range 2 {
		s.flow()
		apis[i].Signal(syscall.SIGTERM)
		s.Until("the stopping API reports unready", func() bool { return s.balancer.readiness(apis[i]) == http.StatusServiceUnavailable })
		s.stop(workers[i])
		must(t, apis[i].Wait())
		s.forget(apis[i])
		s.fill()
	}
	s.flow()
	stopTraffic()
	s.wantUnnoticed()
	s.balancer.wantNoRefusals()
	if failed := s.Count("turns WHERE outcome = 'failed'"); failed > 0 {
		t.Errorf("%d turns failed", failed)
	}
}

func TestPostgreSQLRestartedAndCrashedUnderTraffic(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server, err := localpg.Start(t.Context(), dir)
	must(t, err)
	t.Cleanup(func() { _ = server.Stop() })
	s := newShop(newCluster(t, server.URL()))
	stopTraffic := s.traffic(100 * time.Millisecond)
	// PostgreSQL takes SIGINT for a clean shutdown. After SIGQUIT it recovers as from a crash.
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT} {
		s.flow()
		record, err := os.ReadFile(filepath.Join(dir, "postgres", "postmaster.pid"))
		must(t, err)
		pid, err := strconv.Atoi(strings.Fields(string(record))[0])
		must(t, err)
		must(t, syscall.Kill(pid, signal))
		must(t, server.Stop())
		for _, n := range s.running(api) {
			s.Until("an API reports unready", func() bool { return s.balancer.readiness(n) == http.StatusServiceUnavailable })
		}
		restarted, err := localpg.Start(t.Context(), dir)
		must(t, err)
		server = restarted
		s.moveDatabase(server.URL())
	}
	s.flow()
	stopTraffic()
	s.DB.Reset()
	s.wantAllAnswered()
	for _, n := range s.all() {
		s.stop(n) // none has died
	}
}
