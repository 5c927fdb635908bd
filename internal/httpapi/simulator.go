package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/simulator"
	"github.com/prosahq/prosa/internal/turns"
)

type (
	simulatedTurn struct {
		ID   id.Simulation `path:"id"`
		Turn id.Turn       `path:"turn_id"`
	}
	simulatedDecision struct {
		ID       id.Simulation `path:"id"`
		Approval id.Approval   `path:"approval_id"`
		Body     approvals.Decision
	}
)

func (a *api) registerSimulator() {
	r := a.resource(forAdmins, "/simulations", "simulation", "Simulator",
		"Talk to an agent, saved or not, as a pretend customer. It needs no number, and touches no conversation, contact, conversion, webhook or report. "+
			"The model and the tools are real, so tools that are not read-only ask first.")
	// Only a decision is audited, since only that changes anything real.
	handle(r, route{method: http.MethodPost, name: "create-simulation", summary: "Create simulation", status: http.StatusCreated, unaudited: true,
		about: "It is kept for 24 hours after its last message. A tenant keeps the 100 most recently used."},
		func(ctx context.Context, tenant id.Tenant, in *withBody[simulator.Input]) (simulator.Simulation, error) {
			return a.Simulator.Create(ctx, tenant, in.Body)
		})
	read(r, a.Simulator.Get, "While `state` is `running`, `trace` grows with each step.")
	handle(r, route{method: http.MethodPatch, path: "/{id}", name: "update-simulation", summary: "Update simulation", unaudited: true},
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Simulation, simulator.Patch]) (simulator.Simulation, error) {
			return a.Simulator.Update(ctx, tenant, in.ID, in.Body)
		})
	handle(r, route{method: http.MethodDelete, path: "/{id}", name: "delete-simulation", summary: "Delete simulation", unaudited: true},
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Simulation]) (nothing, error) {
			return nothing{}, a.Simulator.Delete(ctx, tenant, in.ID)
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/messages", name: "send-simulation-message", summary: "Write or tap as the customer", unaudited: true, status: http.StatusAccepted,
		about: "Starts the turn and does not wait for it. Answers 409 unless `state` is `idle`."},
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Simulation, simulator.Utterance]) (simulator.Simulation, error) {
			return a.Simulator.Say(ctx, tenant, in.ID, in.Body)
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/approvals/{approval_id}/decide", name: "decide-simulation-approval", summary: "Decide simulated approval", status: http.StatusAccepted,
		about: "An allowed call really runs. Here `always_allow` changes no agent: it ends that tool's pauses in this simulation. Answers 409 while `state` is `running`."},
		func(ctx context.Context, tenant id.Tenant, in *simulatedDecision) (simulator.Simulation, error) {
			return a.Simulator.Decide(ctx, tenant, in.ID, in.Approval, callerOf(ctx).Name, in.Body)
		})
	handle(r, r.standard(http.MethodGet, "/{id}/turns/{turn_id}", "Get", "simulation turn", nil),
		func(ctx context.Context, tenant id.Tenant, in *simulatedTurn) (*turns.Trace, error) {
			return a.Simulator.Trace(ctx, tenant, in.ID, in.Turn)
		})

	r = resource{api: a, access: forAdmins, path: "/agents", noun: "agent", tag: "Agents"}
	handle(r, route{method: http.MethodPost, path: "/{id}/estimate", name: "estimate-agent", summary: "Estimate tokens", unaudited: true,
		about: "What the instructions and each tool add to every request to the model, at 4 bytes a token. The body may hold unsaved changes. Nothing is saved."},
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Agent, *agents.Patch]) (agents.Estimate, error) {
			return a.Simulator.Estimate(ctx, tenant, in.ID, orZero(in.Body))
		})
}
