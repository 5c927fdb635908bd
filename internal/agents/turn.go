package agents

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
)

// Reasons for which a turn ends without an answer.
const (
	ReasonModelDown    = "model_down"
	ReasonModelRefused = "model_refused"
	ReasonModelLoop    = "model_loop"
	ReasonModelEmpty   = "model_empty"
	ReasonTimeout      = "timeout"
)

// Turn is everything that one answer is made from.
type Turn struct {
	ID      id.Turn
	Context Context
	Now     time.Time
	Pix     elements.PixSettings

	// Messages run from Since to Seen. Those after Answered are to be answered.
	Messages              []Message
	Since, Answered, Seen int
	// Entries are the remembered entries of earlier turns, and then all of this
	// turn's if it is being resumed.
	Entries []Entry
	Journal Journal
}

// Outcome is what a turn asks its caller to do. The engine itself applies nothing.
type Outcome struct {
	// Reply is the model's answer, in Markdown. It is empty when elements say it all.
	Reply   string
	Effects []Effect
	// Seen is the newest message that the outcome answers.
	Seen    int
	Failure *Failure
	// Usage covers the whole turn, earlier runs included.
	Usage models.Usage
	// Unsaved are the last entries, for the caller to save with the outcome.
	Unsaved []Entry
}

// Effect is what one call's result asked for.
type Effect struct {
	Tool string
	effects.Effects
}

// Failure says why a turn has no answer.
type Failure struct{ Reason, Detail string }

// run is one go at a turn, which a crash or a new message may follow with another.
type run struct {
	*Turn
	agent *Agent
	// own is where this turn's entries start in Entries.
	own     int
	unsaved []Entry

	mu    sync.Mutex // guards Entries and lastN while tools run
	lastN int
}

func newRun(t *Turn, agent *Agent) *run {
	r := &run{Turn: t, agent: agent, own: len(t.Entries)}
	for r.own > 0 && t.Entries[r.own-1].Turn == t.ID {
		r.own--
		r.lastN = max(r.lastN, t.Entries[r.own].N)
	}
	return r
}

// Run takes a turn, or goes on with one from its entries.
//
// When wanted ends, the model is cut short and Run gives ErrSuperseded, but tools
// that are running finish and are recorded. Beside any error, only the outcome's
// Unsaved counts.
func (a *Agent) Run(ctx, wanted context.Context, t *Turn) (Outcome, error) {
	r := newRun(t, a)
	thinking, cancel := context.WithTimeout(wanted, a.timeout)
	defer cancel()
	outcome, err := r.loop(ctx, thinking)
	if err != nil {
		return Outcome{Unsaved: r.unsaved}, err
	}
	return outcome, nil
}

// Abandon ends a turn where it stands, keeping what its tools asked for.
func Abandon(t *Turn, failure *Failure) Outcome { return newRun(t, nil).outcome("", failure) }

func (r *run) loop(ctx, thinking context.Context) (Outcome, error) {
	if err := r.resumeCalls(ctx); err != nil {
		return Outcome{}, err
	}
	for silences := 0; ; {
		steps := r.steps()
		if n := len(steps); n > 0 && steps[n-1].final() {
			outcome := r.outcome("", nil)
			outcome.Seen = steps[n-1].Seen
			return outcome, nil
		}
		entry, err := r.think(thinking)
		switch {
		case errors.Is(thinking.Err(), context.Canceled):
			r.drop(entry)
			return Outcome{}, ErrSuperseded
		case err != nil:
			r.drop(entry)
			return r.outcome("", r.failure(thinking, err)), nil
		case len(entry.Model.Calls) == 0:
			reply := strings.TrimSpace(entry.Model.Text)
			if reply != "" || sends(steps) {
				r.unsaved = append(r.unsaved, entry)
				return r.outcome(reply, nil), nil
			}
			r.drop(entry)
			if silences++; silences > 1 {
				return r.outcome("", &Failure{ReasonModelEmpty, "The model answered twice with no text."}), nil
			}
		case len(steps)+1 >= r.agent.maxSteps:
			r.drop(entry)
			return r.outcome("", &Failure{ReasonModelLoop, fmt.Sprintf("The model was still calling tools after %d steps.", r.agent.maxSteps)}), nil
		default:
			if err := r.callTools(ctx, entry); err != nil {
				return Outcome{}, err
			}
		}
	}
}

