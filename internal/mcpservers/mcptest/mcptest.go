// Package mcptest runs a tenant's MCP server on loopback, for tests.
package mcptest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// Server has sessions, lists the tools that it is given, and answers any call
// with the call's arguments.
type Server struct {
	// URL is the MCP endpoint.
	URL string

	mu       sync.Mutex
	tools    []string
	status   int
	last     *http.Request
	sessions Sessions
}

// Sessions counts a Server's MCP sessions.
type Sessions struct{ Opened, Ended int }

// New starts a server that ends with the test. Each tool is JSON, sent as it is written.
func New(t testing.TB, tools ...string) *Server {
	t.Helper()
	s := &Server{tools: tools}
	listening := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(listening.Close)
	s.URL = listening.URL + "/mcp"
	return s
}

// Tool writes a definition whose parameters are all strings.
func Tool(name string, parameters ...string) string {
	properties := make([]string, len(parameters))
	for i, parameter := range parameters {
		properties[i] = fmt.Sprintf(`%q:{"type":"string"}`, parameter)
	}
	return fmt.Sprintf(`{"name":%q,"inputSchema":{"type":"object","properties":{%s}}}`, name, strings.Join(properties, ","))
}

// SetTools replaces the tools.
func (s *Server) SetTools(tools ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tools = tools
}

// Fail answers every request with status, quoting its credentials as careless servers do.
func (s *Server) Fail(status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status = status
}

// Last returns the latest POST, or nil if there has been none.
func (s *Server) Last() *http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.last
}

// Sessions returns the counts so far.
func (s *Server) Sessions() Sessions {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sessions
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.Method == http.MethodDelete {
		s.sessions.Ended++
		return
	}
	s.last = r.Clone(r.Context())
	if s.status != 0 {
		http.Error(w, "refused "+r.Header.Get("Authorization")+" at "+r.URL.RawQuery, s.status)
		return
	}
	var request struct {
		ID     json.RawMessage
		Method string
		Params struct{ Arguments json.RawMessage }
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil || request.ID == nil {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	answer := `"error":{"code":-32601,"message":"unknown method"}`
	switch request.Method {
	case "initialize":
		s.sessions.Opened++
		w.Header().Set("Mcp-Session-Id", fmt.Sprint("session-", s.sessions.Opened))
		answer = `"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"shop","version":"1"}}`
	case "tools/list":
		answer = `"result":{"tools":[` + strings.Join(s.tools, ",") + `]}`
	case "tools/call":
		answer = `"result":{"content":[],"structuredContent":` + string(request.Params.Arguments) + `}`
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,%s}`, request.ID, answer)
}
