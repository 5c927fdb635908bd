package agenttests

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/turns"
)

// What a Failure shows of a turn is bounded. The trace has the rest.
const (
	maxGot      = 10
	maxGotBytes = 1000
)

// Failure is an expectation that did not hold.
type Failure struct {
	Turn        int         `json:"turn" doc:"From 1."`
	Expectation Expectation `json:"expectation"`
	Expected    string      `json:"expected" doc:"The expectation in English."`
	Got         []string    `json:"got" nullable:"false" doc:"The calls made, elements sent or texts said that bear on it. Empty if there were none."`
}

// conduct is what an agent did in a turn.
type conduct struct {
	// calls are those made or put to a person, sub-agents' included.
	calls      []turns.Call
	sent       []elements.Element
	handedOver bool
}

func observe(trace *turns.Trace) (did conduct) {
	did.walk(trace.Steps)
	for _, m := range trace.Messages {
		if m.Element != nil {
			did.sent = append(did.sent, *m.Element)
		}
	}
	return did
}

func (c *conduct) walk(steps []turns.Step) {
	for _, step := range steps {
		for _, call := range step.Calls {
			if call.Attempts == 0 && call.Status != "ok" && call.Status != "waiting" {
				continue
			}
			if call.Attempts == 0 {
				call.Tool, call.Arguments = cmp.Or(call.Tool, call.Name), json.RawMessage(call.ModelArguments)
			}
			c.calls = append(c.calls, call)
			c.handedOver = c.handedOver || call.Effects.Status == effects.StatusWaiting || call.Effects.Status == effects.StatusHuman
			c.walk(call.Steps)
		}
	}
}

// String says the expectation in English.
func (e Expectation) String() string {
	call := strings.TrimSpace(e.Tool + " " + compact(e.Arguments))
	return map[string]string{
		Calls: "calls " + call, DoesNotCall: "does not call " + call, Sends: "sends " + compact(e.Element),
		Says: fmt.Sprintf("says %q", e.Text), DoesNotSay: fmt.Sprintf("does not say %q", e.Text),
		HandsOver: "hands over", DoesNotHandOver: "does not hand over",
	}[e.Kind]
}

func compact(raw json.RawMessage) string { return gjson.GetBytes(raw, "@ugly").Raw }

func describe(call turns.Call) string { return call.Tool + " " + compact(call.Arguments) }

// check reports whether the expectation holds, and what the agent did that bears on it.
func (e Expectation) check(did conduct) (holds bool, got []string) {
	var found bool
	switch e.Kind {
	case Calls, DoesNotCall:
		for _, call := range did.calls {
			matches := call.Tool == e.Tool && fits(e.Arguments, call.Arguments)
			if found = found || matches; matches || e.Kind == Calls {
				got = append(got, describe(call))
			}
		}
	case Sends:
		for _, element := range did.sent {
			fields := encode(element)
			found, got = found || fits(e.Element, fields), append(got, string(fields))
		}
	case Says, DoesNotSay:
		for _, element := range did.sent {
			got = append(got, element.Summary())
		}
		found = strings.Contains(fold(strings.Join(got, " ")), fold(e.Text))
	default:
		found = did.handedOver
		for _, call := range did.calls {
			if found == (call.Effects.Status != "") {
				got = append(got, describe(call))
			}
		}
	}
	got = got[:min(len(got), maxGot)]
	for i := range got {
		got[i] = plain.Clip(got[i], maxGotBytes)
	}
	return found != strings.HasPrefix(e.Kind, "does_not_"), got
}

var styleMarks = strings.NewReplacer("*", "", "_", "", "~", "", "`", "")

// fold drops what does not change what was said: case, accents, spacing and WhatsApp's marks of style.
func fold(text string) string { return foldSpace(styleMarks.Replace(text)) }

func foldSpace(text string) string { return strings.Join(strings.Fields(plain.Fold(text)), " ") }

// fits reports whether got has all that want names. Nothing wanted fits anything.
func fits(want, got json.RawMessage) bool {
	return want == nil || contains(gjson.ParseBytes(want), gjson.ParseBytes(got))
}

// contains lets an object have more fields than are wanted. An array must have the same items in the same order.
func contains(want, got gjson.Result) bool {
	switch {
	case want.IsObject():
		fields := got.Map()
		for name, value := range want.ForEach {
			if !contains(value, fields[name.Str]) {
				return false
			}
		}
		return got.IsObject()
	case want.IsArray():
		return got.IsArray() && slices.EqualFunc(want.Array(), got.Array(), contains)
	case want.Type == gjson.Null || got.Type == gjson.Null || got.Type == gjson.JSON:
		return want.Type == got.Type
	case want.Type == gjson.Number || got.Type == gjson.Number: // 55 is "55.00", and long ids differ past what a float64 holds
		a, _, _ := big.ParseFloat(cmp.Or(want.Str, want.Raw), 10, 256, big.ToNearestEven)
		b, _, _ := big.ParseFloat(cmp.Or(got.Str, got.Raw), 10, 256, big.ToNearestEven)
		return a != nil && b != nil && a.Cmp(b) == 0
	}
	return foldSpace(want.String()) == foldSpace(got.String())
}
