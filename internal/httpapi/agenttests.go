package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/agenttests"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

type testInRun struct {
	ID   id.TestRun `path:"id"`
	Test id.Test    `path:"test_id"`
}

func (a *api) registerAgentTests() {
	tests := a.resource(forAdmins, "/tests", "test", "Agent tests",
		"Conversations that an agent must go on handling. A run asks the real model, but no tool runs, nothing is sent, and reports count nothing.")
	under := func(level access, path, noun string) resource {
		return resource{api: a, access: level, path: path, noun: noun, tag: tests.tag}
	}
	agent, runs := under(forAdmins, "/agents", "agent"), under(forAdmins, "/test-runs", "test run")

	const proposed = "Expectations are proposed from what happened. It takes the last 50 turns, or as many as fit in 900 KiB."
	// A key for set-up alone may not read conversations.
	handle(under(forFullAdmins, "/conversations", "conversation"), route{method: http.MethodPost, path: "/{id}/tests", name: "save-conversation-as-test",
		summary: "Save a conversation as a test", status: http.StatusCreated, about: proposed + " The test is erased with the conversation or its contact."},
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Conversation, *agenttests.Recording]) (agenttests.Test, error) {
			return a.AgentTests.FromConversation(ctx, inbox.Ref{Tenant: tenant, ID: in.ID}, orZero(in.Body))
		})
	handle(under(forAdmins, "/simulations", "simulation"), route{method: http.MethodPost, path: "/{id}/tests", name: "save-simulation-as-test",
		summary: "Save a simulation as a test", status: http.StatusCreated, about: proposed},
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Simulation, *agenttests.Recording]) (agenttests.Test, error) {
			return a.AgentTests.FromSimulation(ctx, tenant, in.ID, orZero(in.Body))
		})
	handle(agent, route{method: http.MethodPost, path: "/{id}/tests", name: "create-test", summary: "Create test", status: http.StatusCreated, about: "An agent may have 500."},
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Agent, agenttests.Spec]) (agenttests.Test, error) {
			return a.Tests.Create(ctx, tenant, in.ID, in.Body)
		})
	handle(agent, agent.standard(http.MethodGet, "/{id}/tests", "List", "tests", nil),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndPage[id.Agent]) (db.List[agenttests.Summary], error) {
			return a.Tests.List(ctx, tenant, in.ID, in.Page)
		})
	read(tests, a.Tests.Get)
	update(tests, a.Tests.Update)
	remove(tests, a.Tests.Delete)

	handle(agent, route{method: http.MethodPost, path: "/{id}/test-runs", name: "create-test-run", summary: "Run tests", status: http.StatusAccepted, unaudited: true,
		about: "Workers play them in the background. Poll the run while `state` is `running`. Your provider charges for the tokens."},
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Agent, *agenttests.RunInput]) (agenttests.Run, error) {
			return a.AgentTests.Start(ctx, tenant, in.ID, orZero(in.Body))
		})
	handle(agent, agent.standard(http.MethodGet, "/{id}/test-runs", "List", "test runs", []string{"The newest comes first, without its results. An agent keeps the last 20."}),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndPage[id.Agent]) (db.List[agenttests.Run], error) {
			return a.AgentTests.Runs(ctx, tenant, in.ID, in.Page)
		})
	read(runs, a.AgentTests.Run)
	handle(runs, runs.standard(http.MethodGet, "/{id}/results/{test_id}", "Get", "test result", []string{"With the trace of each turn that was played."}),
		func(ctx context.Context, tenant id.Tenant, in *testInRun) (agenttests.Report, error) {
			return a.AgentTests.Report(ctx, tenant, in.ID, in.Test)
		})
	handle(runs, route{method: http.MethodPost, path: "/{id}/cancel", name: "cancel-test-run", summary: "Cancel test run", unaudited: true},
		func(ctx context.Context, tenant id.Tenant, in *withID[id.TestRun]) (agenttests.Run, error) {
			return a.AgentTests.Cancel(ctx, tenant, in.ID)
		})
}
