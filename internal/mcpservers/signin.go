package mcpservers

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpclient/oauth"
	"github.com/prosahq/prosa/internal/secrets"
)

// oauthTime bounds the requests of one OAuth step.
const oauthTime = 20 * time.Second

var errSignInGone = fault.Conflict("this sign-in was already used, replaced or cancelled; start it again")

// SignIn is an account whose sign-in has started. With client credentials it has ended too.
type SignIn struct {
	Account
	AuthorizationURL string    `json:"authorization_url,omitzero" doc:"Open it in a browser. It works once, and whoever signs in there becomes this account."`
	ExpiresAt        time.Time `json:"expires_at,omitzero"`
	ListError        string    `json:"list_error,omitzero" doc:"Why the tools could not be listed after the first sign-in. Sync the server to try again."`
}

// earlier is what the last sign-in left for the next.
type earlier struct {
	client    oauth.Client
	scopes    []string
	challenge *mcpclient.Challenge
}

const (
	sqlSelectEarlier = `
SELECT oauth_client, tokens, challenge FROM mcp_accounts a JOIN mcp_states USING (tenant_id, server_id)
WHERE tenant_id = $1 AND server_id = $2 AND a.id = $3`

	sqlStoreSignIn = `
INSERT INTO mcp_sign_ins (tenant_id, server_id, account_id, state_hash, pending) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (tenant_id, account_id) DO UPDATE SET state_hash = $4, pending = $5`

	sqlTakeSignIn = `DELETE FROM mcp_sign_ins WHERE state_hash = $1 RETURNING tenant_id, server_id, account_id, pending`

	sqlStoreGrant = `
UPDATE mcp_accounts SET tokens = $3, problem = '', challenge = NULL, refreshing_until = NULL, signed_in_at = now()
WHERE tenant_id = $1 AND id = $2`
)

// SignIn starts a sign-in, in place of any that the account has under way. The
// tokens that it has go on working meanwhile.
func (s *Store) SignIn(ctx context.Context, tenant id.Tenant, server id.Server, account id.Account) (started SignIn, _ error) {
	r, last, err := s.readEarlier(ctx, tenant, server, account)
	if err != nil {
		return SignIn{}, err
	}
	if r.Auth.Grant == GrantClientCredentials {
		grant, err := s.clientCredentials(ctx, r, last)
		if err != nil {
			return SignIn{}, cannotSignIn(err)
		}
		return s.signedIn(ctx, r, account, grant)
	}
	page, pending, err := s.begin(ctx, r, last)
	if err != nil {
		return SignIn{}, cannotSignIn(err)
	}
	started.Account, err = s.changeAccount(ctx, r, account, pending.Client,
		sqlStoreSignIn, tenant, server, account, secrets.Hash(pending.State), s.seal(pending, r.oauthPlace("sign-in")))
	started.AuthorizationURL, started.ExpiresAt = page, pending.Expiry
	return started, err
}

func (s *Store) readEarlier(ctx context.Context, tenant id.Tenant, server id.Server, account id.Account) (r *record, last earlier, err error) {
	var client, tokens []byte
	err = s.change(ctx, tenant, server, func(tx pgx.Tx, _ Server, locked *record) error {
		r = locked
		return tx.QueryRow(ctx, sqlSelectEarlier, tenant, server, account).Scan(&client, &tokens, db.JSON{Value: &last.challenge})
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = fault.NotFound("account")
	}
	if err == nil && client != nil {
		err = s.unseal(client, r.oauthPlace("client"), &last.client)
	}
	// A step up asks for the old scopes too, or the new token would lose them.
	if err == nil && tokens != nil && last.challenge != nil {
		var grant oauth.Grant
		err = s.unseal(tokens, r.oauthPlace(account.String()), &grant)
		last.scopes = grant.Scopes
	}
	return r, last, err
}

func (s *Store) begin(ctx context.Context, r *record, last earlier) (page string, _ oauth.Pending, _ error) {
	ctx, cancel := context.WithTimeout(ctx, oauthTime)
	defer cancel()
	server, err := oauth.Discover(ctx, s.guard.Client(), r.secrets.URL, last.challenge)
	if err != nil {
		return "", oauth.Pending{}, err
	}
	client, err := oauth.Identify(ctx, s.guard.Client(), server, s.OAuthApp(), r.withOwnSecret(last.client))
	if errors.Is(err, oauth.ErrClientNeeded) {
		err = fmt.Errorf("%w; create one whose redirect address is %s, and save it as auth.client_id and auth.client_secret", err, s.OAuthApp().RedirectURL)
	}
	if err != nil {
		return "", oauth.Pending{}, err
	}
	return oauth.Begin(server, s.OAuthApp(), client, slices.Concat(last.scopes, r.Auth.Scopes))
}

func (s *Store) clientCredentials(ctx context.Context, r *record, last earlier) (oauth.Grant, error) {
	ctx, cancel := context.WithTimeout(ctx, oauthTime)
	defer cancel()
	server, err := oauth.Discover(ctx, s.guard.Client(), r.secrets.URL, last.challenge)
	if err != nil {
		return oauth.Grant{}, err
	}
	server.Scopes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(last.scopes, server.Scopes))))
	return oauth.ClientCredentials(ctx, s.guard.Client(), server, r.withOwnSecret(last.client), r.Auth.Scopes)
}

