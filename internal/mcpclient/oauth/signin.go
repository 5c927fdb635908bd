package oauth

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
)

const (
	offlineAccess = "offline_access"
	signInTime    = 15 * time.Minute
)

// Pending is a sign-in that waits for the browser. Store it under State, and
// delete it when the redirect arrives, before calling [Finish].
type Pending struct {
	State       string    `json:"state"`
	Expiry      time.Time `json:"expiry"`
	Verifier    string    `json:"verifier"`
	RedirectURL string    `json:"redirect_url"`
	Scopes      []string  `json:"scopes,omitzero"`
	Server      Server    `json:"server"`
	Client      Client    `json:"client"`
}

// LogValue keeps the secrets out of logs.
func (Pending) LogValue() slog.Value { return slog.StringValue("[redacted]") }

// Begin returns the URL to send the browser to. It asks for the server's scopes
// and for more. To step up after a 403, Discover with its challenge and pass
// the current [Grant.Scopes] as more, so that none is lost.
func Begin(server Server, app App, client Client, more []string) (string, Pending, error) {
	client, err := client.boundTo(server)
	if err != nil {
		return "", Pending{}, err
	}
	if u, err := url.Parse(server.AuthorizationEndpoint); err != nil || u.Scheme != "https" && u.Scheme != "http" {
		return "", Pending{}, fmt.Errorf("the authorization server %s has no web page to sign in at", server.Issuer)
	}
	if !server.PKCE {
		return "", Pending{}, fmt.Errorf("the authorization server %s does not support PKCE with S256", server.Issuer)
	}
	scopes := union(more, server.Scopes)
	// Alone, offline_access would displace the issuer's default scopes.
	if server.OfflineAccess && len(scopes) > 0 {
		scopes = union(scopes, []string{offlineAccess})
	}
	p := Pending{
		State:       rand.Text(),
		Expiry:      time.Now().Add(signInTime),
		Verifier:    oauth2.GenerateVerifier(),
		RedirectURL: app.RedirectURL,
		Scopes:      scopes,
		Server:      server,
		Client:      client,
	}
	config := oauth2.Config{
		ClientID:    client.ID,
		Endpoint:    oauth2.Endpoint{AuthURL: server.AuthorizationEndpoint},
		RedirectURL: p.RedirectURL,
		Scopes:      scopes,
	}
	return config.AuthCodeURL(p.State, oauth2.S256ChallengeOption(p.Verifier), oauth2.SetAuthURLParam("resource", server.Resource)), p, nil
}

// Finish checks the query of the redirect and trades its code for tokens.
func Finish(ctx context.Context, hc *http.Client, p Pending, query url.Values) (Grant, error) {
	switch {
	case p.State == "" || subtle.ConstantTimeCompare([]byte(query.Get("state")), []byte(p.State)) != 1:
		return Grant{}, errors.New("the redirect belongs to another sign-in")
	case time.Now().After(p.Expiry):
		return Grant{}, errors.New("the sign-in took too long; start it again")
	// The issuer comes before all else in the query, even an error (RFC 9207).
	case query.Has("iss") && query.Get("iss") != p.Server.Issuer:
		return Grant{}, fmt.Errorf("the redirect comes from the issuer %.200q, not from %q", query.Get("iss"), p.Server.Issuer)
	case !query.Has("iss") && p.Server.SendsIssuer:
		return Grant{}, fmt.Errorf("the redirect does not name its issuer, as %s says it does", p.Server.Issuer)
	case query.Has("error"):
		return Grant{}, fmt.Errorf("the sign-in was refused: %.300s", strings.TrimSpace(query.Get("error")+" "+query.Get("error_description")))
	case query.Get("code") == "":
		return Grant{}, errors.New("the redirect has no code")
	}
	g := Grant{Scopes: p.Scopes, Resource: p.Server.Resource, TokenEndpoint: p.Server.TokenEndpoint, Client: p.Client}
	return g.request(ctx, hc, url.Values{
		"grant_type":    {"authorization_code"},
		"code":          {query.Get("code")},
		"code_verifier": {p.Verifier},
		"redirect_uri":  {p.RedirectURL},
	})
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(all, func(scope string) bool {
		repeated := seen[scope]
		seen[scope] = true
		return repeated
	})
}
