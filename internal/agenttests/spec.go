// Package agenttests keeps conversations as tests of an agent, and plays them
// against a version or a draft. The model is real; no tool runs and nothing is sent.
package agenttests

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/simulator"
)

const (
	maxNameChars = 200
	maxTurns     = 50
	// maxPerTurn bounds each of a turn's lists.
	maxPerTurn = 200
	// maxSpecBytes leaves room in a request's body, so that whatever is stored can be edited.
	maxSpecBytes = 900 << 10
)

// Spec is all of a test that can travel: it names tools by name, and holds no id.
type Spec struct {
	Name    string            `json:"name" example:"Asks for an order's status" doc:"At most 200 characters."`
	Contact simulator.Contact `json:"contact,omitzero"`
	Turns   []Turn            `json:"turns" nullable:"false" doc:"1 to 50, played in order in one conversation."`
}

// Turn is what the agent is given to answer, and what its answer must be like.
type Turn struct {
	At       time.Time     `json:"at,omitzero" doc:"The time that the agent is told. By default that of the turn before, or else the present."`
	Messages []Message     `json:"messages" nullable:"false"`
	Approve  bool          `json:"approve,omitzero" doc:"With a message from the system, the staff allow the calls that wait for them. Otherwise such a message closes those."`
	Notes    string        `json:"notes,omitzero" doc:"What built-in tools told the model unasked, such as facts remembered about the customer."`
	Results  []Result      `json:"results,omitzero" doc:"What tools answer."`
	Expect   []Expectation `json:"expect,omitzero"`
}

// Whom a Message is from.
const (
	FromCustomer = "customer"
	FromBusiness = "business"
	FromSystem   = "system"
)

// Message is something that the agent reads.
type Message struct {
	From  string `json:"from,omitzero" enum:"customer,business,system" doc:"The customer by default. business is anyone else who wrote to the customer, and system a cue that only the agent reads."`
	Text  string `json:"text" doc:"For a tap, the title of the button or the row."`
	TapID string `json:"tap_id,omitzero" doc:"Makes it a tap on the agent's newest button or row with this id, or else with this title."`
}

// Result is a tool's recorded answer.
type Result struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments,omitzero" doc:"An object. A call with these arguments gets this result before any other."`
	Result    json.RawMessage `json:"result" doc:"A string is the tool's text, and any other value its JSON. Result keys in it count as they would live."`
	IsError   bool            `json:"is_error,omitzero"`
}

// The kinds of Expectation.
const (
	Calls           = "calls"
	DoesNotCall     = "does_not_call"
	Sends           = "sends"
	Says            = "says"
	DoesNotSay      = "does_not_say"
	HandsOver       = "hands_over"
	DoesNotHandOver = "does_not_hand_over"
)

// Expectation is one thing that must hold of a turn.
type Expectation struct {
	Kind      string          `json:"kind" enum:"calls,does_not_call,sends,says,does_not_say,hands_over,does_not_hand_over"`
	Tool      string          `json:"tool,omitzero" doc:"For calls and does_not_call: a tool or a sub-agent, by name."`
	Arguments json.RawMessage `json:"arguments,omitzero" doc:"For calls and does_not_call: an object of the arguments that matter."`
	Element   json.RawMessage `json:"element,omitzero" doc:"For sends: an object of the element's fields that matter."`
	Text      string          `json:"text,omitzero" doc:"For says and does_not_say. Case, accents and spacing do not count."`
}

// Check refuses a test that could not be played, naming the field at fault.
func (s Spec) Check() error {
	switch {
	case strings.TrimSpace(s.Name) == "" || utf8.RuneCountInString(s.Name) > maxNameChars || strings.ContainsFunc(s.Name, unicode.IsControl):
		return fault.Invalid("name", "must be one line of 1 to %d characters", maxNameChars)
	case len(s.Turns) == 0 || len(s.Turns) > maxTurns:
		return fault.Invalid("turns", "must have 1 to %d turns", maxTurns)
	}
	for i, turn := range s.Turns {
		if field, problem := turn.problem(); problem != "" {
			return fault.Invalid(fmt.Sprintf("turns[%d].%s", i, field), "%s", problem)
		}
	}
	if size := sizeOf(s); size > maxSpecBytes {
		return fault.Invalid("turns", "%d bytes, limit %d", size, maxSpecBytes)
	}
	return nil
}

func sizeOf(value any) int {
	text, _ := db.JSON{Value: value}.TextValue() // what does not encode is refused when it is saved
	return len(text.String)
}

func (t Turn) problem() (field, problem string) {
	switch {
	case !slices.ContainsFunc(t.Messages, func(m Message) bool { return m.From != FromBusiness }):
		return "messages", "needs one from the customer or the system"
	case max(len(t.Messages), len(t.Results), len(t.Expect)) > maxPerTurn:
		return "messages", fmt.Sprintf("a turn has at most %d messages, and as many results and expectations", maxPerTurn)
	}
	for i, m := range t.Messages {
		switch {
		case !slices.Contains([]string{"", FromCustomer, FromBusiness, FromSystem}, m.From):
			return fmt.Sprintf("messages[%d].from", i), "must be customer, business or system"
		case strings.TrimSpace(m.Text) == "":
			return fmt.Sprintf("messages[%d].text", i), "is required"
		}
	}
	for i, r := range t.Results {
		switch {
		case r.Tool == "":
			return fmt.Sprintf("results[%d].tool", i), "is required"
		case r.Arguments != nil && !isObject(r.Arguments):
			return fmt.Sprintf("results[%d].arguments", i), "must be a JSON object"
		case !gjson.ValidBytes(r.Result):
			return fmt.Sprintf("results[%d].result", i), "is required"
		}
	}
	for i, e := range t.Expect {
		if field, problem := e.problem(); problem != "" {
			return fmt.Sprintf("expect[%d].%s", i, field), problem
		}
	}
	return "", ""
}

func (e Expectation) problem() (field, problem string) {
	switch e.Kind {
	case Calls, DoesNotCall:
		if e.Tool == "" {
			return "tool", "is required"
		}
		if e.Arguments != nil && !isObject(e.Arguments) {
			return "arguments", "must be a JSON object"
		}
	case Sends:
		if !isObject(e.Element) {
			return "element", `must be a JSON object, such as {"type": "pix"}`
		}
	case Says, DoesNotSay:
		if strings.TrimSpace(e.Text) == "" {
			return "text", "is required"
		}
	case HandsOver, DoesNotHandOver:
	default:
		return "kind", "is not a kind of expectation"
	}
	return "", ""
}

func isObject(raw json.RawMessage) bool {
	return gjson.ValidBytes(raw) && gjson.ParseBytes(raw).IsObject()
}
