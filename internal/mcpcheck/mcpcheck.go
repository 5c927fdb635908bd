// Package mcpcheck tries an MCP server as an agent would use it, and tells its
// author what is broken and what could be better. It stores nothing.
package mcpcheck

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/toolschema"
)

const (
	maxToolNameBytes = 512
	maxListBytes     = 16 << 20
)

// Report is the outcome of trying a server.
type Report struct {
	OK    bool           `json:"ok" doc:"The server listed its tools. Some may still have a problem."`
	Step  mcpclient.Step `json:"step,omitzero" enum:"address,dns,connect,tls,auth,initialize,list" doc:"Where it failed."`
	Error string         `json:"error" doc:"Empty when ok."`
	Hint  string         `json:"hint,omitzero" doc:"What to do about the error."`

	Server    mcpclient.ServerInfo `json:"server,omitzero"`
	Tools     []Tool               `json:"tools"`
	Tokens    int                  `json:"tokens" doc:"An estimate of what all the tools add to each request to a model."`
	Advice    []Advice             `json:"advice" doc:"About the server as a whole."`
	Exchanges []mcpclient.Exchange `json:"exchanges" doc:"What was sent and received, with secrets masked."`
}

// Tool is a listed tool and what was found out about it.
type Tool struct {
	mcpclient.Tool
	Parameters []toolschema.Parameter `json:"parameters"`
	Tokens     int                    `json:"tokens" doc:"An estimate of what the tool adds to each request to a model."`
	Problem    string                 `json:"problem,omitzero" doc:"Why the tool cannot be bound, if it cannot."`
	Advice     []Advice               `json:"advice"`
}

// Run lists a server's tools in a session of its own, and calls none of them.
// It records the exchange in config.Recorder, or else in one of its own. A reply
// may have 16 MiB: the limit on a tool's result is not meant for a list.
func Run(ctx context.Context, config mcpclient.Config) Report {
	config.MaxResponseBytes = maxListBytes
	if config.Recorder == nil {
		config.Recorder = &mcpclient.Recorder{}
	}
	client := mcpclient.New(config)
	defer client.Close()
	list, err := client.ListTools(ctx)
	report := newReport()
	if err == nil {
		err = report.inspect(ctx, list)
	}
	if err != nil {
		report = Failed(mcpclient.StepList, err)
	}
	report.Record(config.Recorder.Exchanges())
	return report
}

// Failed is the report of a server that could not be listed. The step counts
// unless err is a [*mcpclient.Error], which names its own.
func Failed(step mcpclient.Step, err error) Report {
	failure := asFailure(step, err)
	report := newReport()
	report.Step, report.Error, report.Hint = failure.Step, failure.Message, hint(failure)
	return report
}

// Record replaces the report's exchanges, and adds the advice that they call for.
func (r *Report) Record(exchanges []mcpclient.Exchange) {
	r.Exchanges = exchanges
	if r.OK {
		r.Advice = withStrayOutput(r.Advice, exchanges)
	}
}

func newReport() Report {
	return Report{Tools: []Tool{}, Advice: []Advice{}, Exchanges: []mcpclient.Exchange{}}
}

func asFailure(step mcpclient.Step, err error) *mcpclient.Error {
	if failure, ok := errors.AsType[*mcpclient.Error](err); ok {
		return failure
	}
	return &mcpclient.Error{Step: step, Message: err.Error()}
}

func (r *Report) inspect(ctx context.Context, list mcpclient.ToolList) error {
	for _, listed := range list.Tools {
		if err := ctx.Err(); err != nil {
			return err
		}
		tool := inspect(listed)
		r.Tools, r.Tokens = append(r.Tools, tool), r.Tokens+tool.Tokens
	}
	for _, skipped := range list.Skipped {
		r.Tools = append(r.Tools, unusable(mcpclient.Tool{Name: skipped.Name, InputSchema: []byte("{}")}, skipped.Reason))
	}
	adviseOnNames(r.Tools)
	r.OK, r.Server, r.Advice = true, list.Server, adviseOnServer(len(r.Tools), r.Tokens)
	return nil
}

func inspect(listed mcpclient.Tool) Tool {
	if len(listed.Name) > maxToolNameBytes || strings.ContainsRune(listed.Name, 0) {
		return unusable(listed, fmt.Sprintf("its name is longer than %d bytes or has a NUL", maxToolNameBytes))
	}
	schema, err := toolschema.Compile(listed.InputSchema, nil)
	if err != nil {
		return unusable(listed, err.Error())
	}
	offered := models.Tool{Name: listed.Name, Description: listed.Description, Parameters: schema.Strict()}
	tool := Tool{Tool: listed, Parameters: schema.Parameters(), Tokens: offered.Tokens()}
	tool.Advice = adviseOnTool(&tool)
	return tool
}

func unusable(listed mcpclient.Tool, problem string) Tool {
	return Tool{Tool: listed, Parameters: []toolschema.Parameter{}, Problem: problem, Advice: []Advice{}}
}
