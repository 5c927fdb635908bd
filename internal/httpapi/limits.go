package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/tenants"
)

func (a *api) registerLimits(operator resource) {
	handle(operator, route{method: http.MethodPatch, path: "/{id}/limits", name: "update-tenant-limits", summary: "Set limits"},
		func(ctx context.Context, _ id.Tenant, in *withIDAndBody[id.Tenant, tenants.LimitsPatch]) (tenants.Tenant, error) {
			return a.Tenants.SetLimits(ctx, in.ID, in.Body)
		})
}
