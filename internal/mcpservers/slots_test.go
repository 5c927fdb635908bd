package mcpservers_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpservers"
)

func TestLimitHoldsAcrossReplicas(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	s := newShop(t)
	other := s.replica()
	for _, limit := range []int{1, 3} {
		remote := app.NewMCP(apptest.Charge)
		var running, over atomic.Int64
		full := make(chan struct{})
		filled := sync.OnceFunc(func() { close(full) })
		remote.Tool("charge").Otherwise(func(apptest.Call) apptest.Result {
			defer running.Add(-1)
			if now := int(running.Add(1)); now > limit {
				over.Add(1)
			} else if now == limit {
				filled()
			}
			<-full
			time.Sleep(5 * time.Millisecond)
			return apptest.Returns("done")
		})
		s.update(mcpservers.Patch{URL: &remote.URL, Auth: &mcpservers.Auth{Type: mcpservers.AuthNone}, MaxConcurrentCalls: &limit})
		connections := []*mcpservers.Connection{s.connect(), other.connect()}
		var calls sync.WaitGroup
		for i := range 30 { // more than the pools have connections
			calls.Go(func() {
				_, err := connections[i%2].Call(t.Context(), mcpclient.Call{Tool: &mcpclient.Tool{Name: "charge"}})
				want(t, err, "<nil>")
			})
		}
		calls.Wait()
		want(t, over.Load(), "0")
		until(t, "no ticket is left", func() bool { return s.number("SELECT count(*) FROM mcp_tickets") == 0 })
	}
}

func TestCallThatGetsNoSlotIsNotSent(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.update(mcpservers.Patch{MaxConcurrentCalls: new(1), TimeoutMS: new(300)})
	s.number("INSERT INTO mcp_tickets (tenant_id, server_id, expires_at) SELECT tenant_id, id, now() + '1 hour' FROM mcp_servers RETURNING 1")
	before := s.remote.Last()
	failure, ok := errors.AsType[*mcpclient.Error](s.echo(s.connect(), "oi"))
	if !ok || failure.Sent || s.remote.Last() != before {
		t.Fatalf("got %+v", failure)
	}
	wantIn(t, failure, "busy", "not made")
	want(t, s.get().Health.State, "healthy")
}

func TestKilledWorkerFreesItsSlot(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker(), apptest.Server(object{"max_concurrent_calls": 1}))
	doomed := app.StartProcess()
	held := app.MCP.Tool("charge").Hold()
	app.Model.Next(apptest.Calls("charge", "{}"))
	app.Customer.Says("Pode cobrar.")
	held.WaitStarted()

	ran := make(chan string)
	go func() {
		_, preview := app.Try("POST", "/mcp-servers/"+app.ServerID+"/run", object{"tool": "lookup"})
		ran <- preview.Get("ok").Raw
	}()
	app.Until("the second call waits", func() bool { return app.Count("mcp_tickets") == 2 })
	doomed.Kill()
	app.MCP.Tool("lookup").Want(0)
	// Nobody renews the first ticket now, so its last seconds can be skipped.
	app.Exec("UPDATE mcp_tickets SET expires_at = expires_at - interval '9.5 s' WHERE place = (SELECT min(place) FROM mcp_tickets)")
	want(t, <-ran, "true")
}
