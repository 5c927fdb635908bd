package agents

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
)

// What a Journal's Claim may answer.
var (
	// ErrSuperseded means that a new message or a person has overtaken the turn.
	ErrSuperseded = errors.New("the turn was overtaken")
	// ErrStale means that the agent's settings have changed.
	ErrStale = errors.New("the agent's settings have changed")
)

// Journal is where a turn writes what it does, so that it can be resumed and explained.
type Journal interface {
	// Claim saves entries that announce tool calls. The calls are made only if it succeeds.
	// It gives ErrStale unless variant is still the one in force.
	Claim(ctx context.Context, variant Variant, entries ...Entry) error
	// Record saves what has happened. It may be called from several goroutines.
	Record(ctx context.Context, entries ...Entry) error
	// Reload gives the agent as it is now, after ErrStale.
	Reload(ctx context.Context) (*Agent, error)
}

// Entry is one thing that a turn did: exactly one of Model, Call and Result is set.
type Entry struct {
	Turn id.Turn `json:"-"`
	// N is its place in the turn, from 1.
	N int `json:"-"`
	// Seen is the newest message that the model had been shown.
	Seen int `json:"-"`

	// Under, unless zero, is the call that gave a task to the sub-agent whose entry this is.
	Under Place `json:"under,omitzero"`

	Model  *ModelStep  `json:"model,omitzero"`
	Call   *ToolCall   `json:"call,omitzero"`
	Result *ToolResult `json:"result,omitzero"`

	// Detail is needed only by the trace.
	Detail *Detail `json:"-"`
}

// Remembered reports whether later turns need the entry for their history.
func (e Entry) Remembered() bool { return e.Under == Place{} && (e.Result != nil || e.callsTools()) }

func (e Entry) callsTools() bool { return e.Model != nil && len(e.Model.Calls) > 0 && !e.Model.Dropped }

// ModelStep is one answer of the model.
type ModelStep struct {
	// Name is the model's, by which its tokens are priced.
	Name   string         `json:"name,omitzero"`
	Text   string         `json:"text,omitzero"`
	Calls  []models.Call  `json:"calls,omitzero"`
	Replay *models.Replay `json:"replay,omitzero"`
	Usage  models.Usage   `json:"usage"`
	// Approval, if set, is what this step makes good, in place of an answer of the model.
	Approval id.Approval `json:"approval,omitzero"`
	// Dropped means that nothing was done with it.
	Dropped bool `json:"dropped,omitzero"`
}

// Place locates a call: the N of the model's entry, and its index among that entry's Calls.
type Place struct {
	Step  int `json:"step"`
	Index int `json:"index"`
}

// ToolCall announces a call. Without a ToolResult at the same Place, its outcome is unknown.
type ToolCall struct {
	Place
	// By is the agent whose tool it is, and To the sub-agent that it gives a task to, if any.
	By     Identity  `json:"by"`
	To     Identity  `json:"to,omitzero"`
	Server id.Server `json:"server_id,omitzero"`
	Tool   string    `json:"tool"`
	// Arguments are those that the server gets, fixed values included.
	Arguments json.RawMessage `json:"arguments"`
	Key       string          `json:"idempotency_key"`
	// Print is the same for calls that mean the same.
	Print  string `json:"print"`
	Writes bool   `json:"writes,omitzero"`
}

// ToolResult is what became of a call that the model asked for, made or not.
type ToolResult struct {
	Place
	Tool string `json:"tool"`
	// Shown is what the model reads.
	Shown  string `json:"shown"`
	Failed bool   `json:"failed,omitzero"`
	// Unknown means that the tool may or may not have run.
	Unknown bool `json:"unknown,omitzero"`
	// SameAs, if set, is the index of an identical call of the same step, which ran for both.
	SameAs   *int               `json:"same_as,omitzero"`
	Effects  effects.Effects    `json:"effects,omitzero"`
	Problems []elements.Problem `json:"problems,omitzero"`
	// Ignored says why the result's keys were taken as plain data.
	Ignored  string    `json:"ignored,omitzero"`
	Handover *Handover `json:"handover,omitzero"`
	Request  *Request  `json:"request,omitzero"`

	// print is that of a call that was answered without being made.
	print string
}

// Detail is the rest of an entry's story.
type Detail struct {
	At     time.Time `json:"at"`
	Millis float64   `json:"ms,omitzero"`

	Model       string   `json:"model,omitzero"`
	Prompt      *Prompt  `json:"prompt,omitzero"`
	Attempts    int      `json:"attempts,omitzero"`
	Adjustments []string `json:"adjustments,omitzero"`
	Error       string   `json:"error,omitzero"`

	// Raw is the start of a tool's result, where that is not what the model was shown.
	Raw string `json:"raw,omitzero"`
}

func detailSince(start time.Time) *Detail {
	return &Detail{At: start, Millis: float64(time.Since(start).Microseconds()) / 1000}
}

// step is a model's answer that called tools, with what became of each call.
type step struct {
	Entry
	calls   []*ToolCall
	results []*ToolResult
}

// stepsOf groups the entries under one call, or those of the agent that answers if
// under is zero. They are in order within each turn.
func stepsOf(entries []Entry, under Place) []*step {
	var steps []*step
	for _, entry := range entries {
		if entry.Under != under {
			continue
		}
		if entry.Model != nil {
			if n := len(entry.Model.Calls); entry.callsTools() {
				steps = append(steps, &step{Entry: entry, calls: make([]*ToolCall, n), results: make([]*ToolResult, n)})
			}
			continue
		}
		if len(steps) == 0 {
			continue
		}
		switch last := steps[len(steps)-1]; {
		case last.Turn != entry.Turn:
		case entry.Call != nil && entry.Call.Step == last.N:
			last.calls[entry.Call.Index] = entry.Call
		case entry.Result != nil && entry.Result.Step == last.N:
			last.results[entry.Result.Index] = entry.Result
		}
	}
	return steps
}

// shown is what the model reads for call i.
func (s *step) shown(i int) string {
	switch result := s.results[i]; {
	case result == nil:
		return unknownOutcome("")
	case result.SameAs != nil:
		return s.shown(*result.SameAs)
	default:
		return result.Shown
	}
}

// final reports whether the step's results end the turn.
func (s *step) final() bool {
	final := false
	for _, result := range s.results {
		if result == nil || (result.Failed || len(result.Problems) > 0) && !result.Effects.Final {
			return false
		}
		final = final || result.Effects.Final
	}
	return final
}
