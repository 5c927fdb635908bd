package agents

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/toolschema"
)

// delegatedSteps is how many times its own steps an agent's whole turn may take, its sub-agents' included.
const delegatedSteps = 4

var taskSchema = sync.OnceValue(func() *toolschema.Schema {
	schema, _ := toolschema.Compile(json.RawMessage( // a constant
		`{"type":"object","properties":{"task":{"type":"string","description":"All that it needs to know. It does not see the conversation."}},"required":["task"]}`), nil)
	return schema
})

func subAgentTool(binding SubAgent, sub *Agent) *Tool {
	// Its own calls are what may write, and each of those is guarded.
	return &Tool{remote: binding.Name, description: binding.Description, schema: taskSchema(), readOnly: true, sub: sub}
}

// enlist adds a sub-agent and its own to the team. Of one that is reached both with and
// without leave to write, find gives the one without.
func (a *Agent) enlist(sub *Agent) {
	for _, member := range append(slices.Collect(maps.Values(sub.team)), sub) {
		if a.team[member.ID] == nil || member.Variant.ReadOnly {
			a.team[member.ID] = member
		}
	}
}

// find gives the agent itself or one under it, or nil.
func (a *Agent) find(agent Identity) *Agent {
	if a.ID == agent.ID {
		return a
	}
	return a.team[agent.ID]
}

// delegate runs a sub-agent, or goes on with it, in the caller's journal. It gives
// the sub-agent's last entries and then the call's result.
func (r *run) delegate(ctx, thinking context.Context, s *step, call *ToolCall, sub *Agent) ([]Entry, error) {
	start := time.Now()
	child := &run{book: r.book, agent: sub, under: call.Place, seen: s.Seen, task: gjson.GetBytes(call.Arguments, "task").Str}
	thinking, cancel := context.WithTimeout(thinking, sub.timeout)
	defer cancel()
	ending, err := child.loop(ctx, thinking)

	result := &ToolResult{Place: call.Place, Tool: call.Tool, Shown: ending.reply}
	switch {
	case errors.Is(err, ErrSuperseded):
		result.Failed, result.Shown = true, "The sub-agent was stopped, because the conversation moved on."
	case err != nil:
		return nil, err
	case ending.failure != nil:
		result.Failed, result.Shown = true, "The sub-agent failed: "+ending.failure.Detail
	case ending.reply == "":
		result.Effects.Final, result.Shown = ending.final, "The sub-agent finished its work and had nothing to say."
	}
	// Unless it has told its own story, the caller needs what it did.
	for _, done := range child.steps() {
		for i, did := range done.results {
			if did != nil && (ending.reply == "" || !did.Effects.IsZero() || did.Request != nil) {
				result.Shown += "\n\n[Its call to " + did.Tool + " answered:]\n" + done.shown(i)
			}
		}
	}
	result.Shown = r.agent.clip(result.Shown)
	entry := r.entry(s.Seen, detailSince(start))
	entry.Result = result
	return append(child.unsaved, entry), nil
}
