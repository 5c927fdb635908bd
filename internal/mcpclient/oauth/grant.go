package oauth

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/prosahq/prosa/internal/fault"
)

// refreshMargin is how long before its expiry a token is replaced, at most.
const refreshMargin = time.Minute

// Any other error of a token request is a passing fault: keep the grant and
// try again later.
var (
	// ErrSignInNeeded means that the grant is dead, and only a person can
	// replace it.
	ErrSignInNeeded = errors.New("a new sign-in is needed")
	// ErrClientRefused is an ErrSignInNeeded in which the client is dead too:
	// do not pass it to [Identify] again.
	ErrClientRefused = fmt.Errorf("the client id or secret was refused, so %w", ErrSignInNeeded)
)

// Grant is an access token and all that is needed to renew it.
type Grant struct {
	AccessToken  string `json:"access_token"`
	RefreshToken string `json:"refresh_token,omitzero"`
	// RefreshAt is shortly before the token expires; zero if it was not said.
	RefreshAt time.Time `json:"refresh_at,omitzero"`
	// Expiry is zero if it was not said.
	Expiry time.Time `json:"expiry,omitzero"`
	Scopes []string  `json:"scopes,omitzero"`

	Resource      string `json:"resource"`
	TokenEndpoint string `json:"token_endpoint"`
	Client        Client `json:"client"`
	// ClientCredentials marks a grant that is renewed with no person involved.
	ClientCredentials bool `json:"client_credentials,omitzero"`
}

// LogValue keeps the tokens out of logs.
func (Grant) LogValue() slog.Value { return slog.StringValue("[redacted]") }

// Stale reports whether it is time to [Refresh].
func (g Grant) Stale(now time.Time) bool { return !g.RefreshAt.IsZero() && !now.Before(g.RefreshAt) }

// ClientCredentials gets a token for the tenant's own client, with the server's
// scopes unless others are given.
func ClientCredentials(ctx context.Context, hc *http.Client, server Server, client Client, scopes []string) (Grant, error) {
	if client.ID == "" || client.Secret == "" {
		return Grant{}, errors.New("client credentials need a client id and a secret")
	}
	client, err := client.boundTo(server)
	if err != nil {
		return Grant{}, err
	}
	if len(scopes) == 0 {
		scopes = server.Scopes
	}
	return Refresh(ctx, hc, Grant{
		Scopes: scopes, Resource: server.Resource, TokenEndpoint: server.TokenEndpoint, Client: client, ClientCredentials: true,
	})
}

// Refresh returns g with a new access token. The old refresh token may be spent
// by this, and using it again may revoke the whole grant: refresh under a lock,
// with a context that the caller's leaving does not cancel, and store the result
// before using it.
func Refresh(ctx context.Context, hc *http.Client, g Grant) (Grant, error) {
	switch {
	case g.ClientCredentials:
		form := url.Values{"grant_type": {"client_credentials"}}
		if len(g.Scopes) > 0 {
			form.Set("scope", strings.Join(g.Scopes, " "))
		}
		return g.request(ctx, hc, form)
	case g.RefreshToken == "":
		return Grant{}, fmt.Errorf("%w: the server gave no refresh token", ErrSignInNeeded)
	}
	return g.request(ctx, hc, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.RefreshToken}})
}

// request goes through clientcredentials for every grant type, as that is the
// one way in x/oauth2 to send the resource with a refresh.
func (g Grant) request(ctx context.Context, hc *http.Client, form url.Values) (Grant, error) {
	form.Set("resource", g.Resource)
	config := clientcredentials.Config{
		ClientID:       g.Client.ID,
		TokenURL:       g.TokenEndpoint,
		EndpointParams: form,
		// Left to detect the style, x/oauth2 would spend a code twice.
		AuthStyle: oauth2.AuthStyleInParams,
	}
	if g.Client.AuthMethod != methodNone {
		config.ClientSecret = g.Client.Secret
	}
	if g.Client.AuthMethod == methodBasic {
		config.AuthStyle = oauth2.AuthStyleInHeader
	}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, hc))
	if err != nil {
		return Grant{}, g.explain(err, form)
	}
	// x/oauth2 carries the old refresh token over when no new one came.
	g.AccessToken, g.RefreshToken, g.Expiry, g.RefreshAt = token.AccessToken, token.RefreshToken, token.Expiry, time.Time{}
	if !g.Expiry.IsZero() {
		g.RefreshAt = g.Expiry.Add(-min(refreshMargin, time.Until(g.Expiry)/2))
	}
	if granted, _ := token.Extra("scope").(string); granted != "" {
		g.Scopes = strings.Fields(granted)
	}
	return g, nil
}

// explain replaces x/oauth2's error, which quotes the whole reply.
func (g Grant) explain(err error, form url.Values) error {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return fmt.Errorf("request a token: %w", fault.WithoutURL(err))
	}
	status := refusal.Response.StatusCode
	detail := strings.TrimSpace(fmt.Sprintf("HTTP %d %s %s", status, refusal.ErrorCode, refusal.ErrorDescription))
	basic := base64.StdEncoding.EncodeToString([]byte(url.QueryEscape(g.Client.ID) + ":" + url.QueryEscape(g.Client.Secret)))
	for _, secret := range []string{basic, g.Client.Secret, g.AccessToken, g.RefreshToken, form.Get("code"), form.Get("code_verifier")} {
		if secret != "" {
			detail = strings.NewReplacer(secret, "[redacted]", url.QueryEscape(secret), "[redacted]").Replace(detail)
		}
	}
	if status < 500 && status != http.StatusTooManyRequests {
		switch refusal.ErrorCode {
		case "invalid_client", "unauthorized_client":
			return fmt.Errorf("%w: %.300s", ErrClientRefused, detail)
		case "invalid_grant", "invalid_scope", "invalid_target", "invalid_token", "access_denied", "unsupported_grant_type",
			"bad_refresh_token": // GitHub's word for invalid_grant
			return fmt.Errorf("%w: %.300s", ErrSignInNeeded, detail)
		}
	}
	return fmt.Errorf("the token request failed: %.300s", detail)
}
