package agents

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/toolschema"
)

// An agent turns to people in three ways: it hands over, asks a colleague, or asks
// leave to call a tool. None of them holds a turn open. The turn ends, and the answer
// begins another.

// Handover is why an agent gave a conversation to people.
type Handover struct {
	Reason  string `json:"reason"`
	Summary string `json:"summary"`
}

// Request is a question or a call that waits for a person.
type Request struct {
	ID       id.Approval `json:"id"`
	Agent    id.Agent    `json:"agent_id"`
	Approver string      `json:"approver"`
	// Text is the question, or the agent's reason for the call.
	Text    string   `json:"text"`
	Options []string `json:"options,omitzero"`
	// Call is nil for a question. Asked is the same call as the model made it.
	Call      *ToolCall   `json:"call,omitzero"`
	Asked     models.Call `json:"asked,omitzero"`
	TimeoutMS int         `json:"timeout_ms"`
	// Again means that it was already open when the agent asked for the same call.
	Again bool `json:"again,omitzero"`
	// Approved means that the call is to be made now.
	Approved bool `json:"-"`
}

const maxRequestText = 1000

// local makes a tool whose result is decided here and now, with no call to anyone.
func local(name, description, schema string, answer func(*run, Place, gjson.Result) *ToolResult) *Tool {
	compiled, err := toolschema.Compile(json.RawMessage(schema), nil)
	if err != nil {
		panic(err) // the schemas are constants
	}
	return &Tool{remote: name, description: description, schema: compiled, readOnly: true, answer: answer}
}

func handOverTool() *Tool {
	return local("hand_over", "Gives the conversation to the staff, when the customer asks for a person or you cannot help.",
		`{"type":"object","properties":{"reason":{"type":"string"},"summary":{"type":"string","description":"For the staff, in two sentences."}},"required":["reason","summary"]}`,
		func(r *run, place Place, arguments gjson.Result) *ToolResult {
			return &ToolResult{Place: place, Tool: "hand_over", Effects: effects.Effects{Status: effects.StatusWaiting},
				Handover: &Handover{plain.Clip(arguments.Get("reason").Str, maxRequestText), plain.Clip(arguments.Get("summary").Str, 2*maxRequestText)},
				Shown:    "The staff get the conversation after your answer. Tell the customer so. " + r.agent.openingNote(r.Now)}
		})
}

func askColleagueTool() *Tool {
	return local("ask_colleague", "Puts a question to the staff, unseen by the customer, when only they can decide or know. You are told their answer later.",
		`{"type":"object","properties":{"question":{"type":"string","minLength":1},"options":{"type":"array","maxItems":10,"items":{"type":"string","maxLength":200},"description":"Likely answers, or none."}},"required":["question"]}`,
		func(r *run, place Place, arguments gjson.Result) *ToolResult {
			result := &ToolResult{Place: place, Tool: "ask_colleague", Shown: "A question is already waiting for the staff. Do not guess its answer."}
			if r.waiting(func(other Request) bool { return other.Call == nil }) != nil {
				return result
			}
			result.Request = r.newRequest(Attendant, arguments.Get("question").Str)
			for _, option := range arguments.Get("options").Array() {
				result.Request.Options = append(result.Request.Options, option.Str)
			}
			result.Shown = "The staff have been asked, and you will be told their answer. Tell the customer that you are checking. Do not guess. " + r.agent.openingNote(r.Now)
			return result
		})
}

func (r *run) newRequest(approver, text string) *Request {
	return &Request{ID: id.New[id.Approval](), Agent: r.agent.ID, Approver: approver, Text: plain.Clip(text, maxRequestText), TimeoutMS: r.agent.approvalTimeoutMS}
}

// waiting finds an unanswered request, of this turn or an earlier one, and gives a copy.
func (r *run) waiting(matches func(Request) bool) *Request {
	for _, request := range r.Requests {
		if !request.Approved && matches(request) {
			return &request
		}
	}
	for _, entry := range r.ownEntries() {
		if entry.Result != nil && entry.Result.Request != nil && !entry.Result.Request.Again && matches(*entry.Result.Request) {
			return new(*entry.Result.Request)
		}
	}
	return nil
}

