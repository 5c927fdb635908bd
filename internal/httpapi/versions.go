package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/versions"
)

type (
	agentVersion struct {
		ID     id.Agent `path:"id"`
		Number int      `path:"number"`
	}
	agentRollback struct {
		ID     id.Agent `path:"id"`
		Number int      `path:"number"`
		Body   *versions.Release
	}
	agentComparison struct {
		ID   id.Agent `path:"id"`
		From string   `query:"from" pattern:"^(live|draft|[0-9]{1,9})$" default:"live" doc:"A version's number, live or draft."`
		To   string   `query:"to" pattern:"^(live|draft|[0-9]{1,9})$" default:"draft" doc:"A version's number, live or draft."`
	}
)

func (a *api) registerVersions() {
	r := a.resource(forAdmins, "/agents", "agent", "Versions",
		"Every change to an agent is published as a numbered version. An agent also has one draft, which no customer meets.")
	handle(r, r.standard(http.MethodGet, "/{id}/draft", "Get", "agent draft", []string{"With no draft, `changed` is empty and `agent` is the live one."}),
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Agent]) (versions.Draft, error) {
			return a.Versions.Draft(ctx, tenant, in.ID)
		})
	handle(r, r.standard(http.MethodPatch, "/{id}/draft", "Update", "agent draft", []string{"Takes and refuses what an update of the agent does, and begins a draft if there is none."}),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Agent, agents.Patch]) (versions.Draft, error) {
			return a.Versions.Edit(ctx, tenant, in.ID, in.Body)
		})
	handle(r, r.standard(http.MethodDelete, "/{id}/draft", "Discard", "agent draft", nil),
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Agent]) (nothing, error) {
			return nothing{}, a.Versions.Discard(ctx, tenant, in.ID)
		})
	handle(r, r.standard(http.MethodPost, "/{id}/draft/publish", "Publish", "agent draft",
		[]string{"Answers 409 if there is no draft, if what it names is gone, or if a version has been published since it began and `force` is not given."}),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Agent, *versions.Publication]) (agents.Config, error) {
			return a.Versions.Publish(ctx, tenant, in.ID, orZero(in.Body))
		})
	handle(r, r.standard(http.MethodGet, "/{id}/versions", "List", "agent versions", []string{"The newest comes first. The last 1000 are kept."}),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndPage[id.Agent]) (db.List[versions.Version], error) {
			return a.Versions.List(ctx, tenant, in.ID, in.Page)
		})
	handle(r, r.standard(http.MethodGet, "/{id}/versions/{number}", "Get", "agent version", nil),
		func(ctx context.Context, tenant id.Tenant, in *agentVersion) (versions.Snapshot, error) {
			return a.Versions.Get(ctx, tenant, in.ID, in.Number)
		})
	handle(r, r.standard(http.MethodPost, "/{id}/versions/{number}/restore", "Restore", "agent version",
		[]string{"Rolls back by publishing it again as a new version. Answers 409 if a provider, server, tool, account or sub-agent that it names is gone."}),
		func(ctx context.Context, tenant id.Tenant, in *agentRollback) (agents.Config, error) {
			return a.Versions.Restore(ctx, tenant, in.ID, in.Number, orZero(in.Body))
		})
	handle(r, r.standard(http.MethodGet, "/{id}/compare", "Compare", "agent versions", nil),
		func(ctx context.Context, tenant id.Tenant, in *agentComparison) (versions.Comparison, error) {
			return a.Versions.Compare(ctx, tenant, in.ID, in.From, in.To)
		})
}
