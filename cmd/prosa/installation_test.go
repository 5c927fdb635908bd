//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
)

// commandVariable turns the test binary into the prosa command.
const commandVariable = "PROSA_TEST_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(commandVariable) == "" {
		apptest.Main(m)
		return
	}
	go func() { // the input ends if the test binary dies first
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(exitFailure)
	}()
	main()
}

// installation is an App whose replicas are real processes behind a load balancer.
type installation struct {
	*apptest.App
	t           *testing.T
	environment map[string]string

	// mu is held for reading during each request, so a replica is taken out with none in flight.
	mu       sync.RWMutex
	replicas []*replica
	requests atomic.Int64
}

type replica struct {
	proxy *httputil.ReverseProxy
	stop  func()
}

// install takes over an App, and these of its tenants. It starts no replica.
func install(t *testing.T, app *apptest.App, tenants ...*apptest.Tenant) *installation {
	t.Helper()
	in := &installation{App: app, t: t, environment: app.Vacate()}
	balancer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		in.mu.RLock()
		defer in.mu.RUnlock()
		in.replicas[int(in.requests.Add(1))%len(in.replicas)].proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(balancer.Close)
	for _, tenant := range tenants {
		tenant.WebhookURL = strings.Replace(tenant.WebhookURL, app.URL, balancer.URL, 1)
	}
	app.URL, in.environment["PROSA_PUBLIC_URL"], in.environment["PROSA_ADDR"] = balancer.URL, balancer.URL, "127.0.0.1:0"
	return in
}

// command takes settings, as NAME=value, that override the installation's.
func (in *installation) command(line string, settings ...string) *exec.Cmd {
	self, err := os.Executable()
	must(in.t, err)
	command := exec.CommandContext(in.t.Context(), self, strings.Fields(line)...)
	for name, value := range in.environment {
		command.Env = append(command.Env, name+"="+value)
	}
	command.Env = append(append(command.Env, commandVariable+"=1"), settings...)
	_, err = command.StdinPipe()
	must(in.t, err)
	return command
}

func (in *installation) run(line string) string {
	in.t.Helper()
	output, err := in.command(line).CombinedOutput()
	if err != nil {
		in.t.Fatalf("prosa %s: %v\n%s", line, err, output)
	}
	return string(output)
}

func (in *installation) wantRefusal(want, line string, settings ...string) (output string) {
	in.t.Helper()
	raw, err := in.command(line, settings...).CombinedOutput()
	if output = string(raw); err == nil || !strings.Contains(output, want) {
		in.t.Errorf("prosa %s: want a refusal with %q, got %v: %s", line, want, err, output)
	}
	return output
}

// start adds a replica, and returns once it has the balancer's requests.
func (in *installation) start() {
	in.t.Helper()
	command := in.command("serve")
	log, err := command.StderrPipe()
	must(in.t, err)
	must(in.t, command.Start())
	listening, ended := make(chan string, 1), make(chan error, 1)
	go func() {
		for lines := bufio.NewScanner(log); lines.Scan(); {
			fmt.Fprintln(in.t.Output(), lines.Text())
			if line := gjson.Parse(lines.Text()); line.Get("msg").Str == "the API is listening" {
				listening <- line.Get("address").Str
			}
		}
		ended <- command.Wait()
		close(ended)
	}()
	in.t.Cleanup(func() { <-ended }) //nolint:errcheck // the test's context kills it
	select {
	case err := <-ended:
		in.t.Fatalf("the replica did not start: %v", err)
	case address := <-listening:
		proxy, connections := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address}), new(http.Transport)
		proxy.Transport = connections
		in.mu.Lock()
		defer in.mu.Unlock()
		in.replicas = append(in.replicas, &replica{proxy, func() {
			connections.CloseIdleConnections()
			must(in.t, command.Process.Signal(syscall.SIGTERM))
			must(in.t, <-ended)
		}})
	}
}

// replace starts a replica with the present environment, and then stops the oldest.
func (in *installation) replace() {
	in.t.Helper()
	in.start()
	in.mu.Lock()
	oldest := in.replicas[0]
	in.replicas = slices.Delete(in.replicas, 0, 1)
	in.mu.Unlock()
	oldest.stop()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
