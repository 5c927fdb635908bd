package accounts

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
)

// SessionLife is how long a session lasts if it is used at least every 14 days.
const SessionLife = 90 * 24 * time.Hour

const sqlSessionLive = `sessions.used_at > now() - interval '14 days' AND sessions.created_at > now() - interval '90 days'`

// Session is what a browser keeps after signing in.
type Session struct {
	Token string
	// Pass outlasts the session and admits nobody. It gives the browser its own allowance of wrong passwords.
	Pass string
	User User
	// Joined is the tenant that a link has just put the user in, if any.
	Joined id.Tenant
}

// Credentials sign a user in.
type Credentials struct {
	Email    string `json:"email" maxLength:"254"`
	Password string `json:"password" maxLength:"200" writeOnly:"true"`
}

// SignIn starts a session. An unknown address fails as a wrong password does.
func (s *Store) SignIn(ctx context.Context, client Client, in Credentials) (session Session, err error) {
	email, err := ParseEmail("email", in.Email)
	if err != nil {
		return session, err
	}
	found, err := find[account](ctx, s.db.AcrossTenants(), sqlAccount, email)
	if err != nil {
		return session, err
	}
	wrong := &fault.Error{Kind: fault.KindUnauthorized, Message: "the e-mail address or the password is wrong"}
	if err := s.guess(ctx, client, email, in.Password, found.Password, wrong); err != nil {
		return session, err
	}
	err = s.transact(ctx, func(tx pgx.Tx) error {
		if err := hold(ctx, tx, found); err != nil {
			return err
		}
		session, err = s.startSession(ctx, tx, found.User)
		return err
	})
	return session, err
}

// sqlStartSession keeps a user's 50 most recent sessions.
const sqlStartSession = `
WITH oldest AS (DELETE FROM sessions WHERE hash IN (SELECT hash FROM sessions WHERE user_id = $2 ORDER BY used_at DESC OFFSET 49))
INSERT INTO sessions (hash, user_id) VALUES ($1, $2)`

func (s *Store) startSession(ctx context.Context, tx pgx.Tx, user User) (Session, error) {
	session := Session{Token: secrets.Token(""), Pass: s.pass(user.Email), User: user}
	_, err := tx.Exec(ctx, sqlStartSession, secrets.Hash(session.Token), user.ID)
	return session, err
}

// SignOut ends a session.
func (s *Store) SignOut(ctx context.Context, token string) error {
	_, err := s.db.AcrossTenants().Exec(ctx, `DELETE FROM sessions WHERE hash = $1`, secrets.Hash(token))
	return err
}

// sqlRoles gives every role that a user has in a tenant. A visit outranks a membership.
const sqlRoles = `
SELECT tenant_id, user_id, role, false AS visiting FROM memberships
UNION ALL SELECT tenant_id, user_id, 'owner', true FROM visits WHERE expires_at > now()`

const (
	sqlAuthenticate = `
SELECT u.id, u.name, u.operator, sessions.used_at < now() - interval '1 hour',
       coalesce((SELECT role FROM (` + sqlRoles + `) r WHERE user_id = u.id AND tenant_id = $2 ORDER BY visiting DESC LIMIT 1), ''), ` + SQLAllowed + `
FROM sessions JOIN users u ON u.id = sessions.user_id LEFT JOIN tenants t ON t.id = $2 WHERE hash = $1 AND ` + sqlSessionLive
	sqlTouchSession = `UPDATE sessions SET used_at = now() WHERE hash = $1`
)

// Authenticate finds a session's user. The caller has the tenant, and a role, only
// if the user may act in it. Nothing is cached, so a change holds at once.
func (s *Store) Authenticate(ctx context.Context, token string, tenant id.Tenant) (Caller, error) {
	caller, hash, stale := Caller{Scopes: []Scope{ScopeFull}}, secrets.Hash(token), false
	err := s.db.AcrossTenants().QueryRow(ctx, sqlAuthenticate, hash, tenant).
		Scan(&caller.User, &caller.Name, &caller.Operator, &stale, &caller.Role, &caller.RequestsPerMinute, &caller.Suspended)
	if errors.Is(err, pgx.ErrNoRows) {
		return Caller{}, &fault.Error{Kind: fault.KindUnauthorized, Message: "the session has ended; sign in again"}
	}
	if err == nil && stale {
		_, err = s.db.AcrossTenants().Exec(ctx, sqlTouchSession, hash)
	}
	if caller.Role != "" {
		caller.Tenant = tenant
	}
	return caller, err
}
