package mcpservers_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/mcpservers/mcptest"
	"github.com/prosahq/prosa/internal/secrets"
	"github.com/prosahq/prosa/internal/tenants"
)

// shop is a tenant with one server, whose token is "first-token".
type shop struct {
	t      *testing.T
	db     *db.DB
	box    *secrets.Box
	store  *mcpservers.Store
	remote *mcptest.Server
	tenant id.Tenant
	server id.Server
}

func newShop(t *testing.T, tools ...string) *shop {
	t.Helper()
	s := &shop{t: t, remote: mcptest.New(t, append(tools, mcptest.Tool("echo", "text"))...)}
	var err error
	s.db, err = db.Open(t.Context(), dbtest.URL(t))
	s.must(err)
	t.Cleanup(s.db.Close)
	s.box, err = secrets.New(secrets.NewKey())
	s.must(err)
	tenant, err := tenants.NewStore(s.db).Create(t.Context(), tenants.Input{Name: "Loja"})
	s.must(err)
	s.store = mcpservers.NewStore(s.db, s.box, loopback())
	t.Cleanup(s.store.Close)
	server, err := s.store.Create(t.Context(), tenant.ID, mcpservers.Input{Name: "Loja", URL: s.remote.URL + "?key=query-secret", Options: bearer("first-token")})
	s.must(err)
	s.tenant, s.server = tenant.ID, server.ID
	return s
}

func bearer(token string) mcpservers.Options {
	return mcpservers.Options{Auth: &mcpservers.Auth{Type: mcpservers.AuthBearer, Token: token}}
}

func (s *shop) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shop) update(patch mcpservers.Patch) {
	s.t.Helper()
	_, err := s.store.Update(s.t.Context(), s.tenant, s.server, patch)
	s.must(err)
}

func (s *shop) connect() *mcpservers.Connection {
	s.t.Helper()
	connection, err := s.store.Connection(s.t.Context(), s.tenant, s.server)
	s.must(err)
	return connection
}

func (s *shop) echo(connection *mcpservers.Connection, text string) error {
	s.t.Helper()
	tool, _ := connection.Tool("echo")
	arguments := `{"text":"` + text + `"}`
	result, err := connection.Call(s.t.Context(), mcpclient.Call{Tool: tool, Arguments: []byte(arguments)})
	if err == nil && string(result.Structured) != arguments {
		s.t.Errorf("the result is %s", result.Structured)
	}
	return err
}

func TestConnectionsShareASessionWhileAccessIsUnchanged(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.must(s.echo(s.connect(), "um"))
	opened := s.remote.Sessions().Opened

	s.update(mcpservers.Patch{Name: new("Outra"), ThirdParty: new(true), Enabled: new(false)})
	renamed := s.connect()
	s.must(s.echo(renamed, "dois"))
	if renamed.Name != "Outra" || !renamed.ThirdParty || renamed.Enabled || s.remote.Sessions().Opened != opened {
		t.Errorf("after a rename: %+v, and %d new sessions", renamed, s.remote.Sessions().Opened-opened)
	}

	s.update(mcpservers.Patch{Options: bearer("second-token")})
	s.must(s.echo(s.connect(), "tres"))
	if got := s.remote.Last().Header.Get("Authorization"); got != "Bearer second-token" {
		t.Errorf("after a new token, the server got %q", got)
	}
}

func TestReplacedSessionEndsOnceNobodyHoldsIt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	held := s.connect()
	s.must(s.echo(held, "um"))
	s.update(mcpservers.Patch{Options: bearer("second-token")})
	s.connect()
	runtime.GC()
	s.must(s.echo(held, "dois"))

	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		runtime.GC()
		if sessions := s.remote.Sessions(); sessions.Ended == sessions.Opened {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("sessions: %+v", sessions)
		}
	}
}

func TestConnectionHasOnlyUsableToolsOfTheLastSync(t *testing.T) {
	t.Parallel()
	s := newShop(t, `{"name":"broken","inputSchema":{"type":"string"}}`)
	s.remote.SetTools(mcptest.Tool("later"))
	has := func(name string) bool {
		_, ok := s.connect().Tool(name)
		return ok
	}
	if !has("echo") || has("broken") || has("later") {
		t.Errorf("before the sync: echo %v, broken %v, later %v", has("echo"), has("broken"), has("later"))
	}
	_, err := s.store.Sync(t.Context(), s.tenant, s.server)
	s.must(err)
	if has("echo") || !has("later") {
		t.Errorf("after the sync: echo %v, later %v", has("echo"), has("later"))
	}
	if _, err := s.store.Connection(t.Context(), id.New[id.Tenant](), s.server); !fault.Is(err, fault.KindNotFound) {
		t.Errorf("another tenant got %v", err)
	}
}

func TestResultLimitBindsCallsAndNotLists(t *testing.T) {
	t.Parallel()
	s := newShop(t, mcptest.Tool("wordy", strings.Repeat("a", 2000)))
	s.update(mcpservers.Patch{MaxResultBytes: new(1024)})
	_, err := s.store.Sync(t.Context(), s.tenant, s.server)
	s.must(err)
	if err := s.echo(s.connect(), strings.Repeat("a", 2000)); err == nil || !strings.Contains(err.Error(), "1024") {
		t.Errorf("an oversized result gave %v", err)
	}
}

func TestSecretsAreSealedAtRest(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.update(mcpservers.Patch{Headers: map[string]string{"X-Shop": "header-secret"}})
	var row string
	s.must(s.db.AcrossTenants().QueryRow(t.Context(), "SELECT s::text || encode(secrets, 'escape') FROM mcp_servers s").Scan(&row))
	for _, secret := range []string{"first-token", "query-secret", "header-secret"} {
		if strings.Contains(row, secret) {
			t.Errorf("%s is readable in the row", secret)
		}
	}
}

func TestAddressThatIsNotAllowedIsNeverContacted(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	strict, hidden := mcpservers.NewStore(s.db, s.box, egress.New(nil)), mcptest.New(t)

	result, err := strict.Test(t.Context(), s.tenant, mcpservers.TestInput{URL: hidden.URL})
	if err != nil || result.OK || result.Step != mcpclient.StepAddress || !strings.Contains(result.Error, "PROSA_EGRESS_ALLOW") {
		t.Errorf("Test gave %+v, %v", result, err)
	}
	if _, err := strict.Create(t.Context(), s.tenant, mcpservers.Input{Name: "Oculto", URL: hidden.URL}); !fault.Is(err, fault.KindInvalid) {
		t.Errorf("Create gave %v", err)
	}
	move := mcpservers.Patch{URL: &hidden.URL, Options: bearer("second-token")}
	if _, err := strict.Update(t.Context(), s.tenant, s.server, move); !fault.Is(err, fault.KindInvalid) {
		t.Errorf("Update gave %v", err)
	}

	// The operator withdraws the allowance after the server was saved.
	s.update(move)
	s.store = strict
	if err := s.echo(s.connect(), "oi"); err == nil || hidden.Last() != nil {
		t.Errorf("a call gave %v, and the server got %v", err, hidden.Last())
	}
}
