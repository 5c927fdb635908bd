//go:build interop

package interop_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }

// listening finds the address that a server prints, once the whole port is there.
var listening = regexp.MustCompile(`(127\.0\.0\.1:[1-9]\d*)\D`)

// output collects what a server prints.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// start runs a server until the test ends, and returns the URL of its endpoint.
// The server chooses its own port on loopback and prints the address.
func start(t *testing.T, env []string, program string, args ...string) string {
	t.Helper()
	printed := &output{}
	server := exec.CommandContext(t.Context(), program, args...)
	server.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}, env...)
	server.Stdout, server.Stderr, server.WaitDelay = printed, printed, time.Second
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
			t.Logf("%s printed:\n%s", program, printed)
		}
	})
	for giveUp := time.After(time.Minute); ; {
		if match := listening.FindStringSubmatch(printed.String()); match != nil {
			return "http://" + match[1] + "/mcp"
		}
		select {
		case <-exited:
			t.Fatalf("%s exited: %s", program, server.ProcessState)
		case <-giveUp:
			t.Fatalf("%s never printed its address", program)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// run runs a program to its end, and returns its output.
func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	printed, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %.2000q", part, text)
		}
	}
}
