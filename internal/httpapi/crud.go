package httpapi

import (
	"context"
	"net/http"
	"strings"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

// The five calls that most resources have. Each takes a store's method as it is,
// and optionally paragraphs for the reference.

func create[In, Out any](r resource, do func(context.Context, id.Tenant, In) (Out, error), about ...string) {
	call := r.standard(http.MethodPost, "", "Create", r.noun, about)
	call.status = http.StatusCreated
	handle(r, call, func(ctx context.Context, tenant id.Tenant, in *withBody[In]) (Out, error) {
		return do(ctx, tenant, in.Body)
	})
}

func list[Out any](r resource, do func(context.Context, id.Tenant, db.Page) (db.List[Out], error), about ...string) {
	handle(r, r.standard(http.MethodGet, "", "List", r.noun+"s", about),
		func(ctx context.Context, tenant id.Tenant, page *db.Page) (db.List[Out], error) {
			return do(ctx, tenant, *page)
		})
}

func read[ID, Out any](r resource, do func(context.Context, id.Tenant, ID) (Out, error), about ...string) {
	handle(r, r.standard(http.MethodGet, "/{id}", "Get", r.noun, about),
		func(ctx context.Context, tenant id.Tenant, in *withID[ID]) (Out, error) {
			return do(ctx, tenant, in.ID)
		})
}

func update[ID, In, Out any](r resource, do func(context.Context, id.Tenant, ID, In) (Out, error), about ...string) {
	handle(r, r.standard(http.MethodPatch, "/{id}", "Update", r.noun, about),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[ID, In]) (Out, error) {
			return do(ctx, tenant, in.ID, in.Body)
		})
}

func remove[ID any](r resource, do func(context.Context, id.Tenant, ID) error, about ...string) {
	handle(r, r.standard(http.MethodDelete, "/{id}", "Delete", r.noun, about),
		func(ctx context.Context, tenant id.Tenant, in *withID[ID]) (nothing, error) {
			return nothing{}, do(ctx, tenant, in.ID)
		})
}

func (resource) standard(method, path, verb, object string, about []string) route {
	summary := verb + " " + object
	return route{
		method: method, path: path, name: strings.ReplaceAll(strings.ToLower(summary), " ", "-"),
		summary: summary, about: strings.Join(about, "\n\n"),
	}
}
