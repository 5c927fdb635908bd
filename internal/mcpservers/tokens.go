package mcpservers

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/singleflight"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpclient/oauth"
)

const (
	// refreshLease outlasts a token request, so that only a dead process's lapses.
	refreshLease = oauthTime + 10*time.Second
	refreshPoll  = 50 * time.Millisecond
	// refreshRetry is how long a token that still works is used when it cannot be replaced.
	refreshRetry = 5 * time.Second
)

// errNeedsSignIn is worded for the model, which must not ask the customer to sign in.
var errNeedsSignIn = errors.New("someone at the business must sign in to this server")

// tokenFunc is [mcpclient.Config.Token].
type tokenFunc = func(ctx context.Context, rejected string) (string, error)

// tokenFunc is nil without OAuth.
func (s *Store) tokenFunc(r *record, account id.Account) tokenFunc {
	if r.Auth.Type != AuthOAuth {
		return nil
	}
	return (&tokens{store: s, record: r, account: account, place: r.oauthPlace(account.String())}).get
}

// tokens supplies one account's access token. A refresh token may work only once,
// so one process refreshes, under a lease and outside any transaction.
type tokens struct {
	store   *Store
	record  *record
	account id.Account
	place   string

	cached   atomic.Pointer[oauth.Grant]
	renewing singleflight.Group
}

func (t *tokens) get(ctx context.Context, rejected string) (string, error) {
	if grant := t.cached.Load(); grant != nil && isFresh(grant, rejected) {
		return grant.AccessToken, nil
	}
	// A caller that leaves must not cut a refresh short: its result would be lost.
	renewed := make(chan error, 1)
	t.store.background.Go(func() {
		_, err, _ := t.renewing.Do(rejected, func() (any, error) {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*refreshLease+oauthTime)
			defer cancel()
			return nil, t.renew(ctx, rejected)
		})
		renewed <- err
	})
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-renewed:
		if err != nil {
			return "", err
		}
		return t.cached.Load().AccessToken, nil
	}
}

func isFresh(grant *oauth.Grant, rejected string) bool {
	return grant.AccessToken != rejected && !grant.Stale(time.Now())
}

// renew caches a token that works: the stored one, another process's, or a new one.
func (t *tokens) renew(ctx context.Context, rejected string) error {
	for {
		grant, sealed, leased, err := t.claim(ctx, rejected)
		if err != nil {
			return err
		}
		works := grant.AccessToken != rejected && (grant.Expiry.IsZero() || time.Now().Before(grant.Expiry))
		if leased {
			var next *oauth.Grant
			next, err = t.refresh(ctx, grant, sealed, works)
			switch {
			case next != nil:
				t.cached.Store(next)
				return nil
			case err == nil:
				continue
			}
		}
		if works {
			if soon := time.Now().Add(refreshRetry); grant.Stale(time.Now()) && soon.Before(grant.Expiry) {
				grant.RefreshAt = soon
			}
			t.cached.Store(&grant)
			return nil
		}
		if err != nil {
			return err
		}
		pause(ctx, refreshPoll)
	}
}

const (
	sqlLockTokens = `
SELECT tokens, problem, coalesce(refreshing_until > clock_timestamp(), false)
FROM mcp_accounts WHERE tenant_id = $1 AND id = $2 FOR NO KEY UPDATE`
	sqlLeaseTokens = `UPDATE mcp_accounts SET refreshing_until = clock_timestamp() + $3 WHERE tenant_id = $1 AND id = $2`

	// Naming the old tokens keeps a slow refresh from undoing a new sign-in.
	sqlEndRefresh = `
UPDATE mcp_accounts SET tokens = $4, problem = coalesce(nullif($5, ''), problem), refreshing_until = NULL
WHERE tenant_id = $1 AND id = $2 AND tokens = $3`
)

// claim reads the grant, and takes the lease if it needs a refresh that nobody is making.
func (t *tokens) claim(ctx context.Context, rejected string) (grant oauth.Grant, sealed []byte, leased bool, err error) {
	tenant := t.record.tenant
	err = t.store.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		var (
			problem string
			taken   bool
		)
		switch err := tx.QueryRow(ctx, sqlLockTokens, tenant, t.account).Scan(&sealed, &problem, &taken); {
		case errors.Is(err, pgx.ErrNoRows):
			return errNeedsSignIn
		case err != nil:
			return err
		case sealed == nil:
			return fmt.Errorf("%w (%s)", errNeedsSignIn, problem)
		case t.store.unseal(sealed, t.place, &grant) != nil:
			return errors.New("the tokens were sealed for other settings")
		case taken || isFresh(&grant, rejected):
			return nil
		}
		leased = true
		_, err := tx.Exec(ctx, sqlLeaseTokens, tenant, t.account, refreshLease)
		return err
	})
	if err != nil && !errors.Is(err, errNeedsSignIn) {
		err = ours(ctx, "read the account's tokens", err)
	}
	return grant, sealed, leased, err
}

// refresh ends the lease with the new grant, or with why there is none. It returns
// neither a grant nor an error if the account has changed meanwhile.
func (t *tokens) refresh(ctx context.Context, old oauth.Grant, sealed []byte, works bool) (*oauth.Grant, error) {
	asking, cancel := context.WithTimeout(ctx, oauthTime)
	defer cancel()
	old.Client = t.record.withOwnSecret(old.Client)
	grant, failure := oauth.Refresh(asking, t.store.guard.Client(), old)

	next, problem := sealed, ""
	if failure == nil {
		next = t.store.seal(grant, t.place)
	} else if errors.Is(failure, oauth.ErrSignInNeeded) && (!works || old.RefreshToken != "") {
		next, problem = nil, db.Text(failure.Error())
		failure = fmt.Errorf("%w (%w)", errNeedsSignIn, failure)
		t.store.forgetRefusedClient(ctx, t.record, failure)
	}
	for {
		stored, err := t.store.exec(ctx, t.record.tenant, sqlEndRefresh, t.account, sealed, next, problem)
		switch {
		case db.Unavailable(err) && pause(ctx, refreshPoll):
		case err != nil:
			return nil, ours(ctx, "store the account's tokens", err)
		case stored == 0:
			return nil, nil //nolint:nilnil // as the comment above says
		case failure != nil:
			return nil, failure
		default:
			return &grant, nil
		}
	}
}

const sqlAskForScopes = `
UPDATE mcp_accounts SET problem = $3, challenge = $4::text::json WHERE tenant_id = $1 AND id = $2 AND tokens IS NOT NULL AND problem <> $3`

// concernsAccount reports whether a failure calls for a sign-in, and is no fault of the
// server's. An account that lacks a scope is flagged, and keeps its tokens for the other tools.
func (s *Store) concernsAccount(ctx context.Context, r *record, account id.Account, failure *mcpclient.Error) bool {
	if r.Auth.Type != AuthOAuth || failure.Challenge == nil || failure.Challenge.Error != "insufficient_scope" {
		return errors.Is(failure, errNeedsSignIn)
	}
	problem := db.Text(fmt.Sprintf("the server asks for more permissions: %.300s", strings.Join(failure.Challenge.Scopes, " ")))
	if _, err := s.exec(ctx, r.tenant, sqlAskForScopes, account, problem, db.JSON{Value: failure.Challenge}); err != nil {
		_ = ours(ctx, "flag an account", err)
	}
	failure.Message = fmt.Sprintf("%v (%s)", errNeedsSignIn, failure.Message)
	return true
}
