package agenttests

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/turns"
)

// maxProposedFigures bounds the figures of a reply that a turn is expected to repeat.
const maxProposedFigures = 3

// figure matches an order's number, a price or a time: what a reply keeps however it is worded.
var figure = regexp.MustCompile(`\d[\d.,:/]+\d`)

// propose makes a test's turn of a real one. It expects only what a model is likely to do the same way twice.
func propose(messages []Message, trace *turns.Trace) Turn {
	turn := Turn{At: trace.StartedAt.UTC().Truncate(time.Second), Messages: messages, Notes: notesOf(trace.Prompt)}
	expect := func(e Expectation) {
		if len(turn.Expect) < maxPerTurn-1 && !slices.ContainsFunc(turn.Expect, func(other Expectation) bool { return other.String() == e.String() }) {
			turn.Expect = append(turn.Expect, e)
		}
	}
	var facts strings.Builder
	turn.Approve = slices.ContainsFunc(trace.Steps, func(step turns.Step) bool { return !step.ApprovalID.IsZero() }) &&
		slices.ContainsFunc(messages, func(m Message) bool { return m.From == FromSystem })
	did := observe(trace)
	for _, call := range did.calls {
		if call.Attempts > 0 && call.SubAgent.ID.IsZero() && len(turn.Results) < maxPerTurn {
			turn.Results = append(turn.Results, resultOf(call))
			facts.WriteString(call.Result)
		}
		if call.Handover == nil {
			expect(Expectation{Kind: Calls, Tool: call.Tool, Arguments: steady(call)})
		}
		for _, element := range call.Effects.Send {
			expect(Expectation{Kind: Sends, Element: encode(elements.Element{Type: element.Type, Amount: element.Amount})})
		}
	}
	if n := len(trace.Steps); n > 0 && !trace.Steps[n-1].Dropped {
		repeated := slices.DeleteFunc(figure.FindAllString(trace.Steps[n-1].Text, 100), func(text string) bool { return !strings.Contains(facts.String(), text) })
		for _, text := range repeated[:min(len(repeated), maxProposedFigures)] {
			expect(Expectation{Kind: Says, Text: text})
		}
	}
	last := Expectation{Kind: DoesNotHandOver}
	if did.handedOver {
		last.Kind = HandsOver
	}
	turn.Expect = append(turn.Expect, last)
	return turn
}

// notesOf finds what groups of built-in tools added to the note that tells the time.
func notesOf(prompt *turns.Prompt) (notes string) {
	if prompt != nil {
		for _, m := range prompt.Messages {
			if m.Role == models.System {
				_, notes, _ = strings.Cut(m.Text, "\n\n")
			}
		}
	}
	return notes
}

// chosen gives the arguments that the server got from the model, without the binding's fixed ones.
func chosen(call turns.Call, keep func(gjson.Result) bool) json.RawMessage {
	asked, kept := gjson.Parse(call.ModelArguments).Map(), map[string]json.RawMessage{}
	for name, value := range gjson.ParseBytes(call.Arguments).ForEach {
		if asked[name.Str].Type != gjson.Null && keep(value) {
			kept[name.Str] = json.RawMessage(value.Raw)
		}
	}
	if len(kept) == 0 {
		return nil
	}
	sorted, _ := json.Marshal(kept) // they are valid JSON
	return sorted
}

// steady leaves out of a call's arguments any prose, which a model words differently each time.
func steady(call turns.Call) json.RawMessage {
	const longestName = 3 // words
	if call.Attempts == 0 || !call.SubAgent.ID.IsZero() {
		return nil
	}
	return chosen(call, func(value gjson.Result) bool { return len(strings.Fields(value.Str)) <= longestName })
}

func resultOf(call turns.Call) Result {
	text := cmp.Or(call.Error, call.RawResult, call.Result)
	result := Result{Tool: call.Tool, Arguments: chosen(call, func(gjson.Result) bool { return true }), Result: encode(text)}
	again := effects.Read(effects.Result{Text: []string{text}}, effects.Options{})
	result.IsError = call.Status != "ok" && !again.Failed
	switch asked := call.Effects; {
	case !asked.IsZero() && again.Effects.IsZero() && len(again.Problems) == 0:
		// The trace cut the result, or ran its blocks together, so its keys are written out again.
		data, _, _ := strings.Cut(call.Result, "\n\n[Platform]\n")
		result.Result = encode(map[string]any{"data": data, "atalia": struct {
			Send   []elements.Element `json:"send,omitzero"`
			Final  bool               `json:"final,omitzero"`
			Status string             `json:"status,omitzero"`
		}{asked.Send, asked.Final, asked.Status}})
	case isObject([]byte(text)) && storable([]byte(text)):
		result.Result = json.RawMessage(text)
	}
	return result
}

// maxResultDepth leaves room for the test around a result, within the 64 levels of a request or a pack.
const maxResultDepth = 50

// storable reports whether the API would take the JSON back in an edit, and a browser leave its numbers as they are.
func storable(raw []byte) bool {
	for tokens := jsontext.NewDecoder(bytes.NewReader(raw)); tokens.StackDepth() <= maxResultDepth; {
		if _, err := tokens.ReadToken(); err != nil {
			return errors.Is(err, io.EOF) && !longNumber.Match(raw)
		}
	}
	return false
}

var longNumber = regexp.MustCompile(`[:,\[]\s*-?\d{16}|\\u0000`)

func encode(value any) json.RawMessage {
	if text, isText := value.(string); isText {
		value = db.Text(text)
	}
	text, _ := db.JSON{Value: value}.TextValue() // plain values always encode
	return json.RawMessage(text.String)
}
