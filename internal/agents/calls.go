package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/safe"
)

const (
	// maxParallelCalls bounds the calls of one step. The model is told of the rest.
	maxParallelCalls = 20
	// quickFailure is how soon a call that is safe to repeat must fail to be worth repeating.
	quickFailure = 5 * time.Second
	// maxRaw is how much of a result the trace keeps beside what the model read.
	maxRaw = 64 << 10
)

func unknownOutcome(cause string) string {
	return strings.TrimSpace("The outcome of this call is unknown: it may or may not have taken effect. " +
		"Do not say that it worked or that it failed, and do not repeat it. " + cause)
}

// callTools saves the model's answer with the calls that it asks for, makes them all
// at once, and saves each result as it comes.
func (r *run) callTools(ctx context.Context, answer Entry) error {
	for {
		entries := r.plan(answer)
		err := r.Journal.Claim(ctx, slices.Concat(r.unsaved, entries)...)
		if errors.Is(err, ErrStale) { // what was just revoked must not run
			if r.agent, err = r.Journal.Reload(ctx); err == nil {
				continue
			}
		}
		if err != nil {
			r.drop(answer)
			return err
		}
		r.Entries, r.unsaved = slices.Concat(r.Entries, r.unsaved, entries), nil
		return r.finishCalls(ctx, r.invoke)
	}
}

// resumeCalls settles the calls that an earlier run announced and did not live to record.
func (r *run) resumeCalls(ctx context.Context) error {
	return r.finishCalls(ctx, func(ctx context.Context, s *step, call *ToolCall) (Entry, error) {
		unknown := r.entry(s.Seen, &Detail{At: time.Now()})
		unknown.Result = &ToolResult{Place: call.Place, Tool: call.Tool, Shown: unknownOutcome(""), Failed: true, Unknown: true}
		return r.repeat(ctx, s, call, unknown)
	})
}

// finishCalls gives a result to each call of the newest step that has none.
func (r *run) finishCalls(ctx context.Context, resolve func(context.Context, *step, *ToolCall) (Entry, error)) error {
	steps := r.steps()
	if len(steps) == 0 {
		return nil
	}
	s := steps[len(steps)-1]
	finish := func(call *ToolCall) error {
		entry, err := resolve(ctx, s, call)
		if err == nil {
			err = r.Journal.Record(ctx, entry)
		}
		if err == nil {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.Entries = append(r.Entries, entry)
		}
		return err
	}
	var group errgroup.Group
	for i, call := range s.calls {
		switch {
		case call == nil || s.results[i] != nil:
		case len(s.calls) == 1:
			return finish(call)
		default:
			group.Go(func() error { return safe.Call(func() error { return finish(call) }) })
		}
	}
	return group.Wait()
}

// plan gives the answer's entry, and for each of its calls either the announcement
// or, if it is not to be made, the result.
func (r *run) plan(answer Entry) []Entry {
	entries := []Entry{answer}
	earlier := r.steps()
	for i, asked := range answer.Model.Calls {
		entry := r.entry(answer.Seen, &Detail{At: time.Now()})
		place := Place{Step: answer.N, Index: i}
		if i >= maxParallelCalls {
			entry.Result = refusal(place, asked.Name, fmt.Errorf("a step may make at most %d calls", maxParallelCalls))
		} else if twin := slices.IndexFunc(answer.Model.Calls[:i], func(other models.Call) bool { return sameCall(asked, other) }); twin >= 0 {
			entry.Result = &ToolResult{Place: place, Tool: asked.Name, SameAs: &twin}
		} else {
			entry.Call, entry.Result = r.planCall(place, asked, earlier)
		}
		entries = append(entries, entry)
	}
	return entries
}

func (r *run) planCall(place Place, asked models.Call, earlier []*step) (*ToolCall, *ToolResult) {
	if asked.Name == findTools && r.agent.overflow != nil {
		return nil, &ToolResult{Place: place, Tool: findTools, Shown: r.agent.findTools(asked.Arguments)}
	}
	tool, arguments, err := r.agent.tool(asked)
	if err != nil {
		return nil, refusal(place, asked.Name, err)
	}
	call := &ToolCall{Place: place, Server: tool.server, Tool: tool.remote, Key: fmt.Sprintf("%s-%d-%d", r.ID, place.Step, place.Index)}

	if before, result := r.madeBefore(asked, earlier); before != nil && !tool.readOnly {
		switch {
		case result.Unknown && tool.idempotent:
			call.Key = before.Key
		case result.Unknown:
			return nil, &ToolResult{Place: place, Tool: tool.remote, Failed: true, Shown: unknownOutcome("It was not made again.")}
		default:
			return nil, &ToolResult{Place: place, Tool: tool.remote, Shown: "You have just made this call, so it was not made again. It answered:\n" + result.Shown}
		}
	}
	if call.Arguments, err = tool.arguments(arguments, r.Context, call.Key); err != nil {
		return nil, refusal(place, tool.remote, err)
	}
	return call, nil
}

