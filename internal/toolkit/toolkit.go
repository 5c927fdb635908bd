// Package toolkit says what a built-in tool is. Built-in tools come in groups, and go
// through the same bindings, permissions, result keys and traces as a server's.
package toolkit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
)

// timeout bounds a call whose tool sets none.
const timeout = 30 * time.Second

// Group is a set of tools that is switched on or off as one.
type Group struct {
	Name  string `json:"name"`
	Tools []Tool `json:"tools"`
	// Note, if set, gives what the model should know without asking, or "". It is read once
	// a turn while the group is on, with a Call that has no Key or Arguments.
	Note func(context.Context, Call) (string, error) `json:"-"`
}

// Tool is a built-in tool. Its name is unique among all groups.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"input_schema"`
	ReadOnly    bool            `json:"read_only"`
	// Idempotent promises that a second call with the same Key does nothing more.
	Idempotent bool          `json:"idempotent"`
	Timeout    time.Duration `json:"-"`
	// Run gives a [fault.Error] for what the model should explain or mend. Any other error is ours.
	Run func(context.Context, Call) (Result, error) `json:"-"`
}

// Call is one use of a tool. All of it but Arguments comes from the platform.
type Call struct {
	Tenant id.Tenant
	// Conversation and Contact have no rows when Simulated.
	Conversation id.Conversation
	Contact      id.Contact
	ContactName  string
	Simulated    bool
	// Provider is that of the agent's model.
	Provider id.Provider
	Locale   string
	Zone     *time.Location
	Key      string
	// Arguments have been checked against the tool's schema.
	Arguments json.RawMessage
}

// Result is what a tool answers. Data stays data whatever it holds: only Send and Final have effects.
type Result struct {
	Data  any
	Send  []elements.Element
	Final bool
}

// Func makes a Tool's Run of a function that takes its arguments decoded.
func Func[Arguments any](run func(context.Context, Call, Arguments) (Result, error)) func(context.Context, Call) (Result, error) {
	return func(ctx context.Context, call Call) (Result, error) {
		var arguments Arguments
		if err := json.Unmarshal(call.Arguments, &arguments); err != nil {
			return Result{}, fault.Invalid("arguments", "%v", err)
		}
		return run(ctx, call, arguments)
	}
}

// Definition describes the tool as a server would.
func (t Tool) Definition() *mcpclient.Tool {
	return &mcpclient.Tool{Name: t.Name, Description: t.Description, InputSchema: t.InputSchema,
		Annotations: mcpclient.Annotations{ReadOnly: t.ReadOnly, Idempotent: t.Idempotent}}
}

// Call runs the tool, and answers as a server would.
func (t Tool) Call(ctx context.Context, call Call) (effects.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, max(t.Timeout, timeout))
	defer cancel()
	type keys struct {
		Send  []elements.Element `json:"send,omitzero"`
		Final bool               `json:"final,omitzero"`
	}
	var answer struct {
		Success bool   `json:"success"`
		Message string `json:"message,omitzero"`
		Data    any    `json:"data,omitzero"`
		Keys    keys   `json:"atalia,omitzero"`
	}
	result, err := t.Run(ctx, call)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		answer.Message = refusal.Error()
	} else if err != nil {
		slog.ErrorContext(ctx, "a built-in tool failed", "tool", t.Name, "conversation", call.Conversation, "error", err)
		return effects.Result{}, &mcpclient.Error{Step: mcpclient.StepCall, Message: "it broke down; the log has the cause", Sent: true}
	} else {
		answer.Success, answer.Data, answer.Keys = true, result.Data, keys{result.Send, result.Final}
	}
	text, err := db.JSON{Value: &answer}.TextValue()
	if err != nil {
		return effects.Result{}, fmt.Errorf("encode the result: %w", err)
	}
	return effects.Result{Text: []string{text.String}}, nil
}

// Groups are an installation's built-in tools.
type Groups []Group

// Group finds a group by name, or gives nil.
func (all Groups) Group(name string) *Group {
	for i := range all {
		if all[i].Name == name {
			return &all[i]
		}
	}
	return nil
}

// Tool finds a tool by name, with the name of its group, or gives nil.
func (all Groups) Tool(name string) (*Tool, string) {
	for _, group := range all {
		for i := range group.Tools {
			if group.Tools[i].Name == name {
				return &group.Tools[i], group.Name
			}
		}
	}
	return nil, ""
}
