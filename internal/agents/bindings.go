package agents

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/toolkit"
	"github.com/prosahq/prosa/internal/toolschema"
)

const (
	maxBindings   = 1000
	maxFixed      = 100 // of one binding
	maxFixedBytes = 64 << 10

	contextKey = "$context"
	// contactFieldPrefix starts the path of a contact's custom field.
	contactFieldPrefix = "contact.fields."
)

// contextPaths all hold text. A contact's custom field may hold any value.
var contextPaths = []string{
	"tenant_id", "conversation_id", "agent_id", "mode", "idempotency_key", "contact.id", "contact.name", "contact.phone",
}

// Binding gives an agent one tool of a server.
type Binding struct {
	ServerID   id.Server                  `json:"server_id,omitzero" doc:"Left out for a built-in tool."`
	Name       string                     `json:"name"`
	AccountID  id.Account                 `json:"account_id,omitzero" doc:"The account of an OAuth server that the tool acts as. Left out, it stays as it was; for a new binding it becomes the first that is signed in."`
	Fixed      map[string]json.RawMessage `json:"fixed,omitzero" doc:"Parameters that the model neither sees nor fills. Each is a constant, or {\"$context\": path} with one of tenant_id, conversation_id, agent_id, mode, idempotency_key, contact.id, contact.name, contact.phone and contact.fields.<name>."`
	ReadOnly   *bool                      `json:"read_only,omitzero" doc:"Whether the tool changes nothing. By default, what the server says."`
	Idempotent *bool                      `json:"idempotent,omitzero" doc:"Whether a call with an unknown outcome may be repeated. By default, what the server says."`
	Permission string                     `json:"permission,omitzero" enum:"allow,ask,deny" doc:"By default, what the agent's permission_mode gives."`
	Approver   string                     `json:"approver,omitzero" enum:"attendant,customer" doc:"Who is asked. By default, the agent's approver."`
	ResultKeys *bool                      `json:"result_keys,omitzero" doc:"False makes the tool's results only data. True by default."`
	Problem    string                     `json:"problem,omitzero" readOnly:"true" doc:"Why the tool cannot be called: a sync has changed it, or its account is gone."`
}

// ContextField reads a fixed value of the form {"$context": "contact.phone"}.
// Any other value is a constant.
func ContextField(fixed json.RawMessage) (path string, ok bool) {
	var object map[string]string
	if json.Unmarshal(fixed, &object) != nil || len(object) != 1 {
		return "", false
	}
	path, ok = object[contextKey]
	return path, ok
}

// Resolve checks the binding against its tool, which is nil if it has vanished,
// and returns the tool's schema with the fixed parameters hidden. A binding that
// fails must not be offered: without its fixed values it would allow more than was
// meant. The error is a [*fault.Error] whose field is relative to the binding.
func (b Binding) Resolve(tool *mcpclient.Tool) (*toolschema.Schema, error) {
	if tool == nil {
		return nil, fault.Invalid("name", "the server has no tool %.200q; sync it if the tool is new", b.Name)
	}
	if len(b.Fixed) > maxFixed {
		return nil, fault.Invalid("fixed", "%d parameters, limit %d", len(b.Fixed), maxFixed)
	}
	names := slices.Sorted(maps.Keys(b.Fixed))
	schema, err := toolschema.Compile(tool.InputSchema, names)
	if unknown, ok := errors.AsType[*toolschema.UnknownParameterError](err); ok {
		return nil, fault.Invalid("fixed."+unknown.Name, "%v", unknown)
	}
	if err != nil {
		return nil, unusableTool(err.Error())
	}
	for _, name := range names {
		if err := checkFixed(schema, name, b.Fixed[name]); err != nil {
			return nil, fault.Invalid("fixed."+name, "%v", err)
		}
	}
	return schema, nil
}

func unusableTool(problem string) error {
	return fault.Invalid("name", "the tool cannot be used: %s", problem)
}

func checkFixed(schema *toolschema.Schema, name string, value json.RawMessage) error {
	if len(value) > maxFixedBytes {
		return fmt.Errorf("%d bytes, limit %d", len(value), maxFixedBytes)
	}
	if !value.IsValid() {
		return errors.New("must be JSON in UTF-8, with no key given twice")
	}
	if path, ok := ContextField(value); ok {
		return checkContextField(schema, name, path)
	}
	// Taken for a constant, a misplaced reference would reach the tool as it is.
	if bytes.Contains(value, []byte(`"`+contextKey+`"`)) {
		return fmt.Errorf(`%s must be the parameter's whole value, as in {%[1]q: "contact.phone"}`, contextKey)
	}
	return schema.CheckFixed(name, value)
}