func cannotSignIn(err error) error { return fault.Invalid("auth", "cannot sign in: %.1000v", err) }

// FinishSignIn takes the query that the browser brings back, on any replica. The
// state in it is the caller's only credential, and is spent whatever the outcome.
func (s *Store) FinishSignIn(ctx context.Context, query url.Values) (SignIn, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), oauthTime+maxListTime+writeTime)
	defer cancel()
	var (
		tenant  id.Tenant
		server  id.Server
		account id.Account
		sealed  []byte
		pending oauth.Pending
	)
	switch err := s.db.AcrossTenants().QueryRow(ctx, sqlTakeSignIn, secrets.Hash(query.Get("state"))).Scan(&tenant, &server, &account, &sealed); {
	case errors.Is(err, pgx.ErrNoRows):
		return SignIn{}, errSignInGone
	case err != nil:
		return SignIn{}, fmt.Errorf("take a sign-in: %w", err)
	}
	_, r, err := s.read(ctx, tenant, server)
	if err != nil {
		return SignIn{}, err
	}
	if s.unseal(sealed, r.oauthPlace("sign-in"), &pending) != nil {
		return SignIn{}, errSignInGone
	}
	trading, cancel := context.WithTimeout(ctx, oauthTime)
	defer cancel()
	grant, err := oauth.Finish(trading, s.guard.Client(), pending, query)
	if err != nil {
		s.forgetRefusedClient(ctx, r, err)
		return SignIn{}, fault.Invalid("", "%.1000v", err)
	}
	return s.signedIn(ctx, r, account, grant)
}

// signedIn stores a new grant, and lists the tools of a server that has never been synced.
func (s *Store) signedIn(ctx context.Context, r *record, account id.Account, grant oauth.Grant) (done SignIn, err error) {
	done.Account, err = s.changeAccount(ctx, r, account, grant.Client, sqlStoreGrant, r.tenant, account, s.seal(grant, r.oauthPlace(account.String())))
	if err != nil || !r.SyncedAt.IsZero() {
		return done, err
	}
	_, err = s.Sync(ctx, r.tenant, r.ID)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		done.ListError, err = refusal.Message, nil
	}
	return done, err
}

// changeAccount runs a statement and remembers the client, unless the account has
// gone or the server has moved while the authorization server was being asked.
func (s *Store) changeAccount(ctx context.Context, r *record, account id.Account, client oauth.Client, sql string, args ...any) (changed Account, err error) {
	err = s.change(ctx, r.tenant, r.ID, func(tx pgx.Tx, found Server, now *record) error {
		if _, err := found.account(account); err != nil || now.oauthPlace("") != r.oauthPlace("") {
			return errSignInGone
		}
		var batch pgx.Batch
		batch.Queue(sql, args...)
		batch.Queue(sqlStoreClient, r.tenant, r.ID, s.seal(client, r.oauthPlace("client")))
		if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
			return fmt.Errorf("store a sign-in: %w", err)
		}
		if found.Accounts, err = selectAccounts(ctx, tx, r.tenant, r.ID); err == nil {
			changed, err = found.account(account)
		}
		return err
	})
	return changed, err
}

// forgetRefusedClient has the next sign-in register again. The tenant's own client
// stays, since what is stored ties its secret to one issuer.
func (s *Store) forgetRefusedClient(ctx context.Context, r *record, cause error) {
	if errors.Is(cause, oauth.ErrClientRefused) && r.Auth.ClientID == "" {
		if _, err := s.exec(ctx, r.tenant, sqlStoreClient, r.ID, nil); err != nil {
			_ = ours(ctx, "forget a refused OAuth client", err)
		}
	}
}
