package agents

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json/jsontext"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/models"
)

// maxParallelCalls bounds the calls of one step. The model is told of the rest.
const maxParallelCalls = 20

// anyKey has the shape of an idempotency key, so that a schema that takes one takes it.
const anyKey = "00000000-0000-0000-0000-000000000000-0-0"

// planner gives either the announcement of a call or, if it is not to be made, its
// result. planned are the step's entries so far.
type planner func(place Place, asked models.Call, planned []Entry) (*ToolCall, *ToolResult)

// plan gives the answer's entry, and then one for each of its calls.
func (r *run) plan(answer Entry, planCall planner) []Entry {
	entries := []Entry{answer}
	for i, asked := range answer.Model.Calls {
		entry := r.entry(answer.Seen, &Detail{At: time.Now()})
		entry.Call, entry.Result = planCall(Place{Step: answer.N, Index: i}, asked, entries[1:])
		entries = append(entries, entry)
	}
	return entries
}

func (r *run) planCall(place Place, asked models.Call, planned []Entry) (*ToolCall, *ToolResult) {
	if place.Index >= maxParallelCalls {
		return nil, refusal(place, asked.Name, fmt.Errorf("a step may make at most %d calls", maxParallelCalls))
	}
	if asked.Name == findTools && r.agent.overflow != nil {
		return nil, &ToolResult{Place: place, Tool: findTools, Shown: r.agent.findTools(asked.Arguments)}
	}
	tool, asked, err := r.agent.tool(asked)
	if err != nil {
		return nil, refusal(place, asked.Name, err)
	}
	var reason string
	if tool.approver != "" {
		asked.Arguments, reason = tool.takeReason(asked.Arguments)
	}
	call := &ToolCall{Place: place, By: r.agent.Identity, Server: tool.server, Tool: tool.remote, Writes: !tool.readOnly,
		Key: fmt.Sprintf("%s-%d-%d", r.ID, place.Step, place.Index)}
	// The key may be among the arguments, and must not tell two calls apart.
	if call.Arguments, err = tool.arguments(asked.Arguments, r.about(call), anyKey); err != nil {
		return nil, refusal(place, tool.remote, err)
	}
	call.Print = fingerprint(call)
	if twin := slices.IndexFunc(planned, func(e Entry) bool { return e.print() == call.Print }); twin >= 0 {
		return nil, &ToolResult{Place: place, Tool: tool.remote, SameAs: &twin}
	}
	if tool.answer != nil {
		result := tool.answer(r, place, gjson.ParseBytes(call.Arguments))
		result.print = call.Print
		return nil, result
	}

	if before, result := r.madeBefore(call); before != nil {
		switch unknown := result == nil || result.Unknown; {
		case unknown && tool.idempotent:
			call.Key = before.Key
		case unknown:
			return nil, &ToolResult{Place: place, Tool: tool.remote, Failed: true, Shown: unknownOutcome("It was not made again.")}
		default:
			return nil, &ToolResult{Place: place, Tool: tool.remote, Shown: "This call has just been made, so it was not made again. It answered:\n" + result.Shown}
		}
	}
	if tool.takesKey {
		if call.Arguments, err = tool.arguments(asked.Arguments, r.about(call), call.Key); err != nil {
			return nil, refusal(place, tool.remote, err)
		}
	}
	if tool.approver != "" {
		result := r.askLeave(tool, call, asked, reason)
		result.print = call.Print
		return nil, result
	}
	if tool.sub != nil {
		call.To = tool.sub.Identity
	}
	return call, nil
}

// about is the context of a call.
func (r *run) about(call *ToolCall) Context {
	about := r.Context
	about.Agent, about.Key = call.By.ID, call.Key
	return about
}

// fingerprint is the same for calls that mean the same, whatever the order of their keys.
func fingerprint(call *ToolCall) string {
	sorted, _ := jsontext.AppendFormat(append(call.Server[:len(call.Server):len(call.Server)], call.Tool...), call.Arguments, // checked JSON
		jsontext.ReorderRawObjects(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	digest := sha256.Sum256(sorted)
	return base64.RawURLEncoding.EncodeToString(digest[:12])
}

func (e Entry) print() string {
	if e.Call != nil {
		return e.Call.Print
	}
	return e.Result.print
}

// madeBefore finds the same call earlier in the turn, by any of its agents, if making
// it again could do something twice: its outcome is unknown, or it worked and since then
// the customer has said nothing and no later step has written.
func (r *run) madeBefore(call *ToolCall) (*ToolCall, *ToolResult) {
	if !call.Writes {
		return nil, nil
	}
	results, lastWrite := map[Place]*ToolResult{}, 0
	for _, entry := range slices.Backward(r.ownEntries()) {
		if entry.Result != nil {
			results[entry.Result.Place] = entry.Result
		}
		before := entry.Call
		if before == nil || !before.Writes {
			continue
		}
		lastWrite = max(lastWrite, before.Step)
		if result := results[before.Place]; before.Print == call.Print &&
			(result == nil || result.Unknown || !result.Failed && lastWrite == before.Step && entry.Seen == r.seen) {
			return before, result
		}
	}
	return nil, nil
}

func refusal(place Place, tool string, err error) *ToolResult {
	return &ToolResult{Place: place, Tool: tool, Failed: true, Shown: "The call was not made: " + err.Error()}
}
