package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpcheck"
	"github.com/prosahq/prosa/internal/mcpservers"
)

func (a *api) registerMCPServers() {
	r := a.resource(forAdmins, "/mcp-servers", "MCP server", "MCP servers",
		"A server whose tools agents can call. Agents know its tools as they were at the last sync.")
	create(r, a.MCPServers.Create, "Lists the server's tools at once, and answers 422 with the cause if it cannot. "+
		"A tool that Prosa cannot use is kept with its `problem`.",
		"An OAuth server that a person must sign in to starts as `needs_sign_in`, and gets its tools when you add an account and sign in.")
	list(r, a.MCPServers.List, "Leaves out the tools, accounts and drift: get a server to see them.")
	read(r, a.MCPServers.Get)
	update(r, a.MCPServers.Update, "Does not contact the server or change its tools. "+
		"A `url` on another host or port needs the secrets of `auth` and the values of `headers` again. "+
		"Any new `url`, `auth.client_id` or `auth.grant` signs every account out.")
	remove(r, a.MCPServers.Delete, "Answers 409, with their names, while agents use the server.")
	handle(r, route{
		method: http.MethodGet, path: "/stdio", name: "list-stdio-servers", summary: "List stdio servers",
		about: "The servers that the operator runs and offers to you, in one page.",
	}, func(_ context.Context, tenant id.Tenant, _ *nothing) (db.List[mcpservers.Offer], error) {
		return db.List[mcpservers.Offer]{Items: a.MCPServers.Offers(tenant)}, nil
	})
	handle(r, route{
		method: http.MethodPost, path: "/{id}/sync", name: "sync-mcp-server", summary: "Sync MCP server",
		about: "Stores the server's present tools, which agents use at once, and says what changed. " +
			"A binding that no longer fits its tool gets a `problem` and is not offered to the model.",
	}, func(ctx context.Context, tenant id.Tenant, in *withID[id.Server]) (mcpservers.Synced, error) {
		return a.MCPServers.Sync(ctx, tenant, in.ID)
	})
	handle(r, route{
		method: http.MethodPost, path: "/{id}/check", name: "check-mcp-server", summary: "Check MCP server for drift",
		about: "Updates `health` and `drift`, as Prosa does about every hour, and changes no tool. Answers 200 even when the server is broken.",
	}, func(ctx context.Context, tenant id.Tenant, in *withID[id.Server]) (mcpservers.Server, error) {
		return a.MCPServers.Check(ctx, tenant, in.ID)
	})
	a.registerMCPTrials(r)
	a.registerMCPAccounts(r)
}

func (a *api) registerMCPTrials(r resource) {
	const reports = "Names the step that failed, shows the exchange with secrets masked, and gives advice on the tools. " +
		"Saves nothing, and answers 200 even when the server is broken or its address is refused."
	handle(r, route{
		method: http.MethodPost, path: "/test", name: "test-mcp-server", summary: "Test MCP server", about: reports,
	}, func(ctx context.Context, tenant id.Tenant, in *withBody[mcpservers.TestInput]) (mcpcheck.Report, error) {
		return a.MCPServers.Test(ctx, tenant, in.Body)
	})
	handle(r, route{
		method: http.MethodPost, path: "/{id}/test", name: "test-saved-mcp-server", summary: "Test saved MCP server", about: reports,
	}, func(ctx context.Context, tenant id.Tenant, in *withID[id.Server]) (mcpcheck.Report, error) {
		return a.MCPServers.TestStored(ctx, tenant, in.ID)
	})
	handle(r, route{
		method: http.MethodPost, path: "/{id}/run", name: "run-mcp-tool", summary: "Run a tool by hand",
		about: "The tool really runs, with the context's `mode` set to `simulation`. " +
			"What it asks Prosa to send or change is only previewed. Answers 200 even when the call fails.",
	}, a.runTool)
}

func (a *api) runTool(ctx context.Context, tenantID id.Tenant, in *withIDAndBody[id.Server, mcpservers.RunInput]) (mcpcheck.Preview, error) {
	tenant, err := a.Tenants.Get(ctx, tenantID)
	if err != nil {
		return mcpcheck.Preview{}, err
	}
	options := mcpcheck.Options{Statuses: tenant.StatusKinds()}
	if !in.Body.ChannelID.IsZero() {
		channel, err := a.Channels.Get(ctx, tenantID, in.Body.ChannelID)
		if fault.Is(err, fault.KindNotFound) {
			err = fault.Invalid("channel_id", "%v", err)
		}
		if err != nil {
			return mcpcheck.Preview{}, err
		}
		options.Pix = channel.Pix
	}
	return a.MCPServers.Run(ctx, tenantID, in.ID, in.Body, options)
}
