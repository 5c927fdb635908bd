package mcpclient

import (
	"context"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
)

// maxRounds bounds how often a modern server may ask to be called back.
const maxRounds = 8

// Call is one use of a tool.
type Call struct {
	// Tool is required. Its input schema says which arguments also travel as headers.
	Tool *Tool
	// Arguments is a JSON object. Empty means {}.
	Arguments json.RawMessage
	// Meta is merged into params._meta.
	Meta map[string]json.RawMessage
}

// CallTool runs a tool. A failure that the tool itself reports is a Result with
// IsError. After an error, [Error.Sent] tells whether the tool may have run.
func (c *Client) CallTool(ctx context.Context, call Call) (result Result, err error) {
	err = c.operate(ctx, StepCall, func(ctx context.Context) (err *Error) {
		result, err = c.callTool(ctx, &call)
		return err
	})
	return result, err
}

func (c *Client) callTool(ctx context.Context, call *Call) (Result, *Error) {
	req, invalid := call.request()
	if invalid != nil {
		return Result{}, &Error{Message: invalid.Error()}
	}
	params := slices.Clip(req.params)
	for round := range maxRounds {
		raw, s, err := c.do(ctx, req)
		if err != nil && err.Code == codeHeaderMismatch && s != nil && c.reloadTool(ctx, call) {
			raw, s, err = c.do(ctx, req)
		}
		if err == nil && call.Tool.Task {
			raw, err = c.awaitTask(ctx, s, raw)
		}
		if err != nil {
			err.Sent = err.Sent || round > 0
			return Result{}, err
		}
		wire, err := parseResult(raw)
		if err != nil {
			return Result{}, err
		}
		switch {
		case wire.ResultType == "" || wire.ResultType == "complete":
			return wire.result(raw, c.secrets), nil
		case wire.ResultType != "input_required":
			return Result{}, badReply("the result has the unknown resultType %q", wire.ResultType)
		case wire.asksForInput():
			return Result{}, badReply("the tool asked for input from a user or a model (elicitation or sampling), which Prosa does not give")
		}
		req.params = appendString(append(params, `,"requestState":`...), string(*wire.RequestState))
	}
	return Result{}, badReply("the tool was still unfinished after %d rounds", maxRounds)
}

// reloadTool gives call the tool's current definition, whose header marks may
// differ from the stored one's.
func (c *Client) reloadTool(ctx context.Context, call *Call) bool {
	list, _ := c.listTools(ctx)
	i := slices.IndexFunc(list.Tools, func(t Tool) bool { return t.Name == call.Tool.Name })
	if i >= 0 {
		call.Tool = &list.Tools[i]
	}
	return i >= 0
}

func (call *Call) request() (*request, error) {
	if call.Tool == nil {
		return nil, errors.New("the call names no tool")
	}
	if !present(call.Arguments) {
		call.Arguments = json.RawMessage("{}")
	}
	if call.Arguments.Kind() != '{' {
		return nil, errors.New("the arguments are not a JSON object")
	}
	req := &request{method: methodCall, call: call}
	b := make([]byte, 0, 32+len(call.Tool.Name)+len(call.Arguments))
	b = append(appendString(append(b, `"name":`...), call.Tool.Name), `,"arguments":`...)
	// Formatting checks the value and puts it on one line, as stdio needs.
	var err error
	if req.params, err = jsontext.AppendFormat(b, call.Arguments, lenient); err != nil {
		return nil, fmt.Errorf("the arguments are not valid JSON: %w", err)
	}
	if call.Tool.Task {
		req.params = append(req.params, `,"task":{}`...)
	}
	for key, value := range call.Meta {
		b = append(appendString(separate(req.meta), key), ':')
		if req.meta, err = jsontext.AppendFormat(b, value, lenient); err != nil {
			return nil, fmt.Errorf("_meta[%q] is not valid JSON: %w", key, err)
		}
	}
	return req, nil
}
