package httpapi_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/audit"
	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/httpapi"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/privacy"
	"github.com/prosahq/prosa/internal/providers"
	"github.com/prosahq/prosa/internal/secrets"
	"github.com/prosahq/prosa/internal/tenants"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// installation is the API with its operator, two tenants and a stand-in for Meta.
type installation struct {
	operator, shop, other shopAdmin
	services              httpapi.Services
	meta                  *metaStandIn
}

func install(t *testing.T) installation {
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
	meta := new(metaStandIn)
	graph := httptest.NewServer(meta)
	t.Cleanup(graph.Close)
	services := httpapi.Services{
		Tenants: tenants.NewStore(database), Providers: providers.NewStore(database, box, guard),
		MCPServers: servers, Agents: agents.NewStore(database, servers),
		Channels: channels.NewStore(database, box, whatsapp.NewClient(graph.Client(), graph.URL), "https://prosa.example/"),
		Accounts: accounts.NewStore(database, box, "https://prosa.example", nil), Audit: audit.NewLog(database),
		Privacy:       privacy.NewService(database, nil, nil),
		OperatorToken: "secret-operator", PublicURL: "https://prosa.example/",
		Ready: func(context.Context) error { return nil }, Webhook: http.NotFoundHandler(),
	}
	operator := shopAdmin{t: t, db: database, key: services.OperatorToken, handler: httpapi.New(services)}
	return installation{
		operator: operator, services: services, meta: meta,
		shop:  operator.with(operator.post("/tenants", `{"name":"Loja"}`).is(201).at("api_key")),
		other: operator.with(operator.post("/tenants", `{"name":"Outra"}`).is(201).at("api_key")),
	}
}

func (s shopAdmin) with(key string) shopAdmin {
	s.key = key
	return s
}

// visit asks for a path with no credentials.
func visit(t *testing.T, handler http.Handler, method, path string) (shopReply, http.Header) {
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, httptest.NewRequestWithContext(t.Context(), method, path, nil))
	return shopReply{t: t, status: recorder.Code, body: recorder.Body.String()}, recorder.Header()
}

// metaStandIn has account 40 with numbers 31 and 32, which any token that starts with "secret-good" reaches.
type metaStandIn struct {
	down, refusesToSubscribe, overridden atomic.Bool
	calls, subscriptions                 atomic.Int32
}

func (m *metaStandIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.calls.Add(1)
	refuse := func(code int, message string) {
		http.Error(w, fmt.Sprintf(`{"error":{"code":%d,"message":%q}}`, code, message), http.StatusBadRequest)
	}
	token := r.Header.Get("Authorization")
	switch call := r.Method + " " + strings.TrimPrefix(r.URL.Path, "/"+whatsapp.Version); {
	case m.down.Load():
		w.WriteHeader(http.StatusServiceUnavailable)
	case !strings.HasPrefix(token, "Bearer secret-good"):
		refuse(190, "Malformed access token "+token)
	case call == "GET /40/phone_numbers":
		fmt.Fprint(w, `{"data":[{"id":"31","display_phone_number":"+55 31 3000-0031","verified_name":"Aurora"},{"id":"32"}]}`)
	case call == "GET /31", call == "GET /app":
		fmt.Fprint(w, `{"id":"7","status":"CONNECTED"}`)
	case call == "GET /32":
		fmt.Fprint(w, `{"status":"PENDING"}`)
	case call == "GET /40/subscribed_apps" && m.overridden.Load():
		fmt.Fprint(w, `{"data":[{"whatsapp_business_api_data":{"id":"7"},"override_callback_uri":"https://old.example/hook"}]}`)
	case call == "GET /40/subscribed_apps" && m.subscriptions.Load() > 0:
		fmt.Fprint(w, `{"data":[{"whatsapp_business_api_data":{"id":"7"}}]}`)
	case call == "GET /40/subscribed_apps":
		fmt.Fprint(w, `{"data":[]}`)
	case call == "POST /40/subscribed_apps" && !m.refusesToSubscribe.Load():
		m.subscriptions.Add(1)
		fmt.Fprint(w, `{"success":true}`)
	default:
		refuse(100, "Unsupported request")
	}
}
