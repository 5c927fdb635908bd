package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/tenants"
)

func (a *api) registerTenants() {
	a.registerOperator()

	own := a.resource(forAdmins, "/tenant", "tenant", "Settings", "The settings of the tenant in which the call is made.")
	handle(own.with(forAttendants), route{method: http.MethodGet, name: "get-own-tenant", summary: "Get settings"},
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (tenants.Tenant, error) {
			return a.Tenants.Get(ctx, tenant)
		})
	handle(own, route{method: http.MethodPatch, name: "update-own-tenant", summary: "Update settings"},
		func(ctx context.Context, tenant id.Tenant, in *withBody[tenants.Patch]) (tenants.Tenant, error) {
			return a.Tenants.Update(ctx, tenant, in.Body)
		})

	keys := a.resource(forFullAdmins, "/api-keys", "API key", "API keys", "A key does what its scopes allow, in its tenant. Prosa keeps only its hash.")
	create(keys, func(ctx context.Context, _ id.Tenant, in tenants.KeyInput) (tenants.CreatedKey, error) {
		return a.Tenants.CreateKey(ctx, callerOf(ctx), in)
	}, "This reply is the only one that shows the key.")
	list(keys, a.Tenants.Keys)
	remove(keys, a.Tenants.RevokeKey, "The key stops working at once.")
}

func (a *api) registerOperator() {
	r := a.resource(forOperators, "/tenants", "tenant", "Tenants",
		"A tenant is one business, and sees nothing of the others. These calls are for whoever runs the installation.")
	create(r, a.createTenant, "This reply is the only one that shows the tenant's first API key.")
	list(r, func(ctx context.Context, _ id.Tenant, page db.Page) (db.List[tenants.Tenant], error) {
		return a.Tenants.List(ctx, page)
	})
	read(r, func(ctx context.Context, _, tenant id.Tenant) (tenants.Tenant, error) {
		return a.Tenants.Get(ctx, tenant)
	})
	update(r, func(ctx context.Context, _, tenant id.Tenant, patch tenants.Patch) (tenants.Tenant, error) {
		return a.Tenants.Update(ctx, tenant, patch)
	})
	remove(r, func(ctx context.Context, _, tenant id.Tenant) error {
		return a.Privacy.EraseTenant(ctx, tenant)
	}, "Erases the tenant and all that it has, conversations included, and its users who have no other. A large one is closed at once and erased in the background. This cannot be undone.")
	handle(r, route{
		method: http.MethodPost, path: "/{id}/api-keys", status: http.StatusCreated,
		name: "create-tenant-api-key", summary: "Give a tenant a key", about: "For a tenant that has lost or revoked all of its keys.",
	}, func(ctx context.Context, _ id.Tenant, in *withIDAndBody[id.Tenant, tenants.KeyInput]) (tenants.CreatedKey, error) {
		return a.Tenants.CreateKey(ctx, ownerOf(ctx, in.ID), in.Body)
	})
	handle(r, route{method: http.MethodPost, path: "/{id}/enter", name: "enter-tenant", summary: "Enter tenant",
		about: "Lets an operator who is signed in act there as an owner for 8 hours. The tenant's audit log shows it."}, a.enterTenant)
	a.registerOperatorLimits(r)
}
