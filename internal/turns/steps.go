package turns

import (
	"encoding/json"
	"time"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/reports"
)

// Step is one request to the model, with the calls that it asked for.
type Step struct {
	At          time.Time        `json:"at"`
	Millis      float64          `json:"duration_ms"`
	Model       string           `json:"model"`
	Attempts    int              `json:"attempts"`
	Adjustments []string         `json:"adjustments,omitzero" doc:"What had to change for the provider to accept the request."`
	Usage       models.Usage     `json:"usage"`
	Cost        *reports.Amounts `json:"cost" nullable:"true" doc:"By currency, at the tenant's prices of today, without its sub-agents. Null if a price is missing."`
	Text        string           `json:"text,omitzero"`
	Error       string           `json:"error,omitzero"`
	Dropped     bool             `json:"dropped,omitzero" doc:"Nothing was done with the answer: it failed, or a newer message or a person overtook it."`
	ApprovalID  id.Approval      `json:"approval_id,omitzero" doc:"Set when the step is an approved call, and no answer of the model."`
	Calls       []Call           `json:"calls,omitzero"`
}

// Call is a tool call that the model asked for.
type Call struct {
	Name           string             `json:"name" doc:"As the model knows the tool."`
	ModelArguments string             `json:"model_arguments"`
	Status         string             `json:"status" enum:"ok,failed,unknown,not_made,waiting" doc:"A call that is still running is unknown. One that is waiting needs a person."`
	ServerID       id.Server          `json:"server_id,omitzero"`
	Tool           string             `json:"tool,omitzero" doc:"As its server knows it."`
	Arguments      json.RawMessage    `json:"arguments,omitzero" doc:"What the server got."`
	IdempotencyKey string             `json:"idempotency_key,omitzero"`
	Attempts       int                `json:"attempts"`
	Millis         float64            `json:"duration_ms"`
	Result         string             `json:"result,omitzero" doc:"What the model read."`
	RawResult      string             `json:"raw_result,omitzero" doc:"The first 64 KiB of what the server answered, where that differs."`
	Error          string             `json:"error,omitzero"`
	Effects        effects.Effects    `json:"effects,omitzero"`
	Problems       []elements.Problem `json:"problems,omitzero" doc:"Why elements or other keys were refused."`
	Ignored        string             `json:"ignored,omitzero" doc:"Why the result's keys were taken as plain data."`
	Handover       *agents.Handover   `json:"handover,omitzero"`
	ApprovalID     id.Approval        `json:"approval_id,omitzero" doc:"What it waits for."`
	SubAgent       agents.Identity    `json:"sub_agent,omitzero" doc:"The agent that was given the task in arguments."`
	Steps          []Step             `json:"steps,omitzero" doc:"What that agent did."`
}

// Steps tells a turn's entries, which must have their Detail, as a story.
func Steps(entries []agents.Entry) []Step { return stepsUnder(entries, agents.Place{}) }

func stepsUnder(entries []agents.Entry, under agents.Place) []Step {
	steps, index := []Step{}, map[int]int{}
	at := func(place agents.Place) *Call { return &steps[index[place.Step]].Calls[place.Index] }
	for _, entry := range entries {
		switch detail := entry.Detail; {
		case entry.Under != under:
		case entry.Model != nil:
			step := Step{At: detail.At, Millis: detail.Millis, Model: detail.Model, Attempts: detail.Attempts, Adjustments: detail.Adjustments,
				Usage: entry.Model.Usage, Text: entry.Model.Text, Error: detail.Error, Dropped: entry.Model.Dropped, ApprovalID: entry.Model.Approval}
			for _, call := range entry.Model.Calls {
				step.Calls = append(step.Calls, Call{Name: call.Name, ModelArguments: call.Arguments, Status: "not_made"})
			}
			index[entry.N], steps = len(steps), append(steps, step)
		case entry.Call != nil:
			made, call := entry.Call, at(entry.Call.Place)
			call.Status, call.ServerID, call.Tool, call.Arguments, call.IdempotencyKey = "unknown", made.Server, made.Tool, made.Arguments, made.Key
			if call.Attempts++; !made.To.ID.IsZero() {
				call.SubAgent, call.Steps = made.To, stepsUnder(entries, made.Place)
			}
		default:
			result, call := entry.Result, at(entry.Result.Place)
			call.Millis, call.Result, call.RawResult, call.Error = detail.Millis, result.Shown, detail.Raw, detail.Error
			call.Effects, call.Problems, call.Ignored, call.Handover = result.Effects, result.Problems, result.Ignored, result.Handover
			switch {
			case result.SameAs != nil:
				call.Result = "The same call is earlier in this step, and ran once."
			case result.Request != nil:
				call.Status, call.ApprovalID = "waiting", result.Request.ID
			case result.Unknown:
			case result.Failed:
				call.Status = "failed"
			case call.Attempts > 0, result.Handover != nil:
				call.Status = "ok"
			}
		}
	}
	return steps
}
