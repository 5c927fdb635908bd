package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/safe"
	"github.com/prosahq/prosa/internal/telemetry"
)

const (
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
func (r *run) callTools(ctx, thinking context.Context, answer Entry, planCall planner) error {
	if err := r.announce(ctx, answer, planCall); err != nil {
		r.drop(answer)
		return err
	}
	return r.finishCalls(ctx, thinking, r.invoke)
}

func (r *run) announce(ctx context.Context, answer Entry, planCall planner) error {
	// Sub-agents that run side by side must each see what the other has announced.
	r.announcing.Lock()
	defer r.announcing.Unlock()
	for {
		entries := slices.Concat(r.unsaved, r.plan(answer, planCall))
		err := r.Journal.Claim(ctx, r.agent.Variant, entries...)
		if err == nil {
			r.remember(entries)
			r.unsaved = nil
		}
		if !errors.Is(err, ErrStale) {
			return err
		}
		// What was just revoked must not run.
		root, err := r.Journal.Reload(ctx)
		if err != nil {
			return err
		}
		agent := root.find(r.agent.Identity)
		if agent == nil {
			return ErrSuperseded
		}
		r.agent = agent
	}
}

// resume settles a call that an earlier run announced and did not live to record.
func (r *run) resume(ctx context.Context, s *step, call *ToolCall) (Entry, error) {
	unknown := r.entry(s.Seen, &Detail{At: time.Now()})
	unknown.Result = &ToolResult{Place: call.Place, Tool: call.Tool, Shown: unknownOutcome(""), Failed: true, Unknown: true}
	return r.repeat(ctx, s, call, unknown)
}

// finishCalls gives a result to each call of the newest step that has none.
func (r *run) finishCalls(ctx, thinking context.Context, resolve func(context.Context, *step, *ToolCall) (Entry, error)) error {
	steps := r.steps()
	if len(steps) == 0 {
		return nil
	}
	s := steps[len(steps)-1]
	if r.Gate != nil {
		resolve = r.gated
	}
	finish := func(call *ToolCall) (err error) {
		entries := make([]Entry, 1)
		if tool := r.toolFor(call); tool != nil && tool.sub != nil {
			entries, err = r.delegate(ctx, thinking, s, call, tool.sub)
		} else {
			entries[0], err = resolve(ctx, s, call)
		}
		if err == nil {
			err = r.Journal.Record(ctx, entries...)
		}
		if err == nil {
			r.remember(entries)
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

// toolFor gives the tool of an announced call, or nil if it is no longer to be had.
func (r *run) toolFor(call *ToolCall) *Tool {
	if agent := r.agent.find(call.By); agent != nil {
		return agent.bound[boundTool{call.Server, call.Tool}]
	}
	return nil
}

// invoke makes an announced call, and once more if it is safe to and broke at once.
func (r *run) invoke(ctx context.Context, s *step, call *ToolCall) (entry Entry, err error) {
	entry = r.request(ctx, s, call)
	if entry.Result.Unknown && time.Since(entry.Detail.At) < quickFailure {
		if entry, err = r.repeat(ctx, s, call, entry); err != nil {
			return entry, err
		}
	}
	entry.Result.Unknown = entry.Result.Unknown && call.Writes // otherwise whether it ran makes no difference
	return entry, nil
}

// repeat makes a call whose outcome is unknown again, with the same key, if that is
// safe and the turn may still call tools. Otherwise its result is unknown.
func (r *run) repeat(ctx context.Context, s *step, call *ToolCall, unknown Entry) (Entry, error) {
	if tool := r.toolFor(call); tool == nil || !tool.readOnly && !tool.idempotent {
		return unknown, nil
	}
	again := r.entry(s.Seen, &Detail{At: time.Now(), Error: unknown.Detail.Error})
	again.Call = call
	switch err := r.Journal.Claim(ctx, r.agent.Variant, again); {
	case errors.Is(err, ErrSuperseded), errors.Is(err, ErrStale):
		return unknown, nil
	case err != nil:
		return Entry{}, err
	}
	return r.request(ctx, s, call), nil
}

// request makes one request to the tool and reads its result.
func (r *run) request(ctx context.Context, s *step, call *ToolCall) Entry {
	tool, start := r.toolFor(call), time.Now() // found when the call was announced
	answer, err := r.answer(ctx, tool, call)
	entry := r.entry(s.Seen, detailSince(start))
	result := &ToolResult{Place: call.Place, Tool: call.Tool}
	entry.Result = result
	defer func() {
		telemetry.ToolCalled(ctx, start, telemetry.ToolCall{Tool: call.Tool, Server: call.Server, Refused: result.Failed, Failed: err != nil})
	}()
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
	held := r.agent.Variant.Mode == ModeCopilot
	reading.Data, reading.Effects.Final = r.agent.clip(reading.Data), reading.Effects.Final && !held
	result.Shown, result.Failed, result.Effects, result.Problems, result.Ignored =
		reading.ForModel(held), reading.Failed, reading.Effects, reading.Problems, reading.Ignored
	raw := string(answer.Structured)
	if raw == "" {
		raw = strings.Join(answer.Text, "\n")
	}
	if raw != result.Shown {
		entry.Detail.Raw = plain.Clip(raw, maxRaw)
	}
	return entry
}

// clip keeps one result to half of what the model is shown.
func (a *Agent) clip(result string) string {
	limit := a.historyChars / 2
	if len(result) <= limit {
		return result
	}
	return fmt.Sprintf("%s\n[Cut: the result has %d characters, and %d are shown.]", plain.Clip(result, limit), len(result), limit)
}
