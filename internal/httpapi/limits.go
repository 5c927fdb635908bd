package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/limits"
	"github.com/prosahq/prosa/internal/tenants"
)

func (a *api) registerLimits() {
	r := a.resource(forAdmins, "/limits", "budget", "Limits", "What the operator allows the tenant, and how much of it is used.")
	handle(r, route{method: http.MethodGet, name: "get-limits", summary: "Get limits and use"},
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (limits.Standing, error) {
			return a.Limits.Standing(ctx, tenant)
		})
	handle(r, route{method: http.MethodPut, path: "/budget", name: "set-budget", summary: "Set own budget",
		about: "A monthly budget for models, which holds as well as the operator's. An empty object is none."},
		func(ctx context.Context, tenant id.Tenant, in *withBody[tenants.Budget]) (limits.Standing, error) {
			return a.Limits.SetOwnBudget(ctx, tenant, in.Body)
		})
}

func (a *api) registerOperatorLimits(r resource) {
	handle(r, route{method: http.MethodGet, path: "/{id}/limits", name: "get-tenant-limits", summary: "Get limits and use"},
		func(ctx context.Context, _ id.Tenant, in *withID[id.Tenant]) (limits.Standing, error) {
			return a.Limits.Standing(ctx, in.ID)
		})
	handle(r, route{method: http.MethodPatch, path: "/{id}/limits", name: "update-tenant-limits", summary: "Set limits"},
		func(ctx context.Context, _ id.Tenant, in *withIDAndBody[id.Tenant, tenants.LimitsPatch]) (tenants.Tenant, error) {
			return a.Limits.Set(ctx, in.ID, in.Body)
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/suspend", name: "suspend-tenant", summary: "Suspend tenant",
		about: "Customers' messages are still stored, but no model is called and nothing is sent. The tenant's people can read, export and erase."},
		func(ctx context.Context, _ id.Tenant, in *withIDAndBody[id.Tenant, limits.SuspendInput]) (tenants.Tenant, error) {
			return a.Limits.Suspend(ctx, in.ID, in.Body)
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/resume", name: "resume-tenant", summary: "Resume tenant",
		about: "Ends a suspension. Agents answer the customers who wrote in the last 24 hours, and the others wait for a person."},
		func(ctx context.Context, _ id.Tenant, in *withID[id.Tenant]) (tenants.Tenant, error) {
			return a.Limits.Resume(ctx, in.ID)
		})
}
