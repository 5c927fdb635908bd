package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// sdkServer has three tools on three pages.
func sdkServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "sdk", Version: "1"}, &mcp.ServerOptions{PageSize: 1, Instructions: "Be brief."})
	for _, name := range []string{"a", "b", "c"} {
		server.AddTool(
			&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object","properties":{"city":{"type":"string","x-mcp-header":"City"}}}`)},
			func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				text := fmt.Sprintf("%s %v", req.Params.Arguments, req.Params.Meta["prosa/context"])
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
			})
	}
	return server
}

func useSDKServer(t *testing.T, cfg Config, want Era) {
	t.Helper()
	c := New(cfg)
	defer c.Close()
	list, err := c.ListTools(t.Context())
	if err != nil || len(list.Tools) != 3 {
		t.Fatalf("ListTools = %v, %v", list, err)
	}
	wantEqual(t, "server", fmt.Sprint(list.Server.Name, " ", list.Server.Era, " ", list.Server.Instructions), "sdk "+string(want)+" Be brief.")
	wantText(t, c, Call{
		Tool:      &list.Tools[0],
		Arguments: json.RawMessage("{\n\"city\": \"São Paulo\"}"),
		Meta:      map[string]json.RawMessage{"prosa/context": json.RawMessage("7")},
	}, `{"city":"São Paulo"} 7`)
	_, err = c.CallTool(t.Context(), charge)
	wantError(t, err, StepCall, false, "unknown tool")
}

func TestSDKServer(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		options          mcp.StreamableHTTPOptions
		remembered, want Era
	}{
		"sessions":         {mcp.StreamableHTTPOptions{}, "", EraLegacy},
		"resumable":        {mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)}, "", EraLegacy},
		"JSON":             {mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true}, "", EraLegacy},
		"modern":           {mcp.StreamableHTTPOptions{Stateless: true}, EraModern, EraModern},
		"modern no longer": {mcp.StreamableHTTPOptions{}, EraModern, EraLegacy},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := sdkServer()
			web := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &tt.options))
			defer web.Close()
			useSDKServer(t, Config{URL: web.URL, HTTPClient: web.Client(), Era: tt.remembered}, tt.want)
		})
	}
}

func TestSDKServerOnOldSSEIsNamed(t *testing.T) {
	t.Parallel()
	web := httptest.NewServer(mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return sdkServer() }, nil))
	defer web.Close()
	_, err := New(Config{URL: web.URL, HTTPClient: web.Client()}).ListTools(t.Context())
	wantError(t, err, StepInitialize, false, "HTTP+SSE")
}
