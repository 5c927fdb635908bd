package mcpservers_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/models"
)

// signedIn is an installation whose agent uses a vendor's server as ana.
type signedIn struct {
	*apptest.App
	t             *testing.T
	vendor        *vendor
	server, path  string
	account, last string
}

func newSignedIn(t *testing.T) *signedIn {
	t.Helper()
	s := &signedIn{App: apptest.New(t), t: t, vendor: newVendor(t)}
	created := s.Post("/mcp-servers", object{"name": "Agenda", "url": s.vendor.URL, "auth": object{"type": "oauth"}})
	want(t, created.Get("[health.state,third_party,tools]"), `["needs_sign_in",true,[]]`)
	s.server = created.Get("id").Str
	s.path = "/mcp-servers/" + s.server
	s.account = s.signIn("/accounts", object{"name": "<b>Ana"}, "ana")
	s.bind(nil)
	return s
}

func (s *signedIn) signIn(route string, body any, user string) (account string) {
	s.t.Helper()
	started := s.Post(s.path+route, body)
	s.last = s.vendor.consent(started.Get("authorization_url").Str, user).String()
	_, page := browse(s.t, s.last, "pt-BR,en;q=0.8")
	wantIn(s.t, page, "Conta conectada", "fechar")
	if strings.Contains(page, "<b>") {
		s.t.Errorf("the account's name is not escaped: %s", page)
	}
	return started.Get("id").Str
}

func (s *signedIn) signInAgain(user string) { s.signIn("/accounts/"+s.account+"/sign-in", nil, user) }

func (s *signedIn) binding(account any) object {
	binding := object{"server_id": s.server, "name": "whoami"}
	if account != nil {
		binding["account_id"] = account
	}
	return object{"tools": []object{binding}}
}

func (s *signedIn) bind(account any) { s.Patch("/agents/"+s.AgentID, s.binding(account)) }

// turn has the agent call whoami, and returns what the model read.
func (s *signedIn) turn() string {
	s.t.Helper()
	s.Model.Next(apptest.Calls("whoami", "{}"))
	s.NewCustomer().Asks("Quem é você?")
	prompts := s.Model.Requests()
	return prompts[len(prompts)-1].Last(models.ToolResult)
}

func TestTurnsUseTheAccountOfTheirBinding(t *testing.T) {
	t.Parallel()
	s := newSignedIn(t)
	want(t, s.Get(s.path).Get("[health.state,tools.#.name,accounts.#.state]"), `["healthy",["whoami"],["signed_in"]]`)
	wantIn(t, s.turn(), "I am ana")
	wantIn(t, s.Post(s.path+"/test", nil), `"ok":true`, "initialize")

	second := s.signIn("/accounts", object{"name": "Bia"}, "bia")
	s.vendor.with(func() { want(t, s.vendor.registrations, "1") })
	wantIn(t, s.turn(), "I am ana")
	wantIn(t, s.Post(s.path+"/run", object{"tool": "whoami", "account_id": second}).Get("for_model"), "I am bia")
	s.signInAgain("carla")
	wantIn(t, s.turn(), "I am carla")

	want(t, s.Patch(s.path+"/accounts/"+s.account, object{"name": "Carla"}).Get("name"), "Carla")
	status, _ := s.Try(http.MethodPatch, s.path+"/accounts/"+second, object{"name": "Carla"})
	want(t, status, "409")
	stranger := s.NewTenant()
	for _, route := range []string{"POST /accounts", "POST /accounts/" + second + "/sign-in", "DELETE /accounts/" + second, "POST /check", "POST /test"} {
		method, path, _ := strings.Cut(route, " ")
		status, _ = stranger.Try(method, s.path+path, nil)
		want(t, status, "404")
	}

	s.Delete(s.path + "/accounts/" + s.account)
	wantIn(t, s.Get("/agents/"+s.AgentID).Get("tools.0.problem"), "no such account")
	wantIn(t, s.turn(), `no tool named "whoami"`)
	_, refusal := s.Try(http.MethodPatch, "/agents/"+s.AgentID, s.binding(nil))
	wantIn(t, refusal, "tools[0].account_id")
	s.bind(second)
	wantIn(t, s.turn(), "I am bia")
}

