package main

import (
	"encoding/xml"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
)

func runTests(t *testing.T, key string, args ...string) (string, error) {
	t.Helper()
	flags := flag.NewFlagSet("test", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	tester := newTester(flags, key)
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := tester.run(t.Context(), &out)
	return out.String(), err
}

func addTest(app *apptest.App, name, says string) {
	app.Post("/agents/"+app.AgentID+"/tests", apptest.JSON{"name": name,
		"turns": []apptest.JSON{{"messages": []apptest.JSON{{"text": "hello \x1b[2J<b>"}}, "expect": []apptest.JSON{{"kind": "says", "text": says}}}}})
}

func TestTestPassesThenFailsReadablyWithJUnit(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	key := app.Post("/api-keys", apptest.JSON{"name": "CI", "scopes": []string{"setup"}}).Get("api_key").Str
	addTest(app, "Greets", "hello")
	if out, err := runTests(t, key, app.URL); err != nil || !strings.Contains(out, "[1/1] passed  Greets") {
		t.Errorf("got %v and:\n%s", err, out)
	}

	addTest(app, "Parts", "goodbye")
	app.Patch("/agents/"+app.AgentID+"/draft", apptest.JSON{"max_steps": 3})
	file := filepath.Join(t.TempDir(), "report.xml")
	out, err := runTests(t, key, app.URL, "--agent", "Attendant", "--draft", "--junit", file)
	if err == nil || err.Error() != "1 of 2 tests did not pass" || strings.Contains(out, "\x1b") {
		t.Errorf("got %v and %q", err, out)
	}
	for _, want := range []string{"the draft on version 1", "failed  Parts", `turn 1, expected: says "goodbye"`, "got: Re: hello", "trace of turn 1"} {
		if !strings.Contains(out, want) {
			t.Errorf("%q is missing from:\n%s", want, out)
		}
	}
	var report struct {
		Suite junitSuite `xml:"testsuite"`
	}
	text, _ := os.ReadFile(file)
	if err := xml.Unmarshal(text, &report); err != nil || report.Suite.Tests != 2 || report.Suite.Failures != 1 || !strings.Contains(report.Suite.Cases[1].Failure.Text, "<b>") {
		t.Errorf("got %v and %s", err, text)
	}
}

func TestTestSaysWhyItCannotRun(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	refused := func(want, key string, args ...string) {
		t.Helper()
		if _, err := runTests(t, key, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
	refused("give the installation's URL", app.Key)
	refused("PROSA_API_KEY", "", app.URL)
	refused("401", "wrong", app.URL)
	refused("needs --agent", app.Key, app.URL, "--draft")
	refused("no agent has tests", app.Key, app.URL)
	refused("0 agents", app.Key, app.URL, "--agent", "Nobody")
	addTest(app, "Greets", "hello")
	refused("has no draft", app.Key, app.URL, "--agent", app.AgentID, "--draft")
	refused("did not end within 3s", app.Key, app.URL, "--timeout", "3s")
	if state := app.Get("/agents/" + app.AgentID + "/test-runs").Get("items.0.state").Str; state != "cancelled" {
		t.Errorf("the abandoned run is %s", state)
	}
}