func checkContextField(schema *toolschema.Schema, name, path string) error {
	if field, ok := strings.CutPrefix(path, contactFieldPrefix); ok && isName(field) {
		return nil
	}
	if !slices.Contains(contextPaths, path) {
		return fmt.Errorf("unknown %s %.200q: use one of %s or %s<name>", contextKey, path, strings.Join(contextPaths, ", "), contactFieldPrefix)
	}
	for _, p := range schema.Parameters() {
		if p.Name == name && !strings.Contains(p.Type, "string") && !strings.Contains(p.Type, "any") {
			return fmt.Errorf("%s is a string, but the parameter takes %s", path, p.Type)
		}
	}
	return nil
}

// bindingChecker checks one tenant's bindings, and reads each server only once.
type bindingChecker struct {
	servers *mcpservers.Store
	toolkit toolkit.Groups
	tenant  id.Tenant
	known   map[id.Server]*boundServer
}

type boundServer struct {
	oauth    bool
	accounts []mcpservers.Account
	tools    map[string]*mcpservers.Tool
}

func (s *Store) checker(tenant id.Tenant) bindingChecker {
	return bindingChecker{servers: s.servers, toolkit: s.Toolkit, tenant: tenant, known: map[id.Server]*boundServer{}}
}

func (c bindingChecker) server(ctx context.Context, serverID id.Server) (*boundServer, error) {
	if serverID.IsZero() {
		return &boundServer{}, nil
	}
	if c.known[serverID] == nil {
		server, err := c.servers.Get(ctx, c.tenant, serverID)
		if fault.Is(err, fault.KindNotFound) {
			return nil, fault.Invalid("server_id", "%v", err)
		}
		if err != nil {
			return nil, err
		}
		c.learn(server)
	}
	return c.known[serverID], nil
}

func (c bindingChecker) learn(server mcpservers.Server) {
	c.known[server.ID] = &boundServer{
		oauth: server.Auth.Type == mcpservers.AuthOAuth, accounts: server.Accounts, tools: mcpservers.ByName(server.Tools),
	}
}

// check returns a [*fault.Error] for a broken binding; any other error is ours.
func (c bindingChecker) check(ctx context.Context, b Binding) error {
	if b.ServerID.IsZero() {
		return c.checkBuiltin(b)
	}
	server, err := c.server(ctx, b.ServerID)
	switch {
	case err != nil:
		return err
	case server.oauth && b.AccountID.IsZero():
		return fault.Invalid("account_id", "the server uses OAuth: sign in to it, then save the binding with an account")
	case !b.AccountID.IsZero() && !slices.ContainsFunc(server.accounts, func(a mcpservers.Account) bool { return a.ID == b.AccountID }):
		return fault.Invalid("account_id", "the server has no such account; if it was removed, choose another")
	}
	var definition *mcpclient.Tool
	if tool := server.tools[b.Name]; tool != nil {
		if tool.Problem != "" {
			return unusableTool(tool.Problem)
		}
		definition = &tool.Tool
	}
	_, err = b.Resolve(definition)
	return err
}

type boundTool struct {
	server id.Server
	name   string
}

// admit refuses bindings that are about to be saved, naming the first at fault.
// It writes the account into each that needs one, so that removing an account
// never moves a binding to another.
func (c bindingChecker) admit(ctx context.Context, bindings, stored []Binding) error {
	if len(bindings) > maxBindings {
		return fault.Invalid("tools", "%d tools, limit %d", len(bindings), maxBindings)
	}
	accounts := map[boundTool]id.Account{}
	for _, b := range stored {
		accounts[boundTool{b.ServerID, b.Name}] = b.AccountID
	}
	seen := map[boundTool]int{}
	for i := range bindings {
		b := &bindings[i]
		server, err := c.server(ctx, b.ServerID)
		if err == nil {
			if server.oauth {
				b.AccountID = cmp.Or(b.AccountID, accounts[boundTool{b.ServerID, b.Name}], mcpservers.DefaultAccount(server.accounts))
			}
			err = c.check(ctx, *b)
		}
		if first, twice := seen[boundTool{b.ServerID, b.Name}]; twice {
			err = fault.Invalid("name", "the same tool is already bound as tools[%d]", first)
		}
		if broken, ok := errors.AsType[*fault.Error](err); ok {
			return fault.Invalid(fmt.Sprintf("tools[%d].%s", i, broken.Field), "%s", broken.Message)
		}
		if err != nil {
			return err
		}
		seen[boundTool{b.ServerID, b.Name}] = i
	}
	return nil
}

// flag sets the Problem of each stored binding that is broken.
func (c bindingChecker) flag(ctx context.Context, bindings []Binding) error {
	for i, b := range bindings {
		if err := c.check(ctx, b); fault.Is(err, fault.KindInvalid) {
			bindings[i].Problem = err.Error()
		} else if err != nil {
			return err
		}
	}
	return nil
}
