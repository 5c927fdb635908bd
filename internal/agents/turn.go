package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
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
	// Task, unless empty, is asked of the agent in place of an answer. Seen is then Answered+1.
	Task string
	// Requests are those of earlier turns that wait for a person, or have been approved.
	Requests []Request
	Journal  Journal
	// Held is how long the Journal will hold back the first calls, which the time limit leaves out.
	Held time.Duration
	// Gate and Playback are optional.
	Gate     Gate
	Playback *Playback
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
	// Discarded is how many of those tokens went on answers that were not used.
	Discarded int
	// ByModel splits Usage among the models that used any tokens.
	ByModel []ModelUsage
	// Unsaved are the last entries, for the caller to save with the outcome.
	Unsaved []Entry
}

// ModelUsage is the tokens of one model.
type ModelUsage struct {
	Model string
	models.Usage
}

func (o *Outcome) count(step *ModelStep) {
	if step.Usage == (models.Usage{}) {
		return
	}
	if o.Usage = o.Usage.Add(step.Usage); step.Dropped {
		o.Discarded += step.Usage.Input + step.Usage.Output
	}
	for i, used := range o.ByModel {
		if used.Model == step.Name {
			o.ByModel[i].Usage = used.Add(step.Usage)
			return
		}
	}
	o.ByModel = append(o.ByModel, ModelUsage{step.Name, step.Usage})
}

// DropAnswer marks the model's last answer as unused. Copies of the outcome keep theirs.
func (o *Outcome) DropAnswer() {
	o.Reply, o.Unsaved = "", slices.Clone(o.Unsaved)
	if n := len(o.Unsaved); n > 0 && !o.Unsaved[n-1].Model.Dropped {
		step := *o.Unsaved[n-1].Model
		step.Dropped, o.Unsaved[n-1].Model = true, &step
		o.Discarded += step.Usage.Input + step.Usage.Output
	}
}

// Effect is what one call's result asked for.
type Effect struct {
	Tool string
	// By is the agent that called it.
	By Identity
	effects.Effects
	Handover *Handover
	Request  *Request
}

// Failure says why a turn has no answer.
type Failure struct{ Reason, Detail string }

// book is what an agent and its sub-agents share during one go at a turn.
type book struct {
	*Turn
	// own is where this turn's entries start in Entries.
	own int
	// maxAsks bounds the turn's requests to models.
	maxAsks int

	announcing sync.Mutex
	mu         sync.Mutex // guards Entries, lastN and asks while tools run
	lastN      int
	asks       int
}

// run is one agent's go at a turn, which a crash or a new message may follow with another.
type run struct {
	*book
	agent *Agent
	// under and task are those of a sub-agent.
	under   Place
	task    string
	seen    int
	unsaved []Entry
	// noted is what its groups of built-in tools tell it.
	noted string
}

func newRun(t *Turn, agent *Agent) *run {
	b := &book{Turn: t, own: len(t.Entries)}
	for b.own > 0 && t.Entries[b.own-1].Turn == t.ID {
		b.own--
		b.lastN = max(b.lastN, t.Entries[b.own].N)
		if t.Entries[b.own].Model != nil {
			b.asks++
		}
	}
	return &run{book: b, agent: agent, task: t.Task, seen: t.Seen}
}

// ending is how one agent's part ended.
type ending struct {
	reply string
	// final means that a tool's result ended it.
	final   bool
	failure *Failure
}

// Run takes a turn, or goes on with one from its entries.
//
// When wanted ends, the model is cut short and Run gives ErrSuperseded, but tools
// that are running finish and are recorded. Beside any error, only the outcome's
// Unsaved counts.
func (a *Agent) Run(ctx, wanted context.Context, t *Turn) (Outcome, error) {
	r := newRun(t, a)
	r.maxAsks, t.Context.Mode = delegatedSteps*a.maxSteps, a.Variant.Mode
	thinking, cancel := context.WithTimeout(wanted, t.Held+a.timeout)
	defer cancel()
	end, err := r.loop(ctx, thinking)
	if err != nil {
		return Outcome{Unsaved: r.unsaved}, err
	}
	outcome := r.outcome(end.reply, end.failure)
	if steps := r.steps(); end.final {
		outcome.Seen = steps[len(steps)-1].Seen
	}
	return outcome, nil
}

// Abandon ends a turn where it stands, keeping what its tools asked for.
func Abandon(t *Turn, failure *Failure, unsaved ...Entry) Outcome {
	r := newRun(t, nil)
	r.unsaved = unsaved
	return r.outcome("", failure)
}

