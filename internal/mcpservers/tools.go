package mcpservers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/toolschema"
)

const (
	maxListBytes     = 16 << 20
	maxToolNameBytes = 512
	// maxListTime keeps a server with a long time-out from holding up set-up.
	maxListTime = 25 * time.Second
)

// lenient accepts what servers write in their schemas.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Tool is a tool as its server listed it.
type Tool struct {
	mcpclient.Tool
	Parameters []toolschema.Parameter `json:"parameters"`
	Problem    string                 `json:"problem,omitzero" doc:"Why the tool cannot be bound, if it cannot."`
}

// ByName indexes tools. Of two with one name, the first counts.
func ByName(tools []Tool) map[string]*Tool {
	index := make(map[string]*Tool, len(tools))
	for i := range tools {
		if index[tools[i].Name] == nil {
			index[tools[i].Name] = &tools[i]
		}
	}
	return index
}

// TestResult is the outcome of trying a server.
type TestResult struct {
	OK    bool           `json:"ok"`
	Tools []Tool         `json:"tools"`
	Step  mcpclient.Step `json:"step,omitzero" enum:"address,dns,connect,tls,auth,initialize,list" doc:"Where it failed."`
	Error string         `json:"error" doc:"Empty when ok."`
}

// Test lists a server's tools and saves nothing. A server that is broken or out
// of bounds is a result; only invalid settings are an error.
func (s *Store) Test(ctx context.Context, in TestInput) (TestResult, error) {
	in.Name = cmp.Or(in.Name, "unnamed")
	r, err := newRecord(Input(in))
	if err != nil {
		return TestResult{}, err
	}
	tools, err := s.list(ctx, &r)
	if failure, ok := errors.AsType[*mcpclient.Error](err); ok {
		return TestResult{Tools: []Tool{}, Step: failure.Step, Error: failure.Message}, nil
	}
	return TestResult{OK: err == nil, Tools: tools}, err
}

// list asks the server for its tools, in a session of its own: the limit on a
// result's size is not meant for a list.
func (s *Store) list(ctx context.Context, r *record) ([]Tool, error) {
	if err := s.guard.CheckURL(ctx, r.secrets.URL); err != nil {
		return nil, &mcpclient.Error{Step: mcpclient.StepAddress, Message: err.Error()}
	}
	config := s.clientConfig(r)
	config.Timeout, config.MaxResponseBytes = min(config.Timeout, maxListTime), maxListBytes
	client := mcpclient.New(config)
	defer client.Close()
	listed, err := client.ListTools(ctx)
	if err != nil {
		return nil, err
	}

	tools, size := make([]Tool, 0, len(listed.Tools)+len(listed.Skipped)), 0
	for _, tool := range listed.Tools {
		size += len(tool.Name) + len(tool.Title) + len(tool.Description) + len(tool.InputSchema) + len(tool.OutputSchema)
		if size > maxListBytes {
			return nil, &mcpclient.Error{Step: mcpclient.StepList, Message: fmt.Sprintf("the tools are over the limit of %d MiB", maxListBytes>>20)}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		tools = append(tools, compile(tool))
	}
	for _, skipped := range listed.Skipped {
		tools = append(tools, unusable(mcpclient.Tool{Name: skipped.Name, InputSchema: []byte("{}")}, skipped.Reason))
	}
	return tools, nil
}

// mustList is list for those who cannot go on without the tools.
func (s *Store) mustList(ctx context.Context, r *record) ([]Tool, error) {
	tools, err := s.list(ctx, r)
	failure, ok := errors.AsType[*mcpclient.Error](err)
	if !ok {
		return tools, err
	}
	field := "url"
	if failure.Step == mcpclient.StepAuth {
		field = "auth"
	}
	return nil, fault.Invalid(field, "cannot list the server's tools (%s): %s", failure.Step, failure.Message)
}

func compile(tool mcpclient.Tool) Tool {
	if len(tool.Name) > maxToolNameBytes || strings.ContainsRune(tool.Name, 0) {
		return unusable(tool, fmt.Sprintf("its name is longer than %d bytes or has a NUL", maxToolNameBytes))
	}
	schema, err := toolschema.Compile(tool.InputSchema, nil)
	if err != nil {
		return unusable(tool, err.Error())
	}
	return Tool{Tool: tool, Parameters: schema.Parameters()}
}

func unusable(tool mcpclient.Tool, problem string) Tool {
	return Tool{Tool: tool, Parameters: []toolschema.Parameter{}, Problem: problem}
}
