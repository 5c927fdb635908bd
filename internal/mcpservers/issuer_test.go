package mcpservers_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"
)

// vendor is a go-sdk server behind an authorization server that is strict about
// PKCE, and revokes a refresh token by using it. Its tool whoami names the user.
type vendor struct {
	t   *testing.T
	URL string

	mu sync.Mutex
	// codes, access and refresh give the consent that each stands for.
	codes, access, refresh   map[string]url.Values
	registrations, refreshes int
	scope                    string
	down                     bool
	// refreshed is called when a refresh token has been spent.
	refreshed func()
}

func newVendor(t *testing.T) *vendor {
	t.Helper()
	v := &vendor{t: t, scope: "read", refreshed: func() {}, codes: map[string]url.Values{}, access: map[string]url.Values{}, refresh: map[string]url.Values{}}
	mux := http.NewServeMux()
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)
	v.URL = web.URL + "/mcp"
	for path, document := range map[string]object{
		"/.well-known/oauth-protected-resource": {"resource": web.URL, "authorization_servers": []string{web.URL}, "scopes_supported": []string{"read"}},
		"/.well-known/oauth-authorization-server": {"issuer": web.URL, "authorization_endpoint": web.URL + "/authorize", "token_endpoint": web.URL + "/token",
			"registration_endpoint": web.URL + "/register", "code_challenge_methods_supported": []string{"S256"}},
	} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { answer(w, 200, document) })
	}
	mux.HandleFunc("/register", func(w http.ResponseWriter, _ *http.Request) {
		v.with(func() { v.registrations++ })
		answer(w, 201, object{"client_id": "registered", "client_secret": "secret-client"})
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(50 * time.Millisecond) // so that refreshes would overlap
		v.with(func() { v.token(w, r) })
	})

	sdk := mcp.NewServer(&mcp.Implementation{Name: "vendor"}, nil)
	mcp.AddTool(sdk, &mcp.Tool{Name: "whoami"}, func(_ context.Context, call *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "I am " + call.Extra.TokenInfo.UserID}}}, nil, nil
	})
	serve := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return sdk }, nil)
	mux.Handle("/mcp", auth.RequireBearerToken(v.verify, nil)(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var needed string
		v.with(func() { needed = v.scope })
		if !slices.Contains(auth.TokenInfoFromContext(r.Context()).Scopes, needed) {
			w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="`+needed+`"`)
			w.WriteHeader(http.StatusForbidden)
			return
		}
		serve.ServeHTTP(w, r)
	})))
	return v
}

func answer(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (v *vendor) with(fn func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	fn()
}

func (v *vendor) verify(_ context.Context, token string, _ *http.Request) (*auth.TokenInfo, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	consent := v.access[token]
	if consent == nil {
		return nil, auth.ErrInvalidToken
	}
	return &auth.TokenInfo{UserID: consent.Get("user"), Scopes: strings.Fields(consent.Get("scope")), Expiration: time.Now().Add(time.Hour)}, nil
}

func (v *vendor) token(w http.ResponseWriter, r *http.Request) {
	client, secret, _ := r.BasicAuth()
	var consent url.Values
	switch grant := r.FormValue("grant_type"); {
	case v.down:
		answer(w, 503, nil)
		return
	case secret != "secret-client":
		answer(w, 401, object{"error": "invalid_client"})
		return
	case grant == "client_credentials":
		consent = url.Values{"user": {client}, "scope": {r.FormValue("scope")}}
	case grant == "refresh_token":
		v.refreshes++
		consent = v.refresh[r.FormValue("refresh_token")]
		delete(v.refresh, r.FormValue("refresh_token"))
		v.refreshed()
	case v.codes[r.FormValue("code")].Get("code_challenge") == oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")):
		consent = v.codes[r.FormValue("code")]
	}
	if consent == nil {
		answer(w, 400, object{"error": "invalid_grant"})
		return
	}
	access, refresh := "secret-"+rand.Text(), "secret-"+rand.Text()
	v.access[access], v.refresh[refresh] = consent, consent
	answer(w, 200, object{"access_token": access, "refresh_token": refresh, "expires_in": 3600})
}

// consent is a user agreeing on the authorization page. It returns where the browser goes next.
func (v *vendor) consent(page, user string) *url.URL {
	v.t.Helper()
	asked, err := url.Parse(page)
	must(v.t, err)
	query, code := asked.Query(), rand.Text()
	query.Set("user", user)
	v.with(func() { v.codes[code] = query })
	back, err := url.Parse(query.Get("redirect_uri") + "?code=" + code + "&state=" + query.Get("state"))
	must(v.t, err)
	return back
}

func browse(t *testing.T, address, language string) (status int, page string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	must(t, err)
	request.Header.Set("Accept-Language", language)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(body)
}
