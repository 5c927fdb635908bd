package accounts

import (
	"context"
	"log/slog"
	"time"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Forgot mails a reset link if the address has an account. Neither its answer nor
// its speed tells whether it has.
func (s *Store) Forgot(ctx context.Context, client Client, in Recipient) error {
	email, err := ParseEmail("email", in.Email)
	if err != nil {
		return err
	}
	if s.mailer == nil {
		return fault.Conflict("this installation sends no mail; ask an admin for a reset link")
	}
	// The window is shorter than a link's life, so whoever uses up the limit leaves working links in the mailbox.
	if err := s.charge(ctx, limit{"forgot " + client.network(), 20, guessWindow}, limit{"forgot " + email, 3, 30 * time.Minute}); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	s.mailing.Go(func() {
		found, err := find[account](ctx, s.db.AcrossTenants(), sqlAccount, email)
		if err == nil && !found.ID.IsZero() {
			_, err = s.mail(ctx, Caller{}, link{Kind: resetLink, Email: email}, resetLetter(found.Locale))
		}
		if err != nil {
			slog.ErrorContext(ctx, "a reset link was not issued", "error", err)
		}
	})
	return nil
}

// ResetMember mails a member a reset link. Failing that it hands the link to the
// caller, but only for someone whose account reaches nothing that the caller does not.
func (s *Store) ResetMember(ctx context.Context, by Caller, user id.User) (Issued, error) {
	if _, err := colleague(ctx, s.db.AcrossTenants(), by, user); err != nil {
		return Issued{}, err
	}
	found, err := find[account](ctx, s.db.AcrossTenants(), sqlAccountByID, user)
	if err == nil {
		err = s.limitMail(ctx, by.Tenant, found.Email)
	}
	if err != nil {
		return Issued{}, err
	}
	l := link{Kind: resetLink, Email: found.Email, Tenant: by.Tenant, Role: by.Role}
	if issued, err := s.mail(ctx, by, l, resetLetter(found.Locale)); err != nil || issued.Mailed {
		return issued, err
	}
	confined, err := confinedTo(ctx, s.db.AcrossTenants(), user, by.Tenant, by.Role)
	if err != nil {
		return Issued{}, err
	}
	if !confined {
		return Issued{}, fault.Conflict("this account is also used outside this tenant, and no mail could be sent; ask an operator for the link")
	}
	return s.issue(ctx, by, l)
}

const sqlOnlyRole = `
SELECT m.role FROM memberships m JOIN users u ON u.id = m.user_id
WHERE m.user_id = $1 AND m.tenant_id = $2 AND NOT u.operator
  AND NOT EXISTS (SELECT FROM memberships WHERE user_id = $1 AND tenant_id <> $2)`

// confinedTo reports whether all that a user has is a role in tenant that is no higher than most.
func confinedTo(ctx context.Context, q querier, user id.User, tenant id.Tenant, most Role) (bool, error) {
	only, err := find[struct{ Role Role }](ctx, q, sqlOnlyRole, user, tenant)
	return only.Role != "" && most.AtLeast(only.Role), err
}
