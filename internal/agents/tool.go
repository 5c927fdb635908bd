package agents

import (
	"cmp"
	"context"
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"fmt"
	"maps"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/toolschema"
)

// The modes in which an agent works.
const (
	// ModeLive answers a real customer.
	ModeLive = "live"
	// ModeCopilot drafts for an attendant.
	ModeCopilot = "copilot"
	// ModeSimulation answers a pretend customer.
	ModeSimulation = "simulation"
)

// Context tells a tool whom it is serving. It comes from the platform, never from the model.
type Context struct {
	Tenant       id.Tenant       `json:"tenant_id"`
	Conversation id.Conversation `json:"conversation_id"`
	Contact      Contact         `json:"contact,omitzero"`
	Agent        id.Agent        `json:"agent_id"`
	Mode         string          `json:"mode"`
	Key          string          `json:"idempotency_key"`
}

// Contact is the customer.
type Contact struct {
	ID     id.Contact        `json:"id"`
	Name   string            `json:"name"`
	Phone  string            `json:"phone"`
	Fields map[string]string `json:"-"`
}

// field gives the value of a path that ContextField accepts.
func (c Context) field(path string) string {
	switch path {
	case "tenant_id":
		return c.Tenant.String()
	case "conversation_id":
		return c.Conversation.String()
	case "agent_id":
		return c.Agent.String()
	case "mode":
		return c.Mode
	case "idempotency_key":
		return c.Key
	case "contact.id":
		return c.Contact.ID.String()
	case "contact.name":
		return c.Contact.Name
	case "contact.phone":
		return c.Contact.Phone
	}
	return c.Contact.Fields[strings.TrimPrefix(path, contactFieldPrefix)]
}

// Tool is a binding made ready to call.
type Tool struct {
	server      id.Server
	remote      string
	description string
	schema      *toolschema.Schema

	// fixed has the constants, and fromContext the path that fills each other hidden parameter.
	fixed       map[string]json.RawMessage
	fromContext map[string]string

	readOnly, idempotent bool
	// ignoreKeys, unless empty, is why its results are only data.
	ignoreKeys string

	// takesKey means that the idempotency key is one of its arguments.
	takesKey bool
	// approver, unless empty, is who must agree to each call. The model gives
	// its reason in reasonParameter, which never reaches the server.
	approver, reasonParameter string

	// A tool has one of these three.
	call   func(context.Context, *ToolCall, Context) (effects.Result, error)
	answer func(*run, Place, gjson.Result) *ToolResult
	sub    *Agent
}

// boundAs gives a Tool all but its call.
func boundAs(definition *mcpclient.Tool, binding Binding, schema *toolschema.Schema) *Tool {
	tool := &Tool{
		server:      binding.ServerID,
		remote:      definition.Name,
		description: cmp.Or(definition.Description, definition.Title),
		schema:      schema,
		fixed:       map[string]json.RawMessage{},
		fromContext: map[string]string{},
		readOnly:    *cmp.Or(binding.ReadOnly, &definition.Annotations.ReadOnly),
		idempotent:  *cmp.Or(binding.Idempotent, &definition.Annotations.Idempotent),
	}
	for name, value := range binding.Fixed {
		if path, ok := ContextField(value); ok {
			tool.fromContext[name], tool.takesKey = path, tool.takesKey || path == "idempotency_key"
		} else {
			tool.fixed[name] = value
		}
	}
	if binding.ResultKeys != nil && !*binding.ResultKeys {
		tool.ignoreKeys = "result keys are turned off for this tool"
	}
	return tool
}

func serverTool(server *mcpservers.Connection, definition *mcpclient.Tool, binding Binding, schema *toolschema.Schema) *Tool {
	tool := boundAs(definition, binding, schema)
	if server.ThirdParty {
		tool.ignoreKeys = "the server is a third party's"
	}
	server = server.As(binding.AccountID)
	tool.call = func(ctx context.Context, call *ToolCall, about Context) (effects.Result, error) {
		if server.ThirdParty {
			about.Contact = Contact{}
		}
		meta, err := jsonv2.Marshal(about)
		if err != nil {
			return effects.Result{}, fmt.Errorf("encode the context: %w", err)
		}
		result, err := server.Call(ctx, mcpclient.Call{Tool: definition, Arguments: call.Arguments, Meta: map[string]json.RawMessage{"prosa/context": meta}})
		return effects.Readable(result), err
	}
	return tool
}

// arguments turns the model's arguments into the server's.
func (t *Tool) arguments(fromModel string, about Context, key string) (json.RawMessage, error) {
	if len(t.fromContext) == 0 {
		return t.schema.Arguments(fromModel, t.fixed)
	}
	about.Key = key
	fixed := maps.Clone(t.fixed)
	for name, path := range t.fromContext {
		value := about.field(path)
		if value == "" {
			return nil, fmt.Errorf("the tool needs %s from the platform, which does not have it for this customer", path)
		}
		fixed[name], _ = json.Marshal(value) // a string always encodes
		// A contact's custom field is kept as text, and may go to a number or a boolean.
		if strings.HasPrefix(path, contactFieldPrefix) && t.schema.CheckFixed(name, fixed[name]) != nil && json.Valid([]byte(value)) && !strings.ContainsAny(value, `{["`) {
			fixed[name] = json.RawMessage(value)
		}
	}
	return t.schema.Arguments(fromModel, fixed)
}

// tool finds the tool that the model asked for, and gives the call as if it had been listed.
func (a *Agent) tool(call models.Call) (*Tool, models.Call, error) {
	if call.Name == callTool && a.overflow != nil {
		inner, err := unwrapCall(call.Arguments)
		if err != nil {
			return nil, call, err
		}
		call = inner
	}
	tool := a.tools[call.Name]
	if tool == nil {
		return nil, call, fmt.Errorf("there is no tool named %q", call.Name)
	}
	return tool, call, nil
}
