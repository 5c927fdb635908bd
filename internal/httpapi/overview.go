package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/overview"
	"github.com/prosahq/prosa/internal/turns"
)

func (a *api) registerOverview() {
	r := a.resource(forAdmins, "", "tenant", "Overview", "How far a new tenant has come, and which tenants are in trouble.")
	handle(r, r.standard(http.MethodGet, "/checklist", "Get", "checklist", nil),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (overview.Checklist, error) {
			return a.Overview.Checklist(ctx, tenant)
		})
	handle(r.with(forOperators), r.standard(http.MethodGet, "/overview", "Get", "overview", []string{"Every tenant: the worst trouble first, and then the longest wait."}),
		func(ctx context.Context, _ id.Tenant, in *overview.Query) (db.List[overview.Tenant], error) {
			return a.Overview.Tenants(ctx, *in)
		})

	r = resource{api: a, access: forAdmins, path: "/mcp-servers", noun: "MCP server", tag: "MCP servers"}
	handle(r, r.standard(http.MethodGet, "/{id}/calls", "List", "MCP server calls", []string{
		"The newest 50 that agents made in the last 50 messages of the 500 most recently active conversations. Simulations are left out."}),
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Server]) (db.List[turns.ServerCall], error) {
			if _, err := a.MCPServers.Get(ctx, tenant, in.ID); err != nil {
				return db.List[turns.ServerCall]{}, err
			}
			return a.Traces.Calls(ctx, tenant, in.ID)
		})
}
