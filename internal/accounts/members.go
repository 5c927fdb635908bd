package accounts

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Member is a user in one tenant.
type Member struct {
	ID       id.User   `json:"id" doc:"The user's."`
	Name     string    `json:"name" example:"Ana Souza"`
	Email    string    `json:"email,omitzero" doc:"Shown to those who manage the team."`
	Role     Role      `json:"role" enum:"attendant,admin,owner"`
	JoinedAt time.Time `json:"joined_at"`
}

// MemberPatch gives a member another role.
type MemberPatch struct {
	Role Role `json:"role" enum:"attendant,admin,owner"`
}

const (
	sqlTeam    = `SELECT u.id, u.name, u.email, m.role, m.created_at FROM memberships m JOIN users u ON u.id = m.user_id WHERE m.tenant_id = $1`
	sqlMember  = sqlTeam + ` AND m.user_id = $2`
	sqlMembers = sqlTeam + ` AND ($2::uuid IS NULL OR m.user_id > $2) ORDER BY m.user_id LIMIT $3`
)

// Members lists the caller's team.
func (s *Store) Members(ctx context.Context, by Caller, page db.Page) (db.List[Member], error) {
	members, err := db.Listing[Member, id.User]{
		SQL:  sqlMembers,
		Scan: pgx.RowToStructByPos[Member],
		Key:  func(m Member) id.User { return m.ID },
	}.Read(ctx, s.db, by.Tenant, page)
	if !by.Role.AtLeast(Admin) || !slices.Contains(by.Scopes, ScopeFull) {
		for i := range members.Items {
			members.Items[i].Email = ""
		}
	}
	return members, err
}

// Covers refuses a caller whose role is below the one that it would give or touch.
func (c Caller) Covers(role Role) error {
	if c.Role.AtLeast(role) {
		return nil
	}
	return &fault.Error{Kind: fault.KindForbidden, Message: "only an " + string(role) + " can make or change an " + string(role)}
}

// colleague finds a member whom the caller may touch.
func colleague(ctx context.Context, q querier, by Caller, user id.User) (Member, error) {
	member, err := find[Member](ctx, q, sqlMember, by.Tenant, user)
	if err != nil {
		return member, err
	}
	if member.ID.IsZero() {
		return member, fault.NotFound("member")
	}
	return member, by.Covers(member.Role)
}

const (
	sqlLockTenant = `SELECT FROM tenants WHERE id = $1 FOR NO KEY UPDATE`
	sqlOtherOwner = `SELECT EXISTS (SELECT FROM memberships WHERE tenant_id = $1 AND user_id <> $2 AND role = 'owner')`
	// sqlStepDown leaves a member no way back up: no link that they issued, and no owner's key.
	sqlStepDown = `
WITH lowered AS (UPDATE api_keys SET role = 'admin' WHERE tenant_id = $1 AND made_by = $2 RETURNING id)
DELETE FROM links WHERE tenant_id = $1 AND (issuer_user = $2 OR issuer_key IN (SELECT id FROM lowered))`
)

// prepareMove checks that a member may go to a role, or with none may leave.
func prepareMove(ctx context.Context, tx pgx.Tx, by Caller, user id.User, to Role) (Member, error) {
	if _, err := tx.Exec(ctx, sqlLockTenant, by.Tenant); err != nil {
		return Member{}, err
	}
	member, err := colleague(ctx, tx, by, user)
	if err != nil {
		return member, err
	}
	if to.AtLeast(member.Role) {
		return member, by.Covers(to)
	}
	var otherOwner bool
	if err := tx.QueryRow(ctx, sqlOtherOwner, by.Tenant, user).Scan(&otherOwner); err != nil {
		return member, err
	}
	if member.Role == Owner && !otherOwner {
		return member, fault.Conflict("this is the tenant's only owner; make another first")
	}
	if _, err := tx.Exec(ctx, sqlAccountByID+` FOR UPDATE`, user); err != nil {
		return member, err
	}
	_, err = tx.Exec(ctx, sqlStepDown, by.Tenant, user)
	return member, err
}

const sqlSetRole = `UPDATE memberships SET role = $3 WHERE tenant_id = $1 AND user_id = $2`

// SetRole changes a member's role.
func (s *Store) SetRole(ctx context.Context, by Caller, user id.User, patch MemberPatch) (member Member, err error) {
	err = s.transact(ctx, func(tx pgx.Tx) error {
		if member, err = prepareMove(ctx, tx, by, user, patch.Role); err != nil {
			return err
		}
		member.Role = patch.Role
		_, err = tx.Exec(ctx, sqlSetRole, by.Tenant, user, patch.Role)
		return err
	})
	return member, err
}

const sqlLeave = `
WITH voided AS (DELETE FROM links WHERE tenant_id = $1 AND email = $3)
DELETE FROM memberships WHERE tenant_id = $1 AND user_id = $2`

// Remove takes a member out of the caller's tenant, and returns who it was.
func (s *Store) Remove(ctx context.Context, by Caller, user id.User) (member Member, err error) {
	err = s.transact(ctx, func(tx pgx.Tx) error {
		if member, err = prepareMove(ctx, tx, by, user, ""); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, sqlLeave, by.Tenant, user, member.Email); err != nil {
			return err
		}
		return dismiss(ctx, tx, user)
	})
	return member, err
}

const sqlDismiss = `
WITH signed_out AS (DELETE FROM sessions WHERE user_id = $1)
DELETE FROM users WHERE id = $1 AND ` + sqlBelongsNowhere

// dismiss ends the sessions of a user who has lost a place, and the account if it was the last.
func dismiss(ctx context.Context, tx pgx.Tx, user id.User) error {
	_, err := tx.Exec(ctx, sqlDismiss, user)
	return err
}

// MemberName gives the name of one of a tenant's members.
func (s *Store) MemberName(ctx context.Context, tenant id.Tenant, user id.User) (name string, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		member, err := colleague(ctx, tx, Caller{Tenant: tenant, Role: Owner}, user)
		name = member.Name
		return err
	})
	return name, err
}

const (
	sqlLockTeam = `SELECT id FROM users WHERE id IN (SELECT user_id FROM memberships WHERE tenant_id = $1) ORDER BY id FOR UPDATE`
	sqlDisband  = `
WITH gone AS (DELETE FROM users WHERE id = ANY ($1) AND ` + sqlBelongsNowhere + ` RETURNING id, email),
     unlinked AS (DELETE FROM links WHERE kind = 'reset' AND email IN (SELECT email FROM gone))
SELECT coalesce(array_agg(id), '{}'), coalesce(array_agg(email), '{}') FROM gone`
)

// Disband removes all of a tenant's members, and gives those who had no other place and so lost
// their accounts. tx sees across tenants, and has locked this one.
func Disband(ctx context.Context, tx pgx.Tx, tenant id.Tenant) (users []id.User, emails []string, err error) {
	rows, _ := tx.Query(ctx, sqlLockTeam, tenant)
	team, err := pgx.CollectRows(rows, pgx.RowTo[id.User])
	if err == nil {
		_, err = tx.Exec(ctx, `DELETE FROM memberships WHERE tenant_id = $1`, tenant)
	}
	if err == nil {
		err = tx.QueryRow(ctx, sqlDisband, team).Scan(&users, &emails)
	}
	return users, emails, err
}
