package mcpcheck

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"time"

	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/toolschema"
)

// StepArguments is the step of a call that was not made, because its arguments
// do not fit the tool's schema.
const StepArguments mcpclient.Step = "arguments"

// Caller runs a tool, as [mcpclient.Client.CallTool] does.
type Caller = func(context.Context, mcpclient.Call) (mcpclient.Result, error)

// Options describe the conversation that a call pretends to come from.
type Options struct {
	// Tenant is made up when it is zero, as the other ids always are.
	Tenant id.Tenant
	// ContactName defaults to "Test Customer". ContactPhone has no default,
	// since any made-up number may be someone's.
	ContactName, ContactPhone string
	// ThirdParty withholds the contact, and makes the result only data.
	ThirdParty bool
	// Pix and Statuses are as in [effects.Options].
	Pix      elements.PixSettings
	Statuses map[string]string
}

// Preview is what a call returned, and what a turn would make of it.
type Preview struct {
	OK    bool           `json:"ok" doc:"The tool answered without isError, and nothing in its result was refused."`
	Step  mcpclient.Step `json:"step,omitzero" enum:"arguments,address,dns,connect,tls,auth,initialize,call" doc:"Where it failed, if there is no result."`
	Error string         `json:"error" doc:"Empty when there is a result."`
	Hint  string         `json:"hint,omitzero" doc:"What to do about the error."`
	Sent  bool           `json:"sent" doc:"The tool ran, or may have."`

	Result     *mcpclient.Result  `json:"result,omitzero" doc:"As the tool gave it, result keys included."`
	ForModel   string             `json:"for_model,omitzero" doc:"What the model would read."`
	Failed     bool               `json:"failed" doc:"The tool reported a failure, by isError or by success: false."`
	Effects    effects.Effects    `json:"effects" doc:"What a live turn would send and change. None of it was applied."`
	Problems   []elements.Problem `json:"problems" doc:"What a live turn would refuse."`
	Ignored    string             `json:"ignored,omitzero" doc:"Why result keys would be ignored, if any would."`
	DurationMS int64              `json:"duration_ms"`
}

// Call runs a tool once, with arguments in the tool's own form and a context
// whose mode is "simulation". The tool really runs; its effects are not applied.
func Call(ctx context.Context, caller Caller, tool *mcpclient.Tool, arguments json.RawMessage, options Options) Preview {
	if len(bytes.TrimSpace(arguments)) == 0 {
		arguments = json.RawMessage("{}")
	}
	schema, err := toolschema.Compile(tool.InputSchema, nil)
	if err == nil {
		err = schema.Check(arguments)
	}
	if err != nil {
		return failedCall(asFailure(StepArguments, err))
	}

	began := time.Now()
	result, err := caller(ctx, mcpclient.Call{Tool: tool, Arguments: arguments, Meta: options.meta()})
	elapsed := time.Since(began)
	var preview Preview
	if err != nil {
		preview = failedCall(asFailure(mcpclient.StepCall, err))
	} else {
		preview = options.read(result, arguments)
	}
	preview.DurationMS = elapsed.Milliseconds()
	return preview
}

func failedCall(failure *mcpclient.Error) Preview {
	return Preview{Step: failure.Step, Error: failure.Message, Hint: hint(failure), Sent: failure.Sent, Problems: []elements.Problem{}}
}

func (o Options) read(result mcpclient.Result, arguments json.RawMessage) Preview {
	rules := effects.Options{Arguments: arguments, Pix: o.Pix, Statuses: o.Statuses}
	if o.ThirdParty {
		rules.Ignore = "the server is a third party's"
	}
	reading := effects.Read(effects.Readable(result), rules)
	return Preview{
		OK:       !result.IsError && len(reading.Problems) == 0,
		Sent:     true,
		Result:   &result,
		ForModel: reading.ForModel(false),
		Failed:   reading.Failed,
		Effects:  reading.Effects,
		Problems: append([]elements.Problem{}, reading.Problems...),
		Ignored:  reading.Ignored,
	}
}

// meta has every field of a turn's context, for servers that count on them.
func (o Options) meta() map[string]json.RawMessage {
	about := map[string]any{
		"tenant_id":       cmp.Or(o.Tenant, id.New[id.Tenant]()),
		"conversation_id": id.New[id.Conversation](),
		"agent_id":        id.New[id.Agent](),
		"mode":            "simulation",
		"idempotency_key": rand.Text(),
	}
	if !o.ThirdParty {
		about["contact"] = map[string]any{"id": id.New[id.Contact](), "name": cmp.Or(o.ContactName, "Test Customer"), "phone": o.ContactPhone}
	}
	encoded, _ := json.Marshal(about) // ids and strings always encode
	return map[string]json.RawMessage{"prosa/context": encoded}
}
