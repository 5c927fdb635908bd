package mcpclient

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// TestMain lets the test binary stand in for a stdio server.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "serve-sdk":
		_ = sdkServer().Run(context.Background(), &mcp.StdioTransport{})
	case "serve-by-hand":
		serveByHand()
	case "serve-broken":
		fmt.Fprintln(os.Stderr, "cannot log in with", os.Getenv("KEY"))
		os.Exit(3)
	case "serve-child":
		if conn, err := net.Dial("tcp", os.Getenv("WATCHER")); err == nil {
			_, _ = io.Copy(io.Discard, conn)
		}
	default:
		_ = flag.Set("rapid.seed", "1")
		m.Run()
	}
}

func serveByHand() {
	fmt.Println("listening on stdio")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var r struct {
			ID     json.RawMessage
			Params struct{ Name string }
		}
		if _ = json.Unmarshal(lines.Bytes(), &r); r.ID == nil {
			continue
		}
		text := "ok"
		switch r.Params.Name {
		case "env":
			text = strings.Join(os.Environ(), " ")
		case "big":
			text = strings.Repeat("x", 200_000)
		case "exit":
			os.Exit(1)
		case "spawn":
			_ = exec.Command(os.Args[0], "serve-child").Start()
		case "ping":
			fmt.Println(`{"id":"p","method":"ping"}`)
			lines.Scan()
			text = lines.Text()
		}
		fmt.Printf(`{"result":{"content":%q},"jsonrpc":"2.0","id":%s}`+"\n", text, r.ID)
	}
}

func command(mode string, env map[string]string) *Command {
	return &Command{Path: os.Args[0], Args: []string{mode}, Env: env}
}

func named(name string) Call { return Call{Tool: &Tool{Name: name}} }

func TestStdioSDKServer(t *testing.T) {
	t.Parallel()
	for _, era := range []Era{EraLegacy, EraModern} {
		useSDKServer(t, Config{Command: command("serve-sdk", nil), Era: era}, era)
	}
}

func TestStdio(t *testing.T) {
	t.Parallel()
	c := New(Config{Command: command("serve-by-hand", map[string]string{"ONLY": "this"}), MaxResponseBytes: 100_000})
	defer c.Close()
	wantText(t, c, named("env"), "ONLY=this")
	wantText(t, c, named("ping"), `{"jsonrpc":"2.0","id":"p","result":{}}`)
	_, err := c.CallTool(t.Context(), named("big"))
	wantError(t, err, StepCall, true, "too large")
	wantText(t, c, named("other"), "ok")
	_, err = c.CallTool(t.Context(), named("exit"))
	wantError(t, err, StepCall, true, "exit status 1")
	wantText(t, c, named("other"), "ok")
}

func TestStdioFailedStart(t *testing.T) {
	t.Parallel()
	_, err := New(Config{Command: command("serve-broken", map[string]string{"KEY": "hunter2"})}).CallTool(t.Context(), charge)
	wantError(t, err, StepInitialize, false, "(exit status 3); stderr: cannot log in with [redacted]")
	_, err = New(Config{Command: &Command{Path: t.TempDir() + "/absent"}}).CallTool(t.Context(), charge)
	wantError(t, err, StepConnect, false, "cannot start")
}

func TestCloseKillsTheServersChildren(t *testing.T) {
	t.Parallel()
	watcher, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer watcher.Close()
	c := New(Config{Command: command("serve-by-hand", map[string]string{"WATCHER": watcher.Addr().String()})})
	wantText(t, c, named("spawn"), "ok")
	child, err := watcher.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer child.Close()
	c.Close()
	_, err = child.Read(make([]byte, 1))
	wantEqual(t, "the child's connection ended", err != nil, true)
}

func TestOversizedReplyFindsItsCall(t *testing.T) {
	t.Parallel()
	long := strings.Repeat(`{"id":9},`, 5000)
	for line, want := range map[string]int64{
		`{"jsonrpc":"2.0","id":4,"result":[` + long + `{"id":9}]}`: 4,
		`{"result":[` + long + `{}],"jsonrpc":"2.0","id":5}`:       5,
		`{"result":[` + long + `{"id":9}]}`:                        0,
	} {
		ends, whole, _ := readBoundedLine(bufio.NewReader(strings.NewReader(line+"\n")), 1000)
		wantEqual(t, "whole", whole, false)
		wantEqual(t, "id", outlineID(ends), want)
	}
}
