package accounts

import (
	"cmp"
	"context"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Status is what a sign-in page needs to know.
type Status struct {
	HasOperator bool `json:"has_operator" doc:"False until a setup link has been redeemed."`
	SendsMail   bool `json:"sends_mail"`
}

// Status tells how far the installation is set up.
func (s *Store) Status(ctx context.Context) (Status, error) {
	status := Status{SendsMail: s.mailer != nil}
	err := s.db.AcrossTenants().QueryRow(ctx, `SELECT EXISTS (SELECT FROM users WHERE operator)`).Scan(&status.HasOperator)
	return status, err
}

// SetupLink issues a link whose holder becomes an operator under the address, with a
// new password. Whoever had an account there before is signed out and gains nothing.
func (s *Store) SetupLink(ctx context.Context, by Caller, in Recipient) (Issued, error) {
	email, err := ParseEmail("email", in.Email)
	if err != nil {
		return Issued{}, err
	}
	return s.issue(ctx, by, link{Kind: setupLink, Email: email, Operator: true})
}

// ResetLink gives an operator a reset link for any account.
func (s *Store) ResetLink(ctx context.Context, by Caller, in Recipient) (Issued, error) {
	email, err := ParseEmail("email", in.Email)
	if err != nil {
		return Issued{}, err
	}
	found, err := find[account](ctx, s.db.AcrossTenants(), sqlAccount, email)
	if err != nil {
		return Issued{}, err
	}
	if found.ID.IsZero() {
		return Issued{}, fault.NotFound("user")
	}
	return s.issue(ctx, by, link{Kind: resetLink, Email: email})
}

// SignInLinkInput describes a link that signs its holder in with no password.
type SignInLinkInput struct {
	Email    string    `json:"email" maxLength:"254" doc:"An account is made if it has none."`
	Name     string    `json:"name,omitzero" maxLength:"100" doc:"For a new account."`
	TenantID id.Tenant `json:"tenant_id,omitzero" doc:"A tenant to join."`
	Role     Role      `json:"role,omitzero" enum:"attendant,admin,owner" doc:"The role there. owner unless given."`
	Operator bool      `json:"operator,omitzero" doc:"Makes the user an operator."`
}

// SignInLink issues a link that signs its holder in.
func (s *Store) SignInLink(ctx context.Context, in SignInLinkInput) (Issued, error) {
	email, err := ParseEmail("email", in.Email)
	if err == nil && !in.TenantID.IsZero() {
		_, err = s.tenant(ctx, in.TenantID)
	}
	if err != nil {
		return Issued{}, err
	}
	mailbox, _, _ := strings.Cut(email, "@")
	return s.issue(ctx, Caller{}, link{
		Kind: signInLink, Email: email, Name: cmp.Or(in.Name, mailbox), Tenant: in.TenantID, Role: cmp.Or(in.Role, Owner), Operator: in.Operator,
	})
}

const sqlOperators = `SELECT ` + userColumns + ` FROM users WHERE operator AND ($1::uuid IS NULL OR id > $1) ORDER BY id LIMIT $2`

// Operators lists the users who run the installation.
func (s *Store) Operators(ctx context.Context, page db.Page) (db.List[User], error) {
	var after id.User
	if err := page.After(&after); err != nil {
		return db.List[User]{}, err
	}
	rows, _ := s.db.AcrossTenants().Query(ctx, sqlOperators, after, page.Fetch())
	found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[User])
	return db.NewList(found, page, func(u User) id.User { return u.ID }), err
}

const sqlDepose = `
WITH visits AS (DELETE FROM visits WHERE user_id = $1), links AS (DELETE FROM links WHERE issuer_user = $1)
UPDATE users SET operator = false WHERE id = $1 AND operator RETURNING ` + userColumns

// Depose makes an operator an ordinary user, even the last: the operator's token can make another.
func (s *Store) Depose(ctx context.Context, user id.User) (deposed User, err error) {
	err = s.transact(ctx, func(tx pgx.Tx) error {
		if deposed, err = find[User](ctx, tx, sqlDepose, user); err != nil {
			return err
		}
		if deposed.ID.IsZero() {
			return fault.NotFound("operator")
		}
		return dismiss(ctx, tx, user)
	})
	return deposed, err
}

// AddOwner makes an operator the owner of a tenant that they have just created.
func (s *Store) AddOwner(ctx context.Context, operator id.User, tenant id.Tenant) error {
	_, err := s.db.AcrossTenants().Exec(ctx, sqlJoin, tenant, operator, Owner)
	return err
}

const sqlEnter = `
INSERT INTO visits (user_id, tenant_id, expires_at) SELECT id, $2, now() + interval '8 hours' FROM users WHERE id = $1 AND operator FOR SHARE
ON CONFLICT (user_id, tenant_id) DO UPDATE SET expires_at = excluded.expires_at`

// Enter lets an operator act as an owner of a tenant for 8 hours.
func (s *Store) Enter(ctx context.Context, operator id.User, tenant id.Tenant) error {
	_, err := s.db.AcrossTenants().Exec(ctx, sqlEnter, operator, tenant)
	return err
}
