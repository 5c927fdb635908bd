package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpservers"
)

func (a *api) registerMCPServers() {
	r := a.resource(tenantKey, "/mcp-servers", "MCP server", "MCP servers",
		"A server whose tools agents can call. Agents know its tools as they were at the last sync.")
	create(r, a.MCPServers.Create, "Lists the server's tools at once, and answers 422 with the cause if it cannot. "+
		"A tool that Prosa cannot use is kept with its `problem`.")
	list(r, a.MCPServers.List, "Leaves out the tools: get a server to see them.")
	read(r, a.MCPServers.Get)
	update(r, a.MCPServers.Update, "Does not contact the server or change its tools. "+
		"A `url` on another host or port needs `auth.token` and the values of `headers` again.")
	remove(r, a.MCPServers.Delete, "Answers 409, with their names, while agents use the server.")
	handle(r, route{
		method: http.MethodPost, path: "/test", name: "test-mcp-server", summary: "Test MCP server",
		about: "Lists a server's tools and saves nothing. Answers 200 even when the server is broken or its address is refused.",
	}, func(ctx context.Context, _ id.Tenant, in *withBody[mcpservers.TestInput]) (mcpservers.TestResult, error) {
		return a.MCPServers.Test(ctx, in.Body)
	})
	handle(r, route{
		method: http.MethodPost, path: "/{id}/sync", name: "sync-mcp-server", summary: "Sync MCP server",
		about: "Stores the server's present tools, which agents use at once, and says what changed. " +
			"A binding that no longer fits its tool gets a `problem` and is not offered to the model.",
	}, func(ctx context.Context, tenant id.Tenant, in *withID[id.Server]) (mcpservers.Synced, error) {
		return a.MCPServers.Sync(ctx, tenant, in.ID)
	})
}
