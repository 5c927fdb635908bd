package live

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/id"
)

type shop struct {
	*testing.T
	db     *db.DB
	tenant id.Tenant
}

func newShop(t *testing.T) shop {
	t.Parallel()
	database, err := db.Open(t.Context(), dbtest.URL(t))
	s := shop{t, database, id.New[id.Tenant]()}
	s.must(err)
	t.Cleanup(database.Close)
	s.exec(`INSERT INTO tenants (id, name) VALUES ($1, 'Shop')`, s.tenant)
	return s
}

func (s shop) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s shop) exec(sql string, args ...any) {
	s.Helper()
	_, err := s.db.AcrossTenants().Exec(s.Context(), sql, args...)
	s.must(err)
}

func (s shop) hub() *Hub {
	hub := NewHub(s.db)
	s.Cleanup(hub.Close)
	return hub
}

// watch is on a replica of its own.
func (s shop) watch(last any, wantResumed bool) *Watcher {
	s.Helper()
	w, err := s.hub().Watch(s.Context(), s.tenant, fmt.Sprint(last))
	if s.must(err); w.Resumed != wantResumed {
		s.Fatalf("from %v, resumed is %v", last, w.Resumed)
	}
	return w
}

// pause keeps a transaction open until it is closed.
type pause chan struct{}

func (p pause) Collect(context.Context, pgx.Tx, []any) error {
	p <- struct{}{}
	<-p
	return nil
}

func (s shop) publish(data int, pauses ...pause) {
	if err := s.db.Run(s.Context(), db.Step{Tenant: s.tenant, Write: func(q *db.Queue) error {
		Publish(q, s.tenant, "test", data)
		for _, p := range pauses {
			q.Give(p)
		}
		return nil
	}}); err != nil {
		s.Error(err)
	}
}

func (s shop) read(w *Watcher, n int) (events []Event) {
	s.Helper()
	for len(events) < n {
		select {
		case batch := <-w.Events:
			events = append(events, batch...)
		case <-time.After(30 * time.Second):
			s.Fatalf("got %d events of %d", len(events), n)
		}
	}
	return events
}

func TestCommitThatFinishesLateIsNotMissed(t *testing.T) {
	s := newShop(t)
	w, slow := s.watch("", false), make(pause)
	go s.publish(1, slow)
	<-slow
	s.publish(2)
	seen := s.read(w, 1)[0]
	close(slow)
	for _, w := range []*Watcher{w, s.watch(seen.Position, true)} {
		if got := s.read(w, 1); string(seen.Data) != "2" || len(got) != 1 || string(got[0].Data) != "1" {
			t.Errorf("got %+v and then %+v", seen, got)
		}
	}
}

func TestReplicasAgreeOnOneOrder(t *testing.T) {
	s := newShop(t)
	first, second := s.watch("", false), s.watch("", false)
	var writers sync.WaitGroup
	for writer := range 6 {
		writers.Go(func() {
			for i := range 50 {
				s.publish(50*writer + i)
			}
		})
	}
	writers.Wait()
	want, distinct := s.read(first, 300), map[string]bool{}
	for _, event := range want {
		distinct[string(event.Data)] = true
	}
	if len(distinct) != 300 || fmt.Sprint(s.read(second, 300)) != fmt.Sprint(want) ||
		fmt.Sprint(s.read(s.watch(want[99].Position, true), 200)) != fmt.Sprint(want[100:]) {
		t.Error("the streams differ")
	}
}

func TestFirstWatcherWaitsForACommitThatSawNoAudience(t *testing.T) {
	s := newShop(t)
	slow := make(pause)
	go s.publish(1, slow)
	<-slow
	time.AfterFunc(200*time.Millisecond, func() { close(slow) })
	s.watch("", false)
	select {
	case <-slow:
	default:
		t.Error("it began before that commit")
	}
}

func TestWatcherIsToldOfWhatItMayHaveMissed(t *testing.T) {
	s := newShop(t)
	w := s.watch("", false)
	s.publish(1)
	last := s.read(w, 1)[0].Position
	s.watch(last+1, false)
	s.watch("-9223372036854775808", false)
	s.exec(`UPDATE live_events SET created_at = now() - interval '1 hour'`)
	s.must(s.hub().Prune(t.Context()))
	s.watch(w.Start, false)
	s.watch(last, true)

	s.exec(`UPDATE audiences SET live_until = now()`)
	s.watch(last, false)
	<-w.Context.Done()
}

func TestWatchersAreBounded(t *testing.T) {
	s := newShop(t)
	hub := s.hub()
	for i := range maxWatchers + 1 {
		if _, err := hub.Watch(t.Context(), s.tenant, "0"); errors.Is(err, ErrTooMany) != (i == maxWatchers) {
			t.Fatalf("watcher %d: %v", i, err)
		}
	}
	slow := &Watcher{Events: make(chan []Event, maxBatches)}
	slow.Context, slow.drop = context.WithCancel(t.Context())
	for head := int64(1); head <= maxBatches+1; head++ {
		if slow.offer([]Event{{Position: head}}, head); (slow.Context.Err() != nil) != (head > maxBatches) {
			t.Fatalf("after %d unread batches: %v", head, slow.Context.Err())
		}
	}
}