// askFirst makes each call of the tool wait for approver.
func (t *Tool) askFirst(approver string) {
	t.approver, t.reasonParameter = approver, "approval_reason"
	for gjson.GetBytes(t.schema.Strict(), "properties."+t.reasonParameter).Exists() {
		t.reasonParameter += "_"
	}
}

func (t *Tool) withReason(strict json.RawMessage) json.RawMessage {
	about := "Why this call is needed, for the attendant who must approve it."
	if t.approver == Customer {
		about = "Asks the customer, in their language, to confirm exactly what this call will do."
	}
	// Neither can fail on a strict schema, which has both keys.
	extended, _ := sjson.SetRawBytes(slices.Clone(strict), "properties."+t.reasonParameter, []byte(`{"type":"string","description":"`+about+`"}`))
	extended, _ = sjson.SetBytes(extended, "required.-1", t.reasonParameter)
	return extended
}

func (t *Tool) takeReason(arguments string) (rest, reason string) {
	if rest, err := sjson.Delete(arguments, t.reasonParameter); err == nil && gjson.Valid(arguments) {
		return rest, gjson.Get(arguments, t.reasonParameter).Str
	}
	return arguments, ""
}

// askLeave stands in for a call that needs approval.
func (r *run) askLeave(tool *Tool, call *ToolCall, asked models.Call, reason string) *ToolResult {
	request := r.waiting(func(other Request) bool {
		return other.Call != nil && other.Call.Print == call.Print && other.Approver == tool.approver
	})
	if request == nil {
		request = r.newRequest(tool.approver, cmp.Or(strings.TrimSpace(reason), tool.description, tool.remote))
		request.Call, request.Asked = call, asked
	} else {
		request.Again = true
	}
	result := &ToolResult{Place: call.Place, Tool: call.Tool, Request: request}
	if request.Approver == Customer {
		result.Effects.Final = true
		result.Shown = "Not made yet. The customer is sent Confirm and Cancel buttons, and the call is made if they tap Confirm in time. Words alone do not confirm it. Until you see its result, it has not been made."
	} else {
		result.Shown = "Not made yet: it waits for the staff's approval, and you will be told the outcome. Tell the customer that you are checking. " + r.agent.openingNote(r.Now)
	}
	return result
}

// callApproved makes each approved call, with the very arguments that were approved,
// as a step of this turn. Claiming that step uses the approval up.
func (r *run) callApproved(ctx, thinking context.Context) error {
	for _, request := range r.Requests {
		if !request.Approved {
			continue
		}
		answer := r.entry(r.seen, &Detail{At: time.Now()})
		request.Asked.ID = "call_" + hex.EncodeToString(request.ID[:])
		answer.Model = &ModelStep{Calls: []models.Call{request.Asked}, Approval: request.ID}
		err := r.callTools(ctx, thinking, answer, func(place Place, _ models.Call, _ []Entry) (*ToolCall, *ToolResult) {
			call := *request.Call
			switch tool := r.toolFor(&call); {
			case tool == nil:
				return nil, refusal(place, call.Tool, errors.New("it was approved, but the tool is no longer available"))
			case tool.approver == Attendant && request.Approver != Attendant:
				return nil, refusal(place, call.Tool, errors.New("the customer confirmed it, but the tool now needs the staff's approval"))
			}
			call.Place = place
			return &call, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// ends reports whether a step ends the turn. The model had no part in an approved call,
// so that step does only if the decision was all that there was to answer.
func (r *run) ends(s *step) bool {
	if !s.final() {
		return false
	}
	unanswered := 0
	for _, m := range r.Messages {
		if m.Role == models.User && m.Seq > r.Answered {
			unanswered++
		}
	}
	return s.Model.Approval.IsZero() || unanswered == 1
}