// steps are this turn's.
func (r *run) steps() []*step { return stepsOf(r.Entries[r.own:]) }

// entry numbers a new entry.
func (r *run) entry(seen int, detail *Detail) Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastN++
	return Entry{Turn: r.ID, N: r.lastN, Seen: seen, Detail: detail}
}

// drop keeps a model's answer for the trace only.
func (r *run) drop(entry Entry) {
	entry.Model.Dropped = true
	r.unsaved = append(r.unsaved, entry)
}

// think asks the model, and then its fallback.
func (r *run) think(ctx context.Context) (entry Entry, err error) {
	prompt := Prompt{Digest: r.agent.Digest, Note: r.agent.note(r.Now, r.Context.Contact), Answered: r.Answered, Since: r.Since, Budget: r.agent.historyChars}
	for i, model := range r.agent.models {
		if i > 0 {
			r.drop(entry)
		}
		entry, err = r.ask(ctx, model, prompt)
		failure, _ := errors.AsType[*models.Error](err)
		if failure != nil && failure.Kind == models.ContextTooLong {
			r.drop(entry)
			prompt.Budget /= 4
			entry, err = r.ask(ctx, model, prompt)
		}
		// Another model is no way around a refusal.
		if err == nil || ctx.Err() != nil || failure != nil && failure.Kind == models.Refused {
			break
		}
	}
	return entry, err
}

func (r *run) ask(ctx context.Context, model model, prompt Prompt) (Entry, error) {
	request := model.request
	request.Messages = append([]models.Message{{Role: models.System, Text: r.agent.Instructions}}, prompt.History(r.Messages, r.Entries)...)
	start := time.Now()
	response, err := model.client.Complete(ctx, request)

	entry := r.entry(r.Seen, detailSince(start))
	entry.Model = &ModelStep{Text: response.Text, Calls: response.Calls, Replay: response.Replay, Usage: response.Usage}
	detail := entry.Detail
	detail.Model, detail.Prompt, detail.Attempts, detail.Adjustments = request.Model, &prompt, response.Attempts, response.Adjustments
	if err != nil {
		detail.Error = err.Error()
	}
	return entry, err
}

func (r *run) failure(thinking context.Context, err error) *Failure {
	if thinking.Err() != nil {
		return &Failure{ReasonTimeout, fmt.Sprintf("The turn took more than %s.", r.agent.timeout)}
	}
	if failure, ok := errors.AsType[*models.Error](err); ok && failure.Kind == models.Refused {
		return &Failure{ReasonModelRefused, err.Error()}
	}
	return &Failure{ReasonModelDown, err.Error()}
}

func sends(steps []*step) bool {
	for _, effect := range effectsOf(steps) {
		if len(effect.Send) > 0 {
			return true
		}
	}
	return false
}

// effectsOf lists effects in the order of the calls, whichever finished first.
func effectsOf(steps []*step) (all []Effect) {
	for _, s := range steps {
		for _, result := range s.results {
			if result != nil && !result.Effects.IsZero() {
				all = append(all, Effect{Tool: result.Tool, Effects: result.Effects})
			}
		}
	}
	return all
}

func (r *run) outcome(reply string, failure *Failure) Outcome {
	outcome := Outcome{Reply: reply, Effects: effectsOf(r.steps()), Seen: r.Seen, Failure: failure, Unsaved: r.unsaved}
	for _, entries := range [][]Entry{r.Entries[r.own:], r.unsaved} {
		for _, entry := range entries {
			if entry.Model != nil {
				outcome.Usage = outcome.Usage.Add(entry.Model.Usage)
			}
		}
	}
	return outcome
}
