//go:build interop

package interop_test

import (
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/localpg"
)

// token is the MCP_TOKEN of every server.
const token = "the-server-token"

func TestMain(m *testing.M) { apptest.Main(m) }

// start runs a server until the test ends, and returns the URL of its endpoint.
// It is given a free port as PORT, and in place of $PORT in its arguments.
func start(t *testing.T, program string, args ...string) string {
	t.Helper()
	port, err := localpg.FreePort(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	address := "127.0.0.1:" + port
	server := exec.CommandContext(t.Context(), program, args...)
	for i, arg := range server.Args {
		server.Args[i] = strings.ReplaceAll(arg, "$PORT", port)
	}
	// Little is inherited, since the reference server has a tool that shows its environment.
	server.Env = []string{"PORT=" + port, "MCP_TOKEN=" + token, "PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
	var printed strings.Builder
	server.Stdout, server.Stderr, server.WaitDelay = &printed, &printed, time.Second
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = server.Wait() // the end of the test kills it
		close(exited)
	}()
	t.Cleanup(func() {
		if <-exited; t.Failed() {
			t.Logf("%s printed:\n%s", program, &printed)
		}
	})
	for giveUp := time.After(time.Minute); ; {
		select {
		case <-exited:
			t.Fatalf("%s exited: %s", program, server.ProcessState)
		case <-giveUp:
			t.Fatalf("%s never listened on %s", program, address)
		case <-time.After(20 * time.Millisecond):
		}
		if connection, err := net.Dial("tcp", address); err == nil {
			_ = connection.Close()
			return "http://" + address + "/mcp"
		}
	}
}

// run runs a program to its end, and returns its output.
func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return strings.TrimSpace(string(printed))
}

func wantIn(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("no %q in %.2000q", part, text)
	}
}
