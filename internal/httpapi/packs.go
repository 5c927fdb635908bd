package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/packs"
)

// maxPackBody leaves room for the escapes that a file gains as a JSON string.
const maxPackBody = 3 * packs.MaxBytes

type packExport struct {
	ID    id.Agent `path:"id"`
	Tests bool     `query:"tests" default:"true" doc:"False leaves the tests out."`
}

func (a *api) registerPacks() {
	r := a.resource(forAdmins, "/packs", "pack", "Packs",
		"An agent with its sub-agents, servers, bindings and tests, as one YAML file that holds no credential and no id.")
	agent := r
	agent.path, agent.noun = "/agents", "agent"

	handle(agent, route{method: http.MethodGet, path: "/{id}/pack", name: "export-pack", summary: "Export an agent",
		about: "`content` is the file. It has the instructions, fixed values and tests as they are, which may be sensitive."},
		func(ctx context.Context, tenant id.Tenant, in *packExport) (packs.Export, error) {
			return a.Packs.Export(ctx, tenant, in.ID, in.Tests)
		})
	handle(r, route{method: http.MethodGet, name: "list-shipped-packs", summary: "List the shipped packs"},
		func(context.Context, id.Tenant, *nothing) (db.List[packs.Shipped], error) {
			return db.List[packs.Shipped]{Items: packs.AllShipped()}, nil
		})
	handle(r, route{method: http.MethodPost, path: "/review", name: "review-pack", summary: "Review a pack", unaudited: true, maxBody: maxPackBody,
		about: "Says what it would add and reach. Nothing is saved, and none of its servers is contacted."},
		func(ctx context.Context, tenant id.Tenant, in *withBody[packs.Source]) (packs.Review, error) {
			return a.Packs.Review(ctx, tenant, in.Body)
		})
	// The audit log's object is the agent that comes of it.
	r.noun = agent.noun
	handle(r, route{method: http.MethodPost, path: "/install", name: "install-pack", summary: "Install a pack", status: http.StatusCreated, maxBody: maxPackBody,
		about: "Adds all of it or nothing, and returns the first agent, which answers on no channel until you give it one."},
		func(ctx context.Context, tenant id.Tenant, in *withBody[packs.Installation]) (agents.Config, error) {
			return a.Packs.Install(ctx, tenant, in.Body)
		})
}
