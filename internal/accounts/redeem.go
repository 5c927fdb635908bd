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

// Redemption spends a link. Its [Offer] says which fields are needed; the others are ignored.
type Redemption struct {
	Token    string `json:"token" maxLength:"100" writeOnly:"true"`
	Name     string `json:"name,omitzero" maxLength:"100"`
	Locale   string `json:"locale,omitzero" enum:"pt-BR,en" doc:"For a new account. pt-BR unless given."`
	Current  string `json:"current_password,omitzero" maxLength:"200" writeOnly:"true"`
	Password string `json:"password,omitzero" maxLength:"200" writeOnly:"true" doc:"At least 10 characters."`
}

// Redeem does what a link offers, once, and signs its holder in. A refusal does not spend it.
func (s *Store) Redeem(ctx context.Context, client Client, in Redemption) (session Session, err error) {
	l, found, err := s.open(ctx, in.Token)
	if err != nil {
		return session, err
	}
	hash, err := s.prove(ctx, client, l.offer(found), found, in)
	if err != nil {
		return session, err
	}
	err = s.transact(ctx, func(tx pgx.Tx) error {
		user := found.User
		if user.ID.IsZero() {
			user = User{ID: id.New[id.User](), Email: l.Email, Name: cmp.Or(l.Name, strings.TrimSpace(in.Name)), Locale: cmp.Or(in.Locale, defaultLocale)}
			err = createUser(ctx, tx, user, l.private())
		} else {
			err = l.check(ctx, tx, found)
		}
		if err == nil {
			err = l.spend(ctx, tx, user.ID)
		}
		if err == nil && hash != "" {
			err = setPassword(ctx, tx, user, hash, l.private())
		}
		if err != nil {
			return err
		}
		user.Operator = user.Operator || l.Operator
		session, err = s.startSession(ctx, tx, user)
		return err
	})
	if l.joins() {
		session.Joined = l.Tenant
	}
	return session, err
}

// prove checks what an offer asks for, and returns the hash of the new password if it asks for one.
func (s *Store) prove(ctx context.Context, client Client, offer Offer, found account, in Redemption) (string, error) {
	if offer.NeedsName && strings.TrimSpace(in.Name) == "" {
		return "", fault.Invalid("name", "is required for a new account")
	}
	if offer.NeedsCurrentPassword {
		if err := s.guess(ctx, client, found.Email, in.Current, found.Password, errWrongPassword); err != nil {
			return "", err
		}
	}
	if !offer.NeedsPassword {
		return "", nil
	}
	if offer.NeedsCurrentPassword && normal(in.Password) == normal(in.Current) {
		return "", fault.Invalid("password", "must differ from the current one, which another tenant's admin may know")
	}
	return newPassword(ctx, "password", in.Password, offer.Email)
}

const sqlCreateUser = `INSERT INTO users (id, email, name, locale, password, verified) VALUES ($1, $2, $3, $4, '', $5)`

func createUser(ctx context.Context, tx pgx.Tx, user User, verified bool) error {
	_, err := tx.Exec(ctx, sqlCreateUser, user.ID, user.Email, user.Name, user.Locale, verified)
	if db.Violates(err, "users_email_key") {
		return errChanged
	}
	return err
}

// check locks the link's account and asks whether the link is still safe for it:
// the user may have joined a tenant, or risen, since it was issued.
func (l link) check(ctx context.Context, tx pgx.Tx, to account) error {
	if err := hold(ctx, tx, to); err != nil {
		return err
	}
	switch {
	case l.Kind == signInLink && !to.Verified && (l.Operator || l.joins()):
		return fault.Conflict("a tenant's admin may know this account's password; use an invitation or a setup link")
	case l.Kind == resetLink && !l.private():
		confined, err := confinedTo(ctx, tx, to.ID, l.Tenant, l.Role)
		if err == nil && !confined {
			return errSpent
		}
		return err
	}
	return nil
}

const sqlJoin = `INSERT INTO memberships (tenant_id, user_id, role) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`

// spend deletes the link and grants what it carries.
func (l link) spend(ctx context.Context, tx pgx.Tx, user id.User) error {
	deleted, err := tx.Exec(ctx, `DELETE FROM links WHERE id = $1`, l.ID)
	if err == nil && deleted.RowsAffected() == 0 {
		return errSpent
	}
	if err == nil && l.joins() {
		_, err = tx.Exec(ctx, sqlJoin, l.Tenant, user, l.Role)
	}
	if err == nil && l.Operator {
		_, err = tx.Exec(ctx, `UPDATE users SET operator = true WHERE id = $1`, user)
	}
	return err
}
