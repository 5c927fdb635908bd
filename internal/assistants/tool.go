package assistants

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"reflect"
	"slices"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// tool is one of the server's tools.
type tool struct {
	name, title, about string
	// operation is the call of the HTTP API whose role and scopes it needs, and its name in the audit log.
	// It is empty in a tool that concerns only the key's own requests.
	operation                                string
	readOnly, idempotent, erases, reachesOut bool
	// resumable means that running it a second time for one consent does nothing more.
	resumable bool

	schema *huma.Schema
	use    func(ctx context.Context, c call, arguments []byte) (any, error)
	// run does what a consent asks for, and gives the messages that it queued.
	run func(ctx context.Context, c call, consent Consent) ([]id.Message, error)
}

var tools = sync.OnceValue(func() map[string]*tool {
	byName := map[string]*tool{}
	for _, t := range slices.Concat(inboxTools(), businessTools(), deskTools(), guardedTools(), consentTools()) {
		byName[t.name] = t
	}
	return byName
})

func (t *tool) admit(by Caller) error {
	if t.operation == "" {
		return nil
	}
	return by.May(t.operation)
}

func (t *tool) describe() *mcp.Tool {
	return &mcp.Tool{Name: t.name, Title: t.title, Description: t.about, InputSchema: t.schema, Annotations: &mcp.ToolAnnotations{
		Title: t.title, ReadOnlyHint: t.readOnly, IdempotentHint: t.readOnly || t.idempotent, DestructiveHint: &t.erases, OpenWorldHint: &t.reachesOut,
	}}
}

// define completes a tool. Its arguments are the fields of In, with the tags that the HTTP API's bodies have.
func define[In any](t tool, do func(context.Context, call, In) (any, error)) *tool {
	registry := huma.NewMapRegistry("#/$defs/", huma.DefaultSchemaNamer)
	t.schema = huma.SchemaFromType(registry, reflect.TypeFor[In]())
	t.use = func(ctx context.Context, c call, arguments []byte) (any, error) {
		var in In
		if err := decode(registry, t.schema, arguments, &in); err != nil {
			return nil, err
		}
		return do(ctx, c, in)
	}
	return &t
}

func reading[In any](t tool, do func(context.Context, call, In) (any, error)) *tool {
	t.readOnly = true
	return define(t, do)
}

func decode(registry huma.Registry, schema *huma.Schema, arguments []byte, into any) error {
	if len(arguments) == 0 || string(arguments) == "null" {
		arguments = []byte("{}")
	}
	var value any
	if json.Unmarshal(arguments, &value) != nil || bytes.Contains(bytes.ReplaceAll(arguments, []byte(`\\`), nil), []byte(`\u0000`)) {
		return fault.Invalid("arguments", "must be JSON in UTF-8, with no name twice and no NUL character")
	}
	var result huma.ValidateResult
	huma.Validate(registry, schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, value, &result)
	for _, err := range result.Errors {
		if detail, ok := err.(*huma.ErrorDetail); ok { //nolint:errorlint // huma does not wrap them
			return fault.Invalid(detail.Location, "%s", detail.Message)
		}
	}
	err := json.Unmarshal(arguments, into)
	if meaning, ok := err.(*json.SemanticError); ok { //nolint:errorlint // nor does json
		return fault.Invalid(meaning.JSONPointer.LastToken(), "not a value that this argument takes; an id is passed as a tool gave it")
	}
	return err
}
