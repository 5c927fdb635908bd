package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

func (a *api) registerTeam() {
	r := a.resource(forFullAdmins, "/members", "member", "Team",
		"The tenant's people: attendants work in the inbox, admins also set it up, and only owners make or change owners.")
	list(r.with(forAttendants), func(ctx context.Context, _ id.Tenant, page db.Page) (db.List[accounts.Member], error) {
		return a.Accounts.Members(ctx, callerOf(ctx), page)
	})
	update(r, func(ctx context.Context, _ id.Tenant, user id.User, patch accounts.MemberPatch) (accounts.Member, error) {
		return a.Accounts.SetRole(ctx, callerOf(ctx), user, patch)
	}, "The only owner cannot step down.")
	handle(r, r.standard(http.MethodDelete, "/{id}", "Delete", "member", []string{"Signs the user out, returns their conversations to the waiting queue, and deletes the account if this was its only tenant."}),
		func(ctx context.Context, tenant id.Tenant, in *withID[id.User]) (accounts.Member, error) {
			member, err := a.Accounts.Remove(ctx, callerOf(ctx), in.ID)
			if err == nil {
				_ = a.Inbox.ReturnOrphans(ctx, tenant) // the worker returns any that this misses
			}
			return member, err
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/reset-link", name: "reset-member-password", summary: "Issue reset link", status: http.StatusCreated,
		about: "Mails it. Without mail it is given to you, unless the user also belongs to another tenant or is an operator (409)."},
		func(ctx context.Context, _ id.Tenant, in *withID[id.User]) (accounts.Issued, error) {
			return a.Accounts.ResetMember(ctx, callerOf(ctx), in.ID)
		})

	r = a.resource(forFullAdmins, "/invitations", "invitation", "Invitations", "A link that lets one person join the team, once, within 7 days.")
	create(r, func(ctx context.Context, _ id.Tenant, in accounts.InvitationInput) (accounts.Issued, error) {
		return a.Accounts.Invite(ctx, callerOf(ctx), in)
	}, "Mails the link, or without mail gives it to you. It replaces any earlier one for the address.")
	list(r, a.Accounts.Invitations)
	remove(r, func(ctx context.Context, _ id.Tenant, invitation id.Link) error {
		return a.Accounts.Revoke(ctx, callerOf(ctx), invitation)
	})
}
