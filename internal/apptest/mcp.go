package apptest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"
)

// Tool is a tool of the tenant's server, and how the agent is given it.
type Tool struct {
	Name string
	// Schema is its inputSchema. By default it takes nothing.
	Schema               string
	ReadOnly, Idempotent bool
	// Binding has more fields of the binding, such as "fixed".
	Binding JSON
}

const itemSchema = `{"type":"object","properties":{"item":{"type":"string"}}}`

// The tools that a tenant has by default. Each takes an optional string, item.
var (
	Lookup = Tool{Name: "lookup", Schema: itemSchema, ReadOnly: true}
	Charge = Tool{Name: "charge", Schema: itemSchema}
	Book   = Tool{Name: "book", Schema: itemSchema, Idempotent: true}
)

// MCP is a tenant's server: stateless, and with only the four methods that Prosa needs.
type MCP struct {
	URL string

	listed  []JSON
	scripts map[string]*Script[Call, Result]
}

// Call is a request to run a tool.
type Call struct {
	Arguments gjson.Result
	// Context is _meta["prosa/context"], and Key its idempotency_key.
	Context gjson.Result
	Key     string
	Header  http.Header
}

// Result is how the server answers a call.
type Result struct {
	// Raw is the JSON-RPC result, as it is written.
	Raw string
	// Stream sends it as an event stream.
	Stream bool
	// Status, unless zero, is an HTTP error in its place.
	Status int
	// HangUp drops the connection, so the caller cannot know whether the tool ran.
	HangUp bool
}

// Returns answers with one block of text, which may be JSON.
func Returns(text string) Result {
	return Result{Raw: string(encode(JSON{"content": []JSON{{"type": "text", "text": text}}}))}
}

// NewMCP starts a server. With nothing lined up, its tools return {"success":true}.
func (a *App) NewMCP(tools ...Tool) *MCP {
	s := &MCP{listed: []JSON{}, scripts: map[string]*Script[Call, Result]{}}
	for _, tool := range tools {
		s.listed = append(s.listed, JSON{"name": tool.Name, "description": "Does " + tool.Name + ".",
			"inputSchema": json.RawMessage(cmp.Or(tool.Schema, `{"type":"object","properties":{}}`)),
			"annotations": JSON{"readOnlyHint": tool.ReadOnly, "idempotentHint": tool.Idempotent}})
		s.scripts[tool.Name] = &Script[Call, Result]{t: a.t}
		s.scripts[tool.Name].Always(Returns(`{"success":true}`))
	}
	s.URL = standIn(a.t, s.serve) + "/mcp"
	return s
}

// Tool gives the script of one of the server's tools.
func (s *MCP) Tool(name string) *Script[Call, Result] { return s.scripts[name] }

func (s *MCP) serve(w http.ResponseWriter, r *http.Request, body gjson.Result) {
	var result Result
	script := s.scripts[body.Get("params.name").Str]
	switch method := body.Get("method").Str; {
	case !body.Get("id").Exists():
		result.Status = http.StatusAccepted
	case method == "initialize":
		result.Raw = `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"1"}}`
	case method == "tools/list":
		result.Raw = string(encode(JSON{"tools": s.listed}))
	case method == "tools/call" && script != nil:
		about := body.Get("params._meta.prosa/context")
		result = script.take(r.Context(), Call{Arguments: body.Get("params.arguments"), Context: about, Key: about.Get("idempotency_key").Str, Header: r.Header})
	}

	answer := `"error":{"code":-32601,"message":"no such method or tool"}`
	if result.Raw != "" {
		answer = `"result":` + result.Raw
	}
	message := `{"jsonrpc":"2.0","id":` + body.Get("id").Raw + `,` + answer + `}`
	switch {
	case result.HangUp:
		panic(http.ErrAbortHandler)
	case result.Status != 0:
		w.WriteHeader(result.Status)
	case result.Stream:
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, "event: message\ndata: %s\n\n", message)
	default:
		_, _ = fmt.Fprint(w, message)
	}
}
