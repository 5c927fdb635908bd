package accounts

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

const maxInvitations = 500

// Invitation is one that nobody has accepted yet.
type Invitation struct {
	ID        id.Link   `json:"id"`
	Email     string    `json:"email"`
	Role      Role      `json:"role" enum:"attendant,admin,owner"`
	Mailed    bool      `json:"mailed"`
	ExpiresAt time.Time `json:"expires_at"`
}

// InvitationInput describes a new invitation.
type InvitationInput struct {
	Email string `json:"email" maxLength:"254" example:"ana@padaria.example"`
	Role  Role   `json:"role" enum:"attendant,admin,owner"`
}

const (
	sqlPending     = `FROM links WHERE tenant_id = $1 AND kind = 'invite' AND expires_at > now()`
	sqlInvitations = `SELECT id, email, role, mailed, expires_at ` + sqlPending
	sqlMayInvite   = `
SELECT EXISTS (` + sqlTeam + ` AND u.email = $2), EXISTS (SELECT ` + sqlPending + ` AND email = $2 AND role = 'owner'), count(*) ` + sqlPending
	sqlReplaceInvitation = `DELETE ` + sqlPending + ` AND email = $2 AND id < $3`
)

// Invite offers a place in the caller's tenant, in place of any earlier offer to the
// address. Nobody joins without its link, and the reply is the same whether or not
// the address has an account.
func (s *Store) Invite(ctx context.Context, by Caller, in InvitationInput) (Issued, error) {
	email, err := ParseEmail("email", in.Email)
	if err != nil {
		return Issued{}, err
	}
	if err := s.mayInvite(ctx, by, email, in.Role); err != nil {
		return Issued{}, err
	}
	host, err := s.tenant(ctx, by.Tenant)
	if err != nil {
		return Issued{}, err
	}
	l := link{Kind: inviteLink, Email: email, Tenant: by.Tenant, Role: in.Role}
	issued, err := s.mail(ctx, by, l, invitationLetter(host.Locale, host.Name))
	if err == nil && !issued.Mailed {
		issued, err = s.issue(ctx, by, l)
	}
	if err == nil {
		_, err = s.db.AcrossTenants().Exec(ctx, sqlReplaceInvitation, by.Tenant, email, issued.ID)
	}
	return issued, err
}

func (s *Store) mayInvite(ctx context.Context, by Caller, email string, role Role) error {
	var (
		member, replacesOwner bool
		pending               int
	)
	if err := s.db.AcrossTenants().QueryRow(ctx, sqlMayInvite, by.Tenant, email).Scan(&member, &replacesOwner, &pending); err != nil {
		return err
	}
	if replacesOwner {
		role = Owner
	}
	switch err := by.Covers(role); {
	case err != nil:
		return err
	case member:
		return fault.Conflict("this person is already a member")
	case pending >= maxInvitations:
		return fault.Conflict("a tenant can have %d open invitations; revoke one first", maxInvitations)
	}
	return s.limitMail(ctx, by.Tenant, email)
}

// Invitations lists a tenant's open invitations, oldest first.
func (s *Store) Invitations(ctx context.Context, tenant id.Tenant, page db.Page) (db.List[Invitation], error) {
	return db.Listing[Invitation, id.Link]{
		SQL:  sqlInvitations + ` AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3`,
		Scan: pgx.RowToStructByPos[Invitation],
		Key:  func(i Invitation) id.Link { return i.ID },
	}.Read(ctx, s.db, tenant, page)
}

// Revoke withdraws an invitation.
func (s *Store) Revoke(ctx context.Context, by Caller, invitation id.Link) error {
	return s.db.InTenant(ctx, by.Tenant, func(tx pgx.Tx) error {
		found, err := find[Invitation](ctx, tx, `DELETE `+sqlPending+` AND id = $2 RETURNING id, email, role, mailed, expires_at`, by.Tenant, invitation)
		if err != nil {
			return err
		}
		if found.ID.IsZero() {
			return fault.NotFound("invitation")
		}
		return by.Covers(found.Role)
	})
}
