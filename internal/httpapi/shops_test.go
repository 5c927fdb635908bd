package httpapi_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/audit"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/httpapi"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/providers"
	"github.com/prosahq/prosa/internal/secrets"
	"github.com/prosahq/prosa/internal/tenants"
)

// shopAdmin sets up one tenant's servers and agents. Every credential in its
// tests starts with "secret-", and a reply that holds one fails the test.
type shopAdmin struct {
	t       *testing.T
	db      *db.DB
	handler http.Handler
	key     string
}

func twoShops(t *testing.T) (shop, other shopAdmin) {
	t.Helper()
	database, err := db.Open(t.Context(), dbtest.URL(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(database.Close)
	box, err := secrets.New(secrets.NewKey())
	if err != nil {
		t.Fatal(err)
	}
	guard := egress.New([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")})
	servers := mcpservers.NewStore(database, box, guard)
	operator := shopAdmin{t: t, db: database, key: "secret-operator", handler: httpapi.New(httpapi.Services{
		Tenants: tenants.NewStore(database), Providers: providers.NewStore(database, box, guard),
		MCPServers: servers, Agents: agents.NewStore(database, servers),
		Accounts: accounts.NewStore(database, box, "https://prosa.example", nil), Audit: audit.NewLog(database),
		OperatorToken: "secret-operator", Webhook: http.NotFoundHandler(),
	})}
	shop, other = operator, operator
	shop.key = operator.post("/tenants", `{"name":"Loja"}`).is(201).at("api_key")
	other.key = operator.post("/tenants", `{"name":"Outra"}`).is(201).at("api_key")
	return shop, other
}

func (s shopAdmin) get(path string) shopReply         { return s.do(http.MethodGet, path, "") }
func (s shopAdmin) post(path, body string) shopReply  { return s.do(http.MethodPost, path, body) }
func (s shopAdmin) patch(path, body string) shopReply { return s.do(http.MethodPatch, path, body) }
func (s shopAdmin) delete(path string) shopReply      { return s.do(http.MethodDelete, path, "") }

func (s shopAdmin) do(method, path, body string) shopReply {
	request := httptest.NewRequestWithContext(s.t.Context(), method, "/api/v1"+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+s.key)
	request.Header.Set("Content-Type", "application/json")
	recorder := httptest.NewRecorder()
	s.handler.ServeHTTP(recorder, request)
	reply := shopReply{t: s.t, status: recorder.Code, body: recorder.Body.String()}
	if strings.Contains(reply.body, "secret-") {
		s.t.Errorf("%s %s shows a secret: %.600s", method, path, reply.body)
	}
	return reply
}

// provider adds a model provider that is never called, and returns its id.
func (s shopAdmin) provider() string {
	s.t.Helper()
	unused := httptest.NewServer(http.NotFoundHandler())
	s.t.Cleanup(unused.Close)
	return s.post("/model-providers", `{"name":"Modelo","base_url":"`+unused.URL+`","api_key":"secret-key"}`).is(201).at("id")
}

// sql runs a statement over all tenants, and counts its rows.
func (s shopAdmin) sql(statement string) int64 {
	s.t.Helper()
	done, err := s.db.AcrossTenants().Exec(s.t.Context(), statement)
	if err != nil {
		s.t.Fatal(err)
	}
	return done.RowsAffected()
}

type shopReply struct {
	t      *testing.T
	status int
	body   string
}

// at returns what is at a gjson path, or "" if nothing is.
func (r shopReply) at(path string) string { return gjson.Get(r.body, path).String() }

func (r shopReply) is(status int) shopReply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("got %d, want %d: %.600s", r.status, status, r.body)
	}
	return r
}

func (r shopReply) has(path, want string) shopReply {
	r.t.Helper()
	if got := r.at(path); got != want {
		r.t.Errorf("%s is %.600s, want %s", path, got, want)
	}
	return r
}

func (r shopReply) says(text string) shopReply {
	r.t.Helper()
	if !strings.Contains(r.body, text) {
		r.t.Errorf("no %q in %.600s", text, r.body)
	}
	return r
}

func (r shopReply) refuses(field, cause string) {
	r.t.Helper()
	r.is(422).has("errors.0.location", "body."+field).says(cause)
}
