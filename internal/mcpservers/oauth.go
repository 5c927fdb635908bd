package mcpservers

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/mcpclient/oauth"
)

// Where the API serves OAuth's public pages, under [Store.PublicURL].
const (
	CallbackPath       = "/oauth/callback"
	ClientMetadataPath = "/oauth/client.json"
)

const (
	maxScopes    = 100
	maxWordBytes = 1 << 10
)

// Grant is how an OAuth server's accounts get their tokens.
type Grant string

// The grants.
const (
	GrantAuthorizationCode Grant = "authorization_code"
	GrantClientCredentials Grant = "client_credentials"
)

// OAuthApp is this installation as authorization servers see it.
func (s *Store) OAuthApp() oauth.App {
	return oauth.App{Name: "Prosa", RedirectURL: s.PublicURL + CallbackPath, MetadataURL: s.PublicURL + ClientMetadataPath}
}

func (r *record) applyOAuth(auth Auth, keptSecret, missing string) (err error) {
	auth.Grant, auth.ClientID = cmp.Or(auth.Grant, GrantAuthorizationCode), strings.TrimSpace(auth.ClientID)
	switch {
	case auth.Token != "":
		return fault.Invalid("auth.token", "would not be sent: with oauth, tokens come from signing in")
	case auth.ClientID == "" && (auth.ClientSecret != "" || auth.Grant == GrantClientCredentials):
		return fault.Invalid("auth.client_id", "is required with a client_secret or client_credentials")
	case auth.ClientID != "" && !isWord(auth.ClientID):
		return fault.Invalid("auth.client_id", "must have at most %d bytes and no space", maxWordBytes)
	case len(auth.Scopes) > maxScopes:
		return fault.Invalid("auth.scopes", "%d scopes, limit %d", len(auth.Scopes), maxScopes)
	}
	for i, scope := range auth.Scopes {
		if !isWord(scope) {
			return fault.Invalid(fmt.Sprintf("auth.scopes[%d]", i), "must be one scope of 1 to %d bytes, with no space", maxWordBytes)
		}
	}
	hadSecret := r.secrets.ClientSecret != ""
	if auth.ClientID != r.Auth.ClientID {
		keptSecret, hadSecret = "", false
	}
	r.secrets.Token, r.secrets.ClientSecret = "", ""
	if hadSecret || auth.ClientSecret != "" || auth.Grant == GrantClientCredentials {
		r.secrets.ClientSecret, err = secret("auth.client_secret", auth.ClientSecret, keptSecret, missing)
	}
	auth.ClientSecret = ""
	r.Auth = auth
	return err
}

func isWord(text string) bool {
	return text != "" && len(text) <= maxWordBytes && !strings.ContainsFunc(text, func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) })
}

// oauthPlace is what tokens, sign-ins and the client are sealed to. It includes what
// they were obtained for, so that no race can show them to another address.
func (r *record) oauthPlace(what string) string {
	return fmt.Sprintf("%s/%s %q %q %q", r.place(), what, r.secrets.URL, r.Auth.Grant, r.Auth.ClientID)
}

// withOwnSecret gives the tenant's own client the secret that it has now.
func (r *record) withOwnSecret(client oauth.Client) oauth.Client {
	if r.Auth.ClientID != "" {
		client.ID, client.Secret = r.Auth.ClientID, r.secrets.ClientSecret
	}
	return client
}

const (
	sqlDropGrants = `
UPDATE mcp_accounts SET tokens = NULL, challenge = NULL, refreshing_until = NULL, problem = 'the server''s address or client has changed'
WHERE tenant_id = $1 AND server_id = $2`
	sqlDropSignIns  = `DELETE FROM mcp_sign_ins WHERE tenant_id = $1 AND server_id = $2`
	sqlDropAccounts = `DELETE FROM mcp_accounts WHERE tenant_id = $1 AND server_id = $2`
	sqlStoreClient  = `UPDATE mcp_states SET oauth_client = $3 WHERE tenant_id = $1 AND server_id = $2`
)

// dropOutdatedGrants keeps the accounts of a server that moves, so that their
// bindings work again after a new sign-in.
func dropOutdatedGrants(ctx context.Context, tx pgx.Tx, before, after *record, patch Patch) error {
	if before.Auth.Type != AuthOAuth {
		return nil
	}
	var batch pgx.Batch
	moved := before.oauthPlace("") != after.oauthPlace("")
	if after.Auth.Type != AuthOAuth {
		batch.Queue(sqlDropAccounts, after.tenant, after.ID)
	} else if moved {
		batch.Queue(sqlDropGrants, after.tenant, after.ID)
		batch.Queue(sqlDropSignIns, after.tenant, after.ID)
	}
	// Giving the secret again is the tenant's consent to show it to a new issuer.
	if moved || patch.Auth != nil && patch.Auth.ClientSecret != "" {
		batch.Queue(sqlStoreClient, after.tenant, after.ID, nil)
	}
	if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
		return fmt.Errorf("drop outdated grants: %w", err)
	}
	return nil
}
