package accounts

import (
	"context"
	"errors"
	"net/mail"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

const defaultLocale = "pt-BR"

// User is a person who can sign in.
type User struct {
	ID       id.User `json:"id"`
	Email    string  `json:"email" example:"ana@padaria.example"`
	Name     string  `json:"name" example:"Ana Souza"`
	Locale   string  `json:"locale" enum:"pt-BR,en"`
	Operator bool    `json:"operator" doc:"Runs the installation."`
}

// Me is a user as they see themselves.
type Me struct {
	User
	HasPassword bool         `json:"has_password" doc:"False for someone who has only come in by a sign-in link."`
	Memberships []Membership `json:"memberships"`
}

// Membership is a tenant in which a user may act.
type Membership struct {
	TenantID   id.Tenant `json:"tenant_id"`
	TenantName string    `json:"tenant_name"`
	Role       Role      `json:"role" enum:"attendant,admin,owner"`
	Visiting   bool      `json:"visiting" doc:"An operator has entered the tenant, for some hours."`
}

// UserPatch changes the fields that are not nil.
type UserPatch struct {
	Name   *string `json:"name,omitempty" minLength:"1" maxLength:"100"`
	Locale *string `json:"locale,omitempty" enum:"pt-BR,en"`
}

// PasswordChange replaces the caller's password.
type PasswordChange struct {
	Current  string `json:"current_password,omitzero" maxLength:"200" writeOnly:"true" doc:"Required if there is one."`
	Password string `json:"password" maxLength:"200" writeOnly:"true" doc:"At least 10 characters."`
}

// account is a user with what only this package sees. The zero value is nobody.
type account struct {
	User
	Password string
	// Verified says that no tenant's admin saw the link through which the password was set.
	Verified bool
}

// userColumns are in the order of User's fields.
const (
	userColumns    = `id, email, name, locale, operator`
	sqlAccountByID = `SELECT ` + userColumns + `, password, verified FROM users WHERE id = $1`
	sqlAccount     = `SELECT ` + userColumns + `, password, verified FROM users WHERE email = $1`
	// sqlBelongsNowhere is true of an account that is good for nothing any more.
	sqlBelongsNowhere = `NOT operator AND NOT EXISTS (SELECT FROM memberships WHERE user_id = users.id)`
)

type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
}

// find gives the one row of a query, or the zero value if it has none.
func find[T any](ctx context.Context, q querier, sql string, args ...any) (T, error) {
	rows, _ := q.Query(ctx, sql, args...)
	found, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[T])
	if errors.Is(err, pgx.ErrNoRows) {
		return found, nil
	}
	return found, err
}

// ParseEmail gives an address in the form in which it is stored and compared.
func ParseEmail(field, text string) (string, error) {
	email := strings.ToLower(strings.TrimSpace(text))
	parsed, err := mail.ParseAddress(email)
	// Beyond ASCII, two addresses can look the same.
	if err != nil || parsed.Address != email || strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		return "", fault.Invalid(field, "not an e-mail address such as ana@example.com")
	}
	return email, nil
}

const sqlMemberships = `
SELECT * FROM (
    SELECT DISTINCT ON (t.id) t.id, t.name, r.role, r.visiting FROM (` + sqlRoles + `) r JOIN tenants t ON t.id = r.tenant_id
    WHERE r.user_id = $1 ORDER BY t.id, r.visiting DESC
) m ORDER BY name, id`

// Me reads a user and their tenants.
func (s *Store) Me(ctx context.Context, user id.User) (Me, error) {
	found, err := find[account](ctx, s.db.AcrossTenants(), sqlAccountByID, user)
	if err != nil {
		return Me{}, err
	}
	rows, _ := s.db.AcrossTenants().Query(ctx, sqlMemberships, user)
	memberships, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Membership])
	return Me{User: found.User, HasPassword: found.Password != "", Memberships: memberships}, err
}

const sqlUpdateUser = `UPDATE users SET name = coalesce($2, name), locale = coalesce($3, locale) WHERE id = $1`

// UpdateMe changes a user's own name or language.
func (s *Store) UpdateMe(ctx context.Context, user id.User, patch UserPatch) (Me, error) {
	if _, err := s.db.AcrossTenants().Exec(ctx, sqlUpdateUser, user, patch.Name, patch.Locale); err != nil {
		return Me{}, err
	}
	return s.Me(ctx, user)
}

var errWrongPassword = fault.Invalid("current_password", "is not the account's password")

// ChangePassword ends all of the user's sessions, and returns a new one.
func (s *Store) ChangePassword(ctx context.Context, client Client, user id.User, change PasswordChange) (session Session, err error) {
	found, err := find[account](ctx, s.db.AcrossTenants(), sqlAccountByID, user)
	if err == nil && found.Password != "" {
		err = s.guess(ctx, client, found.Email, change.Current, found.Password, errWrongPassword)
	}
	if err != nil {
		return session, err
	}
	hash, err := newPassword(ctx, "password", change.Password, found.Email)
	if err != nil {
		return session, err
	}
	err = s.transact(ctx, func(tx pgx.Tx) error {
		if err := hold(ctx, tx, found); err != nil {
			return err
		}
		if err := setPassword(ctx, tx, found.User, hash, found.Verified); err != nil {
			return err
		}
		session, err = s.startSession(ctx, tx, found.User)
		return err
	})
	return session, err
}

var errChanged = fault.Conflict("the account has just changed; try again")

// hold locks an account and makes sure that it is still as it was seen. Passwords
// are too slow to check under the lock.
func hold(ctx context.Context, tx pgx.Tx, seen account) error {
	now, err := find[account](ctx, tx, sqlAccountByID+` FOR UPDATE`, seen.ID)
	if err == nil && (now.ID.IsZero() || now != seen) {
		return errChanged
	}
	return err
}

const sqlSetPassword = `
WITH signed_out AS (DELETE FROM sessions WHERE user_id = $1),
     voided AS (DELETE FROM links WHERE email = $2 AND kind <> 'invite')
UPDATE users SET password = $3, verified = $4 WHERE id = $1`

// setPassword also closes every other way into the account.
func setPassword(ctx context.Context, tx pgx.Tx, user User, hash string, verified bool) error {
	_, err := tx.Exec(ctx, sqlSetPassword, user.ID, user.Email, hash, verified)
	return err
}