func (r *run) loop(ctx, thinking context.Context) (ending, error) {
	delegated := r.under != Place{}
	err := r.finishCalls(ctx, thinking, r.resume)
	if err == nil && !delegated {
		err = r.callApproved(ctx, thinking)
	}
	r.noted = r.groupNotes(ctx)
	for silences := 0; err == nil; {
		steps := r.steps()
		if n := len(steps); n > 0 && r.ends(steps[n-1]) {
			return ending{final: true}, nil
		}
		if r.countAsk() > r.maxAsks && delegated {
			return ending{failure: &Failure{ReasonModelLoop, "The turn's sub-agents have used all its steps."}}, nil
		}
		var entry Entry
		switch entry, err = r.think(thinking); {
		case errors.Is(thinking.Err(), context.Canceled):
			r.drop(entry)
			return ending{}, ErrSuperseded
		case err != nil:
			r.drop(entry)
			return ending{failure: r.failure(thinking, err)}, nil
		case len(entry.Model.Calls) == 0:
			if reply := strings.TrimSpace(entry.Model.Text); reply != "" || delegated || r.sends() {
				r.unsaved = append(r.unsaved, entry)
				return ending{reply: reply}, nil
			}
			r.drop(entry)
			if silences++; silences > 1 {
				return ending{failure: &Failure{ReasonModelEmpty, "The model answered twice with no text."}}, nil
			}
		case len(steps)+1 >= r.agent.maxSteps:
			r.drop(entry)
			return ending{failure: &Failure{ReasonModelLoop, fmt.Sprintf("The model was still calling tools after %d steps.", r.agent.maxSteps)}}, nil
		default:
			err = r.callTools(ctx, thinking, entry, r.planCall)
		}
	}
	return ending{}, err
}

// entries are all that are saved, earlier turns' included.
func (b *book) entries() []Entry {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clip(b.Entries)
}

func (b *book) ownEntries() []Entry { return b.entries()[b.own:] }

func (b *book) remember(entries []Entry) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.Entries = append(b.Entries, entries...)
}

// countAsk counts a step before it is taken, so that sub-agents side by side cannot all take the last one.
func (b *book) countAsk() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.asks++
	return b.asks
}

// steps are this agent's in this turn.
func (r *run) steps() []*step { return stepsOf(r.ownEntries(), r.under) }

// entry numbers a new entry.
func (r *run) entry(seen int, detail *Detail) Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastN++
	return Entry{Turn: r.ID, N: r.lastN, Seen: seen, Under: r.under, Detail: detail}
}

// drop keeps a model's answer for the trace only.
func (r *run) drop(entry Entry) {
	entry.Model.Dropped = true
	r.unsaved = append(r.unsaved, entry)
}

// think asks the model, and then its fallback.
func (r *run) think(ctx context.Context) (entry Entry, err error) {
	prompt := Prompt{Digest: r.agent.Digest, Note: r.agent.note(r.Now, r.Context.Contact) + r.noted, Answered: r.Answered, Since: r.Since, Budget: r.agent.historyChars, Attached: withFiles(r.Messages),
		Task: r.task, Under: r.under}
	if r.under != (Place{}) {
		prompt.Answered = r.seen - 1
	}
	for i, model := range r.agent.models {
		if i > 0 {
			r.drop(entry)
		}
		entry, err = r.ask(ctx, model, prompt)
		failure, _ := errors.AsType[*models.Error](err)
		if failure != nil && failure.Kind == models.ContextTooLong {
			r.drop(entry)
			prompt.Budget, prompt.Attached = prompt.Budget/4, nil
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
	request, messages, entries := model.request, r.Messages, r.entries()
	if r.under != (Place{}) { // a sub-agent sees only its task
		messages, entries = nil, entries[r.own:]
	}
	request.Messages = append([]models.Message{{Role: models.System, Text: r.agent.Instructions}}, prompt.History(messages, entries)...)
	start := time.Now()
	response, err := model.client.Complete(ctx, request)
	if errors.Is(err, context.Canceled) && response.Attempts > 0 && response.Usage == (models.Usage{}) {
		response.Usage.Input = request.Tokens() // a provider bills a call that is cut short, and never says how much
	}

	entry := r.entry(r.seen, detailSince(start))
	entry.Model = &ModelStep{Name: request.Model, Text: response.Text, Calls: response.Calls, Replay: response.Replay, Usage: response.Usage}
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

func (r *run) sends() bool {
	return slices.ContainsFunc(effectsOf(r.ownEntries(), r.under, Identity{}), func(e Effect) bool {
		return len(e.Send) > 0 || e.Request != nil && e.Request.Approver == Customer
	})
}

// effectsOf lists effects in the order of the calls, whichever finished first. A
// sub-agent's stand in the place of the call that gave it its task.
func effectsOf(entries []Entry, under Place, by Identity) (all []Effect) {
	for _, s := range stepsOf(entries, under) {
		for i, result := range s.results {
			effect := Effect{By: by}
			if call := s.calls[i]; call != nil {
				if effect.By = call.By; !call.To.ID.IsZero() {
					all = append(all, effectsOf(entries, call.Place, call.To)...)
				}
			}
			if result != nil && (!result.Effects.IsZero() || result.Request != nil) {
				effect.Tool, effect.Effects, effect.Handover, effect.Request = result.Tool, result.Effects, result.Handover, result.Request
				all = append(all, effect)
			}
		}
	}
	return all
}

func (r *run) outcome(reply string, failure *Failure) Outcome {
	outcome := Outcome{Reply: reply, Effects: effectsOf(r.ownEntries(), Place{}, Identity{}), Seen: r.Seen, Failure: failure, Unsaved: r.unsaved}
	for _, entries := range [][]Entry{r.Entries[r.own:], r.unsaved} {
		for _, entry := range entries {
			if entry.Model != nil {
				outcome.count(entry.Model)
			}
		}
	}
	return outcome
}