func TestAccountThatNeedsASignIn(t *testing.T) {
	t.Parallel()
	s := newSignedIn(t)
	states := func() any { return s.Get(s.path).Get("[health.state,accounts.0.state]") }
	const needed = `["needs_sign_in","needs_sign_in"]`

	s.vendor.with(func() { clear(s.vendor.access); s.vendor.down = true })
	wantIn(t, s.turn(), "503")
	want(t, s.Get(s.path).Get("accounts.0.state"), "signed_in")
	s.vendor.with(func() { s.vendor.down = false })
	wantIn(t, s.turn(), "I am ana")

	s.vendor.with(func() { clear(s.vendor.access); clear(s.vendor.refresh) })
	wantIn(t, s.turn(), "must sign in", "invalid_grant")
	want(t, states(), needed)
	s.signInAgain("ana")
	wantIn(t, s.turn(), "I am ana")

	s.vendor.with(func() { s.vendor.scope = "write" })
	wantIn(t, s.turn(), "must sign in")
	want(t, states(), needed)
	s.signInAgain("ana")
	wantIn(t, s.turn(), "I am ana")
	s.vendor.with(func() { s.vendor.scope = "read" })
	wantIn(t, s.turn(), "I am ana")

	underWay := s.vendor.consent(s.Post(s.path+"/accounts/"+s.account+"/sign-in", nil).Get("authorization_url").Str, "ana")
	s.vendor = newVendor(t)
	s.Patch(s.path, object{"url": s.vendor.URL})
	status, _ := browse(t, underWay.String(), "")
	want(t, status, "409")
	want(t, states(), needed)
	wantIn(t, s.turn(), "must sign in", "address")
	s.signInAgain("dora")
	wantIn(t, s.turn(), "I am dora")
}

func TestCallbackPage(t *testing.T) {
	t.Parallel()
	s := newSignedIn(t)
	status, page := browse(t, s.last, "en-GB")
	want(t, status, "409")
	wantIn(t, page, "could not be connected", "already used")

	back := s.vendor.consent(s.Post(s.path+"/accounts/"+s.account+"/sign-in", nil).Get("authorization_url").Str, "ana")
	status, page = browse(t, back.String()+"&error=access_denied&error_description=%3Cscript%3E", "")
	want(t, status, "422")
	wantIn(t, page, "Não foi possível", "access_denied &lt;script&gt;")
	wantIn(t, s.turn(), "I am ana")

	_, document := browse(t, s.URL+mcpservers.ClientMetadataPath, "")
	wantIn(t, document, `"client_id":"`+s.URL+`/oauth/client.json"`, s.URL+"/oauth/callback")
}

func TestClientCredentials(t *testing.T) {
	t.Parallel()
	app, vendor := apptest.New(t, apptest.NoWorker()), newVendor(t)
	body := func(secret string) object {
		return object{"name": "Agenda", "url": vendor.URL,
			"auth": object{"type": "oauth", "grant": "client_credentials", "client_id": "robot", "client_secret": secret}}
	}
	for secret, cause := range map[string]string{"secret-wrong": "invalid_client", "": "auth.client_secret"} {
		_, refusal := app.Try(http.MethodPost, "/mcp-servers", body(secret))
		wantIn(t, refusal, "422", cause)
	}
	want(t, app.Count("mcp_servers"), "1")
	wantIn(t, app.Post("/mcp-servers/test", body("secret-client")), `"ok":true`)

	created := app.Post("/mcp-servers", body("secret-client"))
	wantIn(t, created, `"healthy"`, "whoami")
	path := "/mcp-servers/" + created.Get("id").Str
	app.Patch(path, object{"auth": created.Get("auth").Value()})
	vendor.with(func() { clear(vendor.access) })
	wantIn(t, app.Post(path+"/run", object{"tool": "whoami"}), "I am robot")

	_, refusal := app.Try(http.MethodPatch, path, object{"url": newVendor(t).URL})
	wantIn(t, refusal, "auth.client_secret", "another origin")
}

func TestReplicasShareASignInAndRefreshOnce(t *testing.T) {
	t.Parallel()
	s, vendor := newShop(t), newVendor(t)
	s.store.PublicURL = "https://prosa.example"
	s.update(mcpservers.Patch{URL: &vendor.URL, Auth: &mcpservers.Auth{Type: mcpservers.AuthOAuth}})
	other := s.replica()
	started, err := s.store.AddAccount(t.Context(), s.tenant, s.server, mcpservers.AccountInput{})
	must(t, err)
	_, err = other.store.FinishSignIn(t.Context(), vendor.consent(started.AuthorizationURL, "ana").Query())
	must(t, err)
	want(t, s.number("SELECT count(*) FROM mcp_accounts WHERE position('secret-' IN tokens) = 0"), "1")

	connections := []*mcpservers.Connection{s.connect().As(started.ID), other.connect().As(started.ID)}
	revision := s.number("SELECT revision FROM tenants")
	const rounds = 3
	for range rounds {
		vendor.with(func() { clear(vendor.access) })
		var calls sync.WaitGroup
		for i := range 12 {
			calls.Go(func() {
				result, err := connections[i%2].Call(t.Context(), mcpclient.Call{Tool: &mcpclient.Tool{Name: "whoami"}})
				want(t, []any{result.Text, err}, "[[I am ana] <nil>]")
			})
		}
		calls.Wait()
	}
	vendor.with(func() { want(t, vendor.refreshes, "3") })
	want(t, s.number("SELECT revision FROM tenants")-revision, "0")
}
