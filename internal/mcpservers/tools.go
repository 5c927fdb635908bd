package mcpservers

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strings"
	"time"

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

// listing is what a server offers at present.
type listing struct {
	tools []Tool
	era   mcpclient.Era
}

// visit gives fn the way to a session of its own: the limit on a result's size is
// not meant for a list. A server that may not be reached is an [*mcpclient.Error].
func (s *Store) visit(ctx context.Context, r *record, token tokenFunc, fn func(mcpclient.Config) error) error {
	config := s.clientConfig(r)
	config.Token, config.Timeout, config.MaxResponseBytes = token, min(config.Timeout, maxListTime), maxListBytes
	if r.Stdio != "" {
		return s.visitStdio(ctx, r, config, fn)
	}
	if err := s.guard.CheckURL(ctx, r.secrets.URL); err != nil {
		return &mcpclient.Error{Step: mcpclient.StepAddress, Message: err.Error()}
	}
	return fn(config)
}

// listStored lists a saved server as its default account, and notes its health.
func (s *Store) listStored(ctx context.Context, r *record, accounts []Account) (*listing, error) {
	account := DefaultAccount(accounts)
	listed, err := s.list(ctx, r, s.tokenFunc(r, account))
	if failure, ok := errors.AsType[*mcpclient.Error](err); ok && ctx.Err() == nil && !s.concernsAccount(ctx, r, account, failure) {
		s.storeHealth(ctx, r, failure)
	}
	return listed, err
}

func (s *Store) list(ctx context.Context, r *record, token tokenFunc) (*listing, error) {
	var listed mcpclient.ToolList
	err := s.visit(ctx, r, token, func(config mcpclient.Config) (err error) {
		client := mcpclient.New(config)
		defer client.Close()
		listed, err = client.ListTools(ctx)
		return err
	})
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
	return &listing{tools: tools, era: listed.Server.Era}, nil
}

// cannotList makes a server's failure the caller's to mend.
func (r *record) cannotList(err error) error {
	failure, ok := errors.AsType[*mcpclient.Error](err)
	if !ok {
		return err
	}
	field := "url"
	switch {
	case r.Stdio != "":
		field = "stdio"
	case failure.Step == mcpclient.StepAuth:
		field = "auth"
	}
	return fault.Invalid(field, "cannot list the server's tools (%s): %s", failure.Step, failure.Message)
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
