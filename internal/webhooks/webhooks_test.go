package webhooks_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
	"github.com/prosahq/prosa/internal/webhooks"
)

// shop is a tenant with one endpoint, which accepts everything.
type shop struct {
	testing.TB
	db       *db.DB
	box      *secrets.Box
	store    *webhooks.Store
	tenant   id.Tenant
	endpoint webhooks.Endpoint
	arrived  sync.WaitGroup
}

func newShop(t testing.TB) *shop {
	s := &shop{TB: t, tenant: id.New[id.Tenant]()}
	var err error
	s.db, err = db.Open(t.Context(), dbtest.URL(t))
	s.must(err)
	t.Cleanup(s.db.Close)
	s.box, err = secrets.New(secrets.NewKey())
	s.must(err)
	s.store = webhooks.NewStore(s.db, s.box, egress.New([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}))
	s.exec(`INSERT INTO tenants (id, name) VALUES ($1, 'Shop')`, s.tenant)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { s.arrived.Done() }))
	t.Cleanup(server.Close)
	s.endpoint, err = s.store.Create(t.Context(), s.tenant, webhooks.Input{URL: server.URL + "/?token=private"})
	s.must(err)
	return s
}

func (s *shop) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shop) exec(sql string, args ...any) {
	s.Helper()
	_, err := s.db.AcrossTenants().Exec(s.Context(), sql, args...)
	s.must(err)
}

func (s *shop) publish(kind string, events ...id.Event) {
	s.must(s.db.Run(s.Context(), db.Step{Tenant: s.tenant, Write: func(q *db.Queue) error {
		for _, event := range events {
			webhooks.Publish(q, s.tenant, webhooks.Event{ID: event, Type: kind, At: time.Now(), Data: strings.Repeat("x", 500)})
		}
		return nil
	}}))
}

func (s *shop) publishNew(n int) {
	events := make([]id.Event, n)
	for i := range events {
		events[i] = id.New[id.Event]()
	}
	s.publish(webhooks.EventConversionCreated, events...)
}

// deliver runs workers until n requests have arrived, and stops them.
func (s *shop) deliver(workers, n int) {
	s.arrived.Add(n)
	ctx, stop := context.WithCancel(s.Context())
	var running sync.WaitGroup
	for range workers {
		running.Go(func() { s.store.Deliver(ctx) })
	}
	s.arrived.Wait()
	stop()
	running.Wait()
}

func (s *shop) want(n int, condition string) {
	s.Helper()
	var got int
	s.must(s.db.AcrossTenants().QueryRow(s.Context(), "SELECT count(*) FROM webhook_deliveries WHERE "+condition).Scan(&got))
	if got != n {
		s.Errorf("%d deliveries have %s, want %d", got, condition, n)
	}
}

func TestAnIDIsPublishedOnceAndOnlyUnderAKnownType(t *testing.T) {
	t.Parallel()
	s, event := newShop(t), id.New[id.Event]()
	s.publish(webhooks.EventConversionCreated, event, event)
	s.publish("note.created", id.New[id.Event]())
	s.deliver(1, 1)
	s.publish(webhooks.EventConversionCreated, event)
	s.want(1, "state = 'delivered'")
	s.want(1, "true")
}

func TestWorkersDeliverABacklogOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.publishNew(1000)
	s.deliver(3, 1000)
	s.want(1000, "state = 'delivered' AND tries = 1")
}

func TestGuardIsAskedWhenSavingAndWhenSending(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	strict := webhooks.NewStore(s.db, s.box, egress.New(nil))
	if _, err := strict.Update(t.Context(), s.tenant, s.endpoint.ID, webhooks.Patch{URL: &s.endpoint.URL}); !fault.Is(err, fault.KindInvalid) {
		t.Errorf("saving gave %v", err)
	}
	attempt, err := strict.Ping(t.Context(), s.tenant, s.endpoint.ID)
	if err != nil || attempt.OK || !strings.Contains(attempt.Error, "refused") || strings.Contains(attempt.Error, "token=") {
		t.Errorf("sending gave %+v, %v", attempt, err)
	}
}

func TestPruneBoundsADeadEndpoint(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	prune := func(wantEnabled bool) {
		t.Helper()
		s.must(s.store.Prune(t.Context()))
		if got, err := s.store.Get(t.Context(), s.tenant, s.endpoint.ID); err != nil || got.Enabled != wantEnabled {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	s.publishNew(2)
	s.exec(`UPDATE webhook_endpoints SET failing_since = now() - interval '10 days'`)
	s.exec(`UPDATE webhook_deliveries SET queued_at = now() - interval '10 days'`)
	prune(true)
	s.want(2, "state = 'failed'")
	s.publishNew(1)
	s.exec(`UPDATE webhook_deliveries SET queued_at = queued_at - interval '5 days'`)
	prune(false)
	s.want(1, "true")
	s.must(s.store.Delete(t.Context(), s.tenant, s.endpoint.ID))
	s.must(s.store.Prune(t.Context()))
	s.want(0, "true")
}

func BenchmarkDeliver(b *testing.B) {
	s := newShop(b)
	s.publishNew(b.N)
	b.ResetTimer()
	s.deliver(1, b.N)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "deliveries/s")
}
