package oauth_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"

	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpclient/oauth"
)

var app = oauth.App{Name: "Prosa", RedirectURL: "https://prosa.test/callback", MetadataURL: "https://prosa.test/client.json"}

const (
	resourcePath = "/.well-known/oauth-protected-resource"
	issuerPath   = "/.well-known/oauth-authorization-server"
	issuerDoc    = `{"issuer":"$URL","authorization_endpoint":"$URL/a","token_endpoint":"$URL/token","registration_endpoint":"$URL/r",
		"code_challenge_methods_supported":["S256"],"scopes_supported":["offline_access"],"token_endpoint_auth_methods_supported":["client_secret_post"]}`
)

// site serves JSON documents by path, with its own address in place of $URL.
func site(t *testing.T, docs map[string]string) (*httptest.Server, *http.ServeMux) {
	mux := http.NewServeMux()
	for path, doc := range docs {
		mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			reply(w, 200, strings.ReplaceAll(doc, "$URL", "http://"+r.Host))
		})
	}
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)
	return web, mux
}

func reply(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

// stored fails the test on an error, and passes v through JSON as storage would.
func stored[T any](t *testing.T, v T, err error) (out T) {
	t.Helper()
	encoded, _ := json.Marshal(v)
	if err := errors.Join(err, json.Unmarshal(encoded, &out)); err != nil {
		t.Fatal(err)
	}
	return out
}

func want(t *testing.T, got any, phrase string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), phrase) {
		t.Errorf("got %v; want …%s…", got, phrase)
	}
}

func TestSignInToAnSDKServerAndRefresh(t *testing.T) {
	t.Parallel()
	web, mux := site(t, map[string]string{
		"/meta":    `{"resource":"$URL/mcp","authorization_servers":["$URL"],"scopes_supported":["all"]}`,
		issuerPath: issuerDoc,
		"/r":       `{"client_id":"id-1","client_secret":"secret-1"}`,
	})
	forms := make(chan url.Values, 3)
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		forms <- r.PostForm
		reply(w, 200, map[string]string{
			"":          `{"access_token":"revoked","refresh_token":"refresh-1","expires_in":3600}`,
			"refresh-1": `{"access_token":"good","refresh_token":"refresh-2","scope":"orders"}`,
			"refresh-2": `{"access_token":"good","expires_in":20}`,
		}[r.PostForm.Get("refresh_token")])
	})
	verify := func(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
		if token != "good" {
			return nil, auth.ErrInvalidToken
		}
		return &auth.TokenInfo{Scopes: []string{"orders"}, Expiration: time.Now().Add(time.Hour)}, nil
	}
	sdk := mcp.NewServer(&mcp.Implementation{Name: "sdk"}, nil)
	mux.Handle("/mcp", auth.RequireBearerToken(verify, &auth.RequireBearerTokenOptions{ResourceMetadataURL: web.URL + "/meta", Scopes: []string{"orders"}})(
		mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return sdk }, nil)))
	ctx, hc, resource := t.Context(), web.Client(), url.QueryEscape(web.URL+"/mcp")

	server, err := oauth.Discover(ctx, hc, web.URL+"/mcp?key=secret", nil)
	client, err := oauth.Identify(ctx, hc, stored(t, server, err), app, oauth.Client{})
	page, pending, err := oauth.Begin(server, app, stored(t, client, err), []string{"earlier", "orders"})
	pending = stored(t, pending, err)
	want(t, page, "code_challenge="+oauth2.S256ChallengeFromVerifier(pending.Verifier)+"&code_challenge_method=S256")
	want(t, page, "&resource="+resource+"&response_type=code&scope=earlier+orders+offline_access&state="+pending.State)

	grant, err := oauth.Finish(ctx, hc, pending, url.Values{"state": {pending.State}, "code": {"c"}})
	grant = stored(t, grant, err)
	want(t, (<-forms).Encode(), "client_id=id-1&client_secret=secret-1&code=c&code_verifier="+pending.Verifier+
		"&grant_type=authorization_code&redirect_uri="+url.QueryEscape(app.RedirectURL)+"&resource="+resource)
	want(t, []bool{grant.Stale(time.Now()), grant.Stale(grant.Expiry.Add(-time.Second))}, "[false true]")

	c := mcpclient.New(mcpclient.Config{URL: web.URL + "/mcp", HTTPClient: hc, Token: func(ctx context.Context, rejected string) (_ string, err error) {
		if rejected != "" {
			grant, err = oauth.Refresh(ctx, hc, grant)
		}
		return grant.AccessToken, err
	}})
	list, err := c.ListTools(ctx)
	c.Close()
	want(t, stored(t, list, err).Server.Name, "sdk")
	want(t, (<-forms).Encode(), "grant_type=refresh_token&refresh_token=refresh-1&resource="+resource)

	grant, err = oauth.Refresh(ctx, hc, grant)
	want(t, []any{grant.RefreshToken, grant.Scopes, grant.Stale(time.Now()), err}, "[refresh-2 [orders] false <nil>]")
}

func TestDiscover(t *testing.T) {
	t.Parallel()
	resource := func(name string) string { return `{"resource":"` + name + `","authorization_servers":["$URL"]}` }
	for name, tt := range map[string]struct {
		docs   map[string]string
		phrase string
	}{
		"by path":         {map[string]string{resourcePath + "/mcp": resource("$URL/mcp/"), issuerPath: issuerDoc}, "/mcp/ []"},
		"at the root":     {map[string]string{resourcePath + "/mcp": "<html>", resourcePath: resource("$URL"), issuerPath: issuerDoc}, "/a "},
		"2025-03-26":      {map[string]string{issuerPath: issuerDoc}, "/a "},
		"no metadata":     {nil, "/authorize "},
		"another host":    {map[string]string{resourcePath: resource("https://bank.test/mcp"), issuerPath: issuerDoc}, "not for"},
		"another path":    {map[string]string{resourcePath: resource("$URL/m"), issuerPath: issuerDoc}, "not for"},
		"another issuer":  {map[string]string{issuerPath: `{"issuer":"https://bank.test"}`}, "does not match"},
		"a silent issuer": {map[string]string{resourcePath: resource("$URL")}, "publishes no metadata"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			web, _ := site(t, tt.docs)
			want(t, fmt.Sprint(oauth.Discover(t.Context(), web.Client(), web.URL+"/mcp", &mcpclient.Challenge{})), tt.phrase)
		})
	}
}

