package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/tenants"
)

type tenantInput struct {
	tenants.Input
	Join       bool   `json:"join,omitzero" doc:"Makes you an owner. For an operator who is signed in."`
	OwnerEmail string `json:"owner_email,omitzero" maxLength:"254" doc:"Invites this person as an owner."`
}

type createdTenant struct {
	tenants.Created
	Invitation *accounts.Issued `json:"invitation,omitzero"`
}

func (a *api) createTenant(ctx context.Context, _ id.Tenant, in tenantInput) (created createdTenant, err error) {
	operator := callerOf(ctx)
	if in.Join && operator.User.IsZero() {
		return created, fault.Invalid("join", "needs an operator who is signed in, not the token")
	}
	if in.OwnerEmail != "" {
		if _, err := accounts.ParseEmail("owner_email", in.OwnerEmail); err != nil {
			return created, err
		}
	}
	if created.Created, err = a.Tenants.Create(ctx, in.Input); err == nil && in.Join {
		err = a.Accounts.AddOwner(ctx, operator.User, created.ID)
	}
	if err != nil || in.OwnerEmail == "" {
		return created, err
	}
	invitation, err := a.Accounts.Invite(ctx, ownerOf(ctx, created.ID), accounts.InvitationInput{Email: in.OwnerEmail, Role: accounts.Owner})
	created.Invitation = &invitation
	return created, err
}

// ownerOf is the calling operator, acting for a tenant.
func ownerOf(ctx context.Context, tenant id.Tenant) accounts.Caller {
	operator := callerOf(ctx)
	operator.Tenant, operator.Role = tenant, accounts.Owner
	return operator
}

func (a *api) enterTenant(ctx context.Context, _ id.Tenant, in *withID[id.Tenant]) (tenants.Tenant, error) {
	operator := callerOf(ctx).User
	if operator.IsZero() {
		return tenants.Tenant{}, forbidden("this call needs an operator who is signed in, not the token")
	}
	tenant, err := a.Tenants.Get(ctx, in.ID)
	if err != nil {
		return tenant, err
	}
	return tenant, a.Accounts.Enter(ctx, operator, in.ID)
}

func (a *api) registerOperators() {
	r := a.resource(forOperators, "/operators", "operator", "Operators", "The users who run the installation. They make the operator's calls with their cookie.")
	create(r, func(ctx context.Context, _ id.Tenant, in accounts.Recipient) (accounts.Issued, error) {
		return a.Accounts.SetupLink(ctx, callerOf(ctx), in)
	}, "Gives a setup link. Whoever redeems it within an hour sets a password for the address and becomes an operator.")
	list(r, func(ctx context.Context, _ id.Tenant, page db.Page) (db.List[accounts.User], error) {
		return a.Accounts.Operators(ctx, page)
	})
	handle(r, r.standard(http.MethodDelete, "/{id}", "Delete", "operator", []string{"The user is signed out, and keeps any memberships."}),
		func(ctx context.Context, _ id.Tenant, in *withID[id.User]) (accounts.User, error) {
			return a.Accounts.Depose(ctx, in.ID)
		})

	r = a.resource(forOperators, "/links", "link", "Links", "One-time links that an operator passes on. Each works for an hour.")
	handle(r, route{method: http.MethodPost, path: "/reset", name: "create-reset-link", summary: "Issue reset link", status: http.StatusCreated,
		about: "For any account. Make sure that whoever gets it owns the address."},
		func(ctx context.Context, _ id.Tenant, in *withBody[accounts.Recipient]) (accounts.Issued, error) {
			return a.Accounts.ResetLink(ctx, callerOf(ctx), in.Body)
		})
	handle(r, route{method: http.MethodPost, path: "/sign-in", name: "create-sign-in-link", summary: "Issue sign-in link", status: http.StatusCreated,
		about: "Signs its holder in with no password. Only the operator's token can ask for one."},
		func(ctx context.Context, _ id.Tenant, in *withBody[accounts.SignInLinkInput]) (accounts.Issued, error) {
			if !callerOf(ctx).User.IsZero() {
				return accounts.Issued{}, forbidden("this call needs the operator's token")
			}
			return a.Accounts.SignInLink(ctx, in.Body)
		})
}
