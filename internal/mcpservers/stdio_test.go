package mcpservers_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/tenants"
)

// stdioArgument turns the test binary into a stdio server.
const stdioArgument = "serve-stdio"

type surroundings struct {
	PID       int
	Home, Dir string
	Names     []string
}

func serveStdio() {
	if os.Getenv("BREAK") != "" {
		fmt.Fprintln(os.Stderr, "the key", os.Getenv("KEY"), "has expired")
		return
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "local"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "look"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, surroundings, error) {
		dir, err := os.Getwd()
		seen := surroundings{PID: os.Getpid(), Home: os.Getenv("HOME"), Dir: dir}
		for _, pair := range os.Environ() {
			name, _, _ := strings.Cut(pair, "=")
			seen.Names = append(seen.Names, name)
		}
		slices.Sort(seen.Names)
		return nil, seen, err
	})
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
}

func declare(t *testing.T, path string, env object, to ...any) {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	text, err := json.Marshal(object{"servers": []object{{"name": "local", "command": self, "args": []string{stdioArgument}, "env": env, "tenants": to}}})
	must(t, err)
	must(t, os.WriteFile(path, text, 0o600))
}

func TestStdioServers(t *testing.T) {
	t.Parallel()
	s, file, env := newShop(t), filepath.Join(t.TempDir(), "stdio.json"), object{"KEY": "secret-key"}
	second, err := tenants.NewStore(s.db).Create(t.Context(), tenants.Input{Name: "Outra"})
	must(t, err)
	declare(t, file, env, s.tenant)
	s.store.Stdio, err = mcpservers.OpenStdioFile(file)
	must(t, err)
	register := func(tenant id.Tenant) (*mcpservers.Connection, error) {
		server, err := s.store.Create(t.Context(), tenant, mcpservers.Input{Name: "Local", Stdio: "local"})
		if err != nil {
			return nil, err
		}
		return s.store.Connection(t.Context(), tenant, server.ID)
	}
	look := func(connection *mcpservers.Connection) (seen surroundings, _ error) {
		tool, _ := connection.Tool("look")
		result, err := connection.Call(t.Context(), mcpclient.Call{Tool: tool})
		if err != nil {
			return seen, err
		}
		return seen, json.Unmarshal(result.Structured, &seen)
	}
	gone := func(seen surroundings) func() bool {
		return func() bool { _, err := os.Stat(seen.Dir); return os.IsNotExist(err) }
	}

	want(t, []any{s.store.Offers(s.tenant), s.store.Offers(second.ID)}, "[[{local }] []]")
	_, err = register(second.ID)
	wantIn(t, err, "stdio:", "does not offer")
	_, err = s.store.Create(t.Context(), s.tenant, mcpservers.Input{Name: "Local", Stdio: "local", URL: s.remote.URL})
	wantIn(t, err, "takes no url")
	mine, err := register(s.tenant)
	must(t, err)
	_, err = register(s.tenant)
	want(t, fault.Is(err, fault.KindConflict), "true")

	first, err := look(mine)
	must(t, err)
	want(t, []any{mine.ThirdParty, first.Names, filepath.Base(first.Home) == filepath.Base(first.Dir)}, "[true [HOME KEY PATH TMPDIR] true]")

	declare(t, file, env, "*")
	theirs, err := register(second.ID)
	must(t, err)
	other, err := look(theirs)
	must(t, err)
	again, err := look(mine)
	if err != nil || again.PID != first.PID || other.PID == first.PID || other.Dir == first.Dir {
		t.Errorf("one tenant saw %+v and %+v, and the other %+v: %v", first, again, other, err)
	}

	declare(t, file, env, second.ID)
	_, err = look(mine)
	wantIn(t, err, "does not offer")
	until(t, "the withdrawn server has stopped", gone(first))

	declare(t, file, object{"KEY": "secret-key", "BREAK": "1"}, "*")
	_, err = look(mine)
	wantIn(t, err, "the key [redacted] has expired")

	s.store.Close()
	want(t, gone(other)(), "true")
}

func TestStdioFileRefusals(t *testing.T) {
	t.Parallel()
	for text, cause := range map[string]string{
		`{"servers":[{"name":"a","command":"a","env":{"KEY":"secret-a}}]}`:    "not valid JSON",
		`{"servers":[{"name":"a","command":"a","env":"KEY=secret-a"}]}`:       "/servers/0/env",
		`{"servers":[{"name":"a","command":"a","tenant":[]}]}`:                "/servers/0/tenant",
		`{"servers":[{"name":"a"}]}`:                                          "command",
		`{"servers":[{"name":"a","command":"a","tenants":["Loja"]}]}`:         "tenant's id",
		`{"servers":[{"name":"a","command":"a"},{"name":"a","command":"b"}]}`: "two servers",
	} {
		file := filepath.Join(t.TempDir(), "stdio.json")
		must(t, os.WriteFile(file, []byte(text), 0o600))
		_, err := mcpservers.OpenStdioFile(file)
		wantIn(t, err, cause)
	}
}