func TestIdentify(t *testing.T) {
	t.Parallel()
	web, _ := site(t, map[string]string{"/r": `{"client_id":"new"}`, "/odd": `{"client_secret":"SECRET","client_id":7}`})
	registers := oauth.Server{Issuer: "one", RegistrationEndpoint: web.URL + "/r"}
	documents := oauth.Server{Issuer: "one", RegistrationEndpoint: web.URL + "/r", MetadataDocuments: true}
	for name, tt := range map[string]struct {
		server oauth.Server
		known  oauth.Client
		id     string // empty for ErrClientNeeded
	}{
		"typed in":           {documents, oauth.Client{ID: "own"}, "own"},
		"document":           {documents, oauth.Client{}, app.MetadataURL},
		"registered before":  {registers, oauth.Client{ID: "old", Issuer: "one", RedirectURL: app.RedirectURL}, "old"},
		"at another issuer":  {registers, oauth.Client{ID: "old", Issuer: "two", RedirectURL: app.RedirectURL}, "new"},
		"another redirect":   {registers, oauth.Client{ID: "old", Issuer: "one", RedirectURL: "https://old.test"}, "new"},
		"expired":            {registers, oauth.Client{ID: "old", Issuer: "one", RedirectURL: app.RedirectURL, Expiry: time.Unix(1, 0)}, "new"},
		"typed in elsewhere": {registers, oauth.Client{ID: "own", Secret: "SECRET", Issuer: "two"}, ""},
		"no way":             {oauth.Server{}, oauth.Client{}, ""},
		"odd registration":   {oauth.Server{RegistrationEndpoint: web.URL + "/odd"}, oauth.Client{}, ""},
	} {
		got, err := oauth.Identify(t.Context(), web.Client(), tt.server, app, tt.known)
		if got.ID != tt.id || errors.Is(err, oauth.ErrClientNeeded) != (tt.id == "") || strings.Contains(fmt.Sprint(err), "SECRET") {
			t.Errorf("%s: %q, %v; want %q", name, got.ID, err, tt.id)
		}
	}
	want(t, string(app.MetadataDocument()), `"client_id":"https://prosa.test/client.json","client_name":"Prosa"`)
}

func TestUnsafeSignInsStopBeforeAnyRequest(t *testing.T) {
	t.Parallel()
	server := oauth.Server{Issuer: "https://id.test", AuthorizationEndpoint: "https://id.test/a", SendsIssuer: true}
	_, _, err := oauth.Begin(server, app, oauth.Client{ID: "id"}, nil)
	want(t, err, "PKCE")

	pending := oauth.Pending{State: "s", Expiry: time.Now().Add(time.Hour), Server: server}
	for query, phrase := range map[string]string{
		"state=x&code=c&iss=https://id.test":              "another sign-in",
		"state=s&code=c":                                  "does not name its issuer",
		"state=s&code=c&iss=https://id.test/":             "comes from the issuer",
		"state=s&error=access_denied&iss=https://id.test": "refused: access_denied",
		"state=s&iss=https://id.test":                     "no code",
	} {
		values, _ := url.ParseQuery(query)
		_, err := oauth.Finish(t.Context(), nil, pending, values)
		want(t, err, phrase)
	}
	pending.Expiry = time.Unix(1, 0)
	_, err = oauth.Finish(t.Context(), nil, pending, url.Values{"state": {"s"}})
	want(t, err, "too long")
}

func TestRefreshTellsADeadGrantFromAPassingFault(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		status int
		body   string
		dead   bool
	}{
		{400, `{"error":"invalid_grant","error_description":"SECRET-refresh is spent"}`, true},
		{401, `{"error":"invalid_client","error_description":"SECRET-client"}`, true},
		{503, `{"error":"invalid_grant"}`, false},
		{403, `blocked: SECRET-refresh`, false},
		{200, `{}`, false},
	} {
		web, mux := site(t, nil)
		mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { reply(w, tt.status, tt.body) })
		_, err := oauth.Refresh(t.Context(), web.Client(), oauth.Grant{TokenEndpoint: web.URL, RefreshToken: "SECRET-refresh", Client: oauth.Client{Secret: "SECRET-client"}})
		if err == nil || errors.Is(err, oauth.ErrSignInNeeded) != tt.dead || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%d %s: %v", tt.status, tt.body, err)
		}
	}
}

func TestClientCredentials(t *testing.T) {
	t.Parallel()
	web, mux := site(t, nil)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		id, secret, _ := r.BasicAuth()
		reply(w, 200, `{"access_token":"`+id+":"+secret+" "+r.PostForm.Encode()+`"}`)
	})
	server := oauth.Server{Resource: "shop", Scopes: []string{"orders"}, TokenEndpoint: web.URL}
	grant, err := oauth.ClientCredentials(t.Context(), web.Client(), server, oauth.Client{ID: "id", Secret: "pw"}, nil)
	grant, err = oauth.Refresh(t.Context(), web.Client(), stored(t, grant, err))
	want(t, stored(t, grant, err).AccessToken, "id:pw grant_type=client_credentials&resource=shop&scope=orders")
}
