package mcpservers_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/mcpservers/mcptest"
)

func TestHealthyCallNeedsNoDatabase(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	database, err := db.Open(t.Context(), s.db.AcrossTenants().Config().ConnString())
	must(t, err)
	s.store = mcpservers.NewStore(database, s.box, loopback())
	connection := s.connect()
	database.Close()
	s.must(s.echo(connection, "oi"))
}

func TestBreakerOpensAndRecovers(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	connection, revision := s.connect(), s.number("SELECT revision FROM tenants")
	s.must(s.echo(connection, "oi"))
	s.remote.Fail(http.StatusBadGateway)
	for range 5 {
		wantIn(t, s.echo(connection, "oi"), "call: HTTP 502")
	}
	var refusal *mcpclient.Error
	until(t, "a call is refused without reaching the server", func() bool {
		before := s.remote.Last()
		refusal, _ = errors.AsType[*mcpclient.Error](s.echo(connection, "oi"))
		return s.remote.Last() == before
	})
	wantIn(t, refusal, "unavailable for now", "502")
	want(t, refusal.Sent, "false")
	until(t, "the failure is stored", func() bool { return s.get().Health.State == mcpservers.Failing })

	s.remote.Fail(0)
	until(t, "a trial gets through", func() bool { return s.echo(connection, "oi") == nil })
	s.must(s.echo(connection, "oi"))
	until(t, "the recovery is stored", func() bool { return s.get().Health.State == mcpservers.Healthy })
	if health := s.get().Health; !strings.Contains(health.LastError, "502") || strings.Contains(health.LastError, "first-token") || health.LastErrorAt.IsZero() {
		t.Errorf("the health is %+v", health)
	}
	want(t, s.number("SELECT revision FROM tenants")-revision, "0")
}

func TestToolsOwnFailuresDoNotOpenTheBreaker(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	path := "/mcp-servers/" + app.ServerID
	for _, result := range []apptest.Result{
		apptest.Returns(`{"success":false}`), {Raw: `{"isError":true,"content":[]}`}, {Raw: `{`}, {}, {Status: http.StatusForbidden},
	} {
		app.MCP.Tool("charge").Always(result)
		for range 6 {
			app.Post(path+"/run", object{"tool": "charge"})
		}
	}
	app.MCP.Tool("charge").Want(30)
	want(t, app.Get(path).Get("health"), `{"state":"healthy"}`)
}

func TestDriftIsFlaggedAndWaitsForASync(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	remote := mcptest.New(t, mcptest.Tool("fica"), mcptest.Tool("muda", "antes"), mcptest.Tool("sai"))
	server := app.Post("/mcp-servers", object{"name": "Loja", "url": remote.URL}).Get("id").Str
	path := "/mcp-servers/" + server
	app.Patch("/agents/"+app.AgentID, object{"tools": []object{{"server_id": server, "name": "muda"}}})
	want(t, app.Post(path+"/check", nil).Get("[drifted,era]"), `[false,"legacy"]`)

	remote.SetTools(mcptest.Tool("fica"), mcptest.Tool("muda", "depois"), mcptest.Tool("entra"))
	want(t, app.Post(path+"/check", nil).Get("drift.[added,removed,changed,agents.#.tools]"), `[["entra"],["sai"],["muda"],[["muda"]]]`)
	want(t, app.Get("/mcp-servers").Get("items.#.drifted"), "[false,true]")
	app.Customer.Asks("Oi")
	wantIn(t, app.Model.Want(1)[0].Tools, "antes")

	want(t, app.Post(path+"/sync", nil).Get("drifted"), "false")
	app.Customer.Asks("Oi de novo")
	wantIn(t, app.Model.Want(2)[1].Tools, "depois")

	remote.Fail(http.StatusServiceUnavailable)
	wantIn(t, app.Post(path+"/check", nil).Get("health"), "failing", "503")
}

func TestPeriodicCheckTakesOnlyWhatIsDue(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	broken, off := mcptest.New(t), mcptest.New(t)
	for remote, enabled := range map[*mcptest.Server]bool{broken: true, off: false} {
		_, err := s.store.Create(t.Context(), s.tenant, mcpservers.Input{Name: "Outro", URL: remote.URL, Enabled: &enabled})
		must(t, err)
		remote.Fail(http.StatusInternalServerError)
	}
	s.remote.SetTools(mcptest.Tool("later"))
	must(t, s.store.CheckDue(t.Context()))
	want(t, s.get().Drifted, "false")

	s.number("UPDATE mcp_states SET check_at = now() RETURNING 1")
	must(t, s.store.CheckDue(t.Context()))
	want(t, s.get().Drift, "&{[later] [echo] [] []}")
	want(t, s.number("SELECT count(*) FROM mcp_states WHERE failing"), "1")
	want(t, s.number("SELECT count(DISTINCT check_at) FROM mcp_states WHERE check_at > now()"), "3")
}

func TestRunByHandAppliesNothing(t *testing.T) {
	t.Parallel()
	const name = "pedidos/buscar por nº?"
	app := apptest.New(t, apptest.Tools(apptest.Tool{Name: name, Schema: apptest.Lookup.Schema}))
	path, tool := "/mcp-servers/"+app.ServerID+"/run", app.MCP.Tool(name)
	tool.Always(apptest.Returns(`{"atalia":{"send":{"type":"text","text":"Chegou!"}}}`))

	preview := app.Post(path, object{"tool": name, "arguments": object{"item": "pão"}, "channel_id": app.ChannelID, "contact_name": "Rui"})
	wantIn(t, preview.Get("effects"), "Chegou!")
	want(t, app.Post(path, object{"tool": name, "arguments": object{"item": object{}}}).Get("[ok,step]"), `[false,"arguments"]`)
	want(t, tool.Want(1)[0].Context.Get("[mode,contact.name]"), `["simulation","Rui"]`)
	want(t, app.Count("messages"), "0")
	_, refusal := app.Try(http.MethodPost, path, object{"tool": "outra"})
	wantIn(t, refusal, "body.tool")
}

func TestEraIsRememberedAndProbedAgain(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	var handshakes atomic.Int64
	var upgraded atomic.Bool
	sdk := mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil)
	mcp.AddTool(sdk, &mcp.Tool{Name: "echo"}, func(_ context.Context, _ *mcp.CallToolRequest, in object) (*mcp.CallToolResult, object, error) {
		return nil, in, nil
	})
	serve := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return sdk }, &mcp.StreamableHTTPOptions{Stateless: true})
	remote := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if upgraded.Load() && r.Header.Get("Mcp-Method") == "" {
			handshakes.Add(1)
			answer(w, 400, object{"jsonrpc": "2.0", "error": object{"code": -32022, "message": "Unsupported protocol version"}})
			return
		}
		serve.ServeHTTP(w, r)
	}))
	t.Cleanup(remote.Close)
	s.update(mcpservers.Patch{URL: &remote.URL, Options: bearer("second-token")})
	eraAfterSync := func() mcpclient.Era {
		synced, err := s.store.Sync(t.Context(), s.tenant, s.server)
		must(t, err)
		return synced.Era
	}
	want(t, eraAfterSync(), "legacy")
	held := s.connect()
	must(t, s.echo(held, "um"))

	upgraded.Store(true)
	must(t, s.echo(held, "dois"))
	want(t, eraAfterSync(), "modern")
	handshakes.Store(0)
	must(t, s.echo(s.replica().connect(), "tres"))
	want(t, handshakes.Load(), "0")

	upgraded.Store(false)
	want(t, eraAfterSync(), "legacy")
}
