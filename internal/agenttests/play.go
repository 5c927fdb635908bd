package agenttests

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/simulator"
	"github.com/prosahq/prosa/internal/turns"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// Verdict is what came of playing a test.
type Verdict struct {
	Failures   []Failure    `json:"failures,omitzero"`
	Unrecorded []Unrecorded `json:"unrecorded,omitzero" doc:"Calls for which the test has no result. The model was told that they failed. Alone, they fail no test."`
	Error      string       `json:"error,omitzero" doc:"Why the agent could not answer, or the test could not be played."`
	Millis     int64        `json:"duration_ms,omitzero"`
}

// Unrecorded is a call that a test has no result for.
type Unrecorded struct {
	Turn int    `json:"turn" doc:"From 1."`
	Call string `json:"call" doc:"The tool and its arguments."`
}

func (v Verdict) state() string {
	switch {
	case v.Error != "":
		return Errored
	case len(v.Failures) > 0:
		return Failed
	}
	return Passed
}

// play takes a test's turns in one pretend conversation, and stops at one that the agent cannot answer.
func play(ctx context.Context, stage simulator.Stage, spec Spec) (verdict Verdict, traces []turns.Trace, err error) {
	session := simulator.NewSession()
	for i, turn := range spec.Turns {
		tape := &tape{spec: spec, turn: i, used: map[int]bool{}}
		stage.Now, stage.Playback = cmp.Or(turn.At, stage.Now), &agents.Playback{Answer: tape.answer, Notes: turn.Notes}
		for _, m := range turn.Messages {
			switch {
			case m.From == FromSystem:
				session.Cue(m.Text, turn.Approve)
			case m.From == FromBusiness:
				session.Interject(m.Text)
			case m.TapID != "":
				session.Choose(whatsapp.Choice{ID: m.TapID, Title: m.Text})
			default:
				err = errors.Join(err, session.Say(simulator.Utterance{Text: m.Text, HandBack: true}))
			}
		}
		session.Begin(stage)
		trace, failed := session.Play(ctx, stage, func(turns.Trace) error { return ctx.Err() })
		if err = errors.Join(err, failed); err != nil {
			return verdict, traces, err
		}
		traces, verdict.Unrecorded = append(traces, trace), append(verdict.Unrecorded, tape.unrecorded...)
		if trace.Outcome == turns.Failed {
			verdict.Error = fmt.Sprintf("In turn %d the agent could not answer (%s): %s", i+1, trace.Reason, trace.ReasonDetail)
			break
		}
		did := observe(&trace)
		for _, expectation := range turn.Expect {
			if holds, got := expectation.check(did); !holds {
				verdict.Failures = append(verdict.Failures, Failure{i + 1, expectation, expectation.String(), got})
			}
		}
	}
	// Each prompt repeats the whole conversation, so only two are kept.
	for i := range traces {
		if len(verdict.Failures) > 0 && verdict.Failures[0].Turn == i+1 || i == len(traces)-1 {
			continue
		}
		traces[i].Prompt = nil
	}
	verdict.Millis = time.Since(traces[0].StartedAt).Milliseconds()
	return verdict, traces, nil
}

// tape answers one turn's calls from a test's results.
type tape struct {
	spec Spec
	turn int

	mu         sync.Mutex
	used       map[int]bool
	unrecorded []Unrecorded
}

func (t *tape) answer(call *agents.ToolCall) (effects.Result, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	result := t.find(call)
	if result == nil {
		t.unrecorded = append(t.unrecorded, Unrecorded{t.turn + 1, plain.Clip(call.Tool+" "+compact(call.Arguments), maxGotBytes)})
		return effects.Result{}, errors.New("this is a test, and it has no recorded result for this call")
	}
	text := compact(result.Result)
	if value := gjson.ParseBytes(result.Result); value.Type == gjson.String {
		text = value.Str
	}
	return effects.Result{Text: []string{text}, IsError: result.IsError}, nil
}

// find prefers the same call in this turn, and then in the nearest other, since a model may look
// something up sooner or later than it did. Last comes an unused result of the same tool in this turn.
func (t *tape) find(call *agents.ToolCall) *Result {
	same := func(r Result) bool { return r.Tool == call.Tool && fits(r.Arguments, call.Arguments) }
	unused := func(matches func(Result) bool) *Result {
		for i, r := range t.spec.Turns[t.turn].Results {
			if !t.used[i] && matches(r) {
				t.used[i] = true
				return &r
			}
		}
		return nil
	}
	if result := unused(same); result != nil {
		return result
	}
	for distance := range t.spec.Turns {
		for _, turn := range []int{t.turn - distance, t.turn + distance} {
			if turn < 0 || turn >= len(t.spec.Turns) {
				continue
			}
			for _, r := range slices.Backward(t.spec.Turns[turn].Results) {
				if same(r) {
					return &r
				}
			}
		}
	}
	return unused(func(r Result) bool { return r.Tool == call.Tool })
}