// madeBefore finds the same call earlier in the turn, if making it again could do
// something twice: its outcome is unknown, or it worked and since then the customer
// has said nothing and no other call has written.
func (r *run) madeBefore(asked models.Call, earlier []*step) (*ToolCall, *ToolResult) {
	written := false
	for _, s := range slices.Backward(earlier) {
		writes := false
		for i, call := range s.calls {
			if call == nil {
				continue
			}
			if result := s.results[i]; sameCall(asked, s.Model.Calls[i]) && (result.Unknown || !result.Failed && !written && s.Seen == r.Seen) {
				return call, result
			}
			tool, _, err := r.agent.tool(s.Model.Calls[i])
			writes = writes || err != nil || !tool.readOnly
		}
		written = written || writes
	}
	return nil, nil
}

func sameCall(a, b models.Call) bool {
	return a.Name == b.Name && (a.Arguments == b.Arguments || canonical(a.Arguments) == canonical(b.Arguments))
}

// canonical sorts keys and drops spaces. Text that is not JSON stays as it is.
func canonical(arguments string) string {
	value := jsontext.Value(arguments)
	if value.Format(jsontext.ReorderRawObjects(true)) != nil {
		return arguments
	}
	return string(value)
}

func refusal(place Place, tool string, err error) *ToolResult {
	return &ToolResult{Place: place, Tool: tool, Failed: true, Shown: "The call was not made: " + err.Error()}
}

// invoke makes an announced call, and once more if it is safe to and broke at once.
func (r *run) invoke(ctx context.Context, s *step, call *ToolCall) (Entry, error) {
	entry := r.request(ctx, s, call)
	if entry.Result.Unknown && time.Since(entry.Detail.At) < quickFailure {
		var err error
		if entry, err = r.repeat(ctx, s, call, entry); err != nil {
			return entry, err
		}
	}
	if tool, _, _ := r.agent.tool(s.Model.Calls[call.Index]); tool.readOnly {
		entry.Result.Unknown = false // whether it ran makes no difference
	}
	return entry, nil
}

// repeat makes a call whose outcome is unknown again, with the same key, if that is
// safe and the turn may still call tools. Otherwise its result is unknown.
func (r *run) repeat(ctx context.Context, s *step, call *ToolCall, unknown Entry) (Entry, error) {
	tool, _, err := r.agent.tool(s.Model.Calls[call.Index])
	if err != nil || tool.server != call.Server || !tool.readOnly && !tool.idempotent {
		return unknown, nil //nolint:nilerr // a tool that is no longer bound is not called
	}
	again := r.entry(s.Seen, &Detail{At: time.Now(), Error: unknown.Detail.Error})
	again.Call = call
	switch err := r.Journal.Claim(ctx, again); {
	case errors.Is(err, ErrSuperseded), errors.Is(err, ErrStale):
		return unknown, nil
	case err != nil:
		return Entry{}, err
	}
	return r.request(ctx, s, call), nil
}

// request makes one request to the tool and reads its result.
func (r *run) request(ctx context.Context, s *step, call *ToolCall) Entry {
	tool, _, _ := r.agent.tool(s.Model.Calls[call.Index]) // found when the call was announced
	start := time.Now()
	answer, err := tool.call(ctx, call, r.Context)
	entry := r.entry(s.Seen, detailSince(start))
	result := &ToolResult{Place: call.Place, Tool: call.Tool}
	entry.Result = result
	if err != nil {
		entry.Detail.Error, result.Failed, result.Shown = err.Error(), true, "The tool failed: "+err.Error()
		if failure, ok := errors.AsType[*mcpclient.Error](err); ok && failure.Sent {
			result.Unknown = true
			if !tool.readOnly {
				result.Shown = unknownOutcome("The cause: " + err.Error())
			}
		}
		return entry
	}

	reading := effects.Read(answer, effects.Options{Ignore: tool.ignoreKeys, Arguments: call.Arguments, Pix: r.Pix, Statuses: r.agent.statuses})
	if limit := r.agent.historyChars / 2; len(reading.Data) > limit {
		reading.Data = fmt.Sprintf("%s\n[Cut: the result has %d characters, and %d are shown.]", plain.Clip(reading.Data, limit), len(reading.Data), limit)
	}
	result.Shown, result.Failed, result.Effects, result.Problems, result.Ignored =
		reading.ForModel(false), reading.Failed, reading.Effects, reading.Problems, reading.Ignored
	raw := string(answer.Structured)
	if raw == "" {
		raw = strings.Join(answer.Text, "\n")
	}
	if raw != result.Shown {
		entry.Detail.Raw = plain.Clip(raw, maxRaw)
	}
	return entry
}
