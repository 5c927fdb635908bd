package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/agenttests"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/egress"
)

var test = command{
	name:     "test",
	operands: "URL",
	summary:  "Run agents' tests on an installation, as from CI",
	help: `Runs the tests of one agent, or of every agent that has any, on the Prosa at URL.
No tool runs and nothing is sent. Exits with 1 unless every test passes.

  PROSA_API_KEY=... prosa test https://prosa.example.com --agent Atendente --junit report.xml

PROSA_API_KEY is a key with the scope setup.`,
	define: func(flags *flag.FlagSet) func() error {
		t := newTester(flags, os.Getenv("PROSA_API_KEY"))
		return func() error {
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return t.run(ctx, os.Stdout)
		}
	},
}

const pollEvery = 500 * time.Millisecond

type tester struct {
	flags *flag.FlagSet
	api   apiClient

	agent, junit string
	draft        bool
	timeout      time.Duration
}

func newTester(flags *flag.FlagSet, key string) *tester {
	t := &tester{flags: flags, api: apiClient{http: egress.New(ownNetworks).Client(), key: strings.TrimSpace(key)}}
	flags.StringVar(&t.agent, "agent", "", "test only the agent with this `name or id`")
	flags.BoolVar(&t.draft, "draft", false, "test that agent's draft, not its live version")
	flags.StringVar(&t.junit, "junit", "", "write a JUnit report to this `file`")
	flags.DurationVar(&t.timeout, "timeout", 30*time.Minute, "cancel the run and fail after this long")
	return t
}

func (t *tester) finishParsing() error {
	if t.api.url = strings.TrimRight(t.flags.Arg(0), "/"); t.api.url == "" {
		return errors.New("give the installation's URL, such as https://prosa.example.com")
	}
	switch err := t.flags.Parse(t.flags.Args()[1:]); {
	case err != nil:
		return err
	case t.flags.NArg() > 0:
		return errors.New("give one URL")
	case t.api.key == "":
		return errors.New("set PROSA_API_KEY to a key with the scope setup")
	case t.draft && t.agent == "":
		return errors.New("--draft needs --agent")
	}
	return nil
}

func (t *tester) run(ctx context.Context, out io.Writer) error {
	if err := t.finishParsing(); err != nil {
		return fmt.Errorf(`%w; see "prosa help test"`, err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, t.timeout, fmt.Errorf("the tests did not end within %s; is a worker running?", t.timeout))
	defer cancel()
	chosen, err := t.choose(ctx)
	if err != nil {
		return err
	}
	var report testReport
	for _, agent := range chosen {
		suite := testSuite{agent: agent.Name}
		err = t.follow(ctx, out, agent, &suite)
		if report = append(report, suite); err != nil {
			break
		}
	}
	if t.junit != "" {
		err = errors.Join(err, report.writeJUnit(t.junit))
	}
	if err != nil {
		return err
	}
	return report.conclude(out)
}

// choose gives the agent that was named, or else all that have tests.
func (t *tester) choose(ctx context.Context) (chosen []agents.Identity, err error) {
	for cursor := new(""); cursor != nil; {
		var page db.List[agents.Identity]
		if err := t.api.call(ctx, http.MethodGet, "/agents?limit=10&cursor="+*cursor, nil, &page); err != nil {
			return nil, err
		}
		chosen, cursor = append(chosen, page.Items...), page.NextCursor
	}
	chosen = slices.DeleteFunc(chosen, func(agent agents.Identity) bool {
		if t.agent != "" || err != nil {
			return t.agent != agent.Name && t.agent != agent.ID.String()
		}
		var tests db.List[agenttests.Summary]
		err = t.api.call(ctx, http.MethodGet, "/agents/"+agent.ID.String()+"/tests?limit=1", nil, &tests)
		return len(tests.Items) == 0
	})
	switch {
	case err != nil:
	case t.agent == "" && len(chosen) == 0:
		err = errors.New("no agent has tests; save a conversation as one first")
	case t.agent != "" && len(chosen) != 1:
		err = fmt.Errorf("%d agents have the name or id %q", len(chosen), t.agent)
	}
	return chosen, err
}

// follow starts an agent's run and prints each test as it ends. A run that it gives up on is cancelled.
func (t *tester) follow(ctx context.Context, out io.Writer, agent agents.Identity, suite *testSuite) error {
	if err := t.api.call(ctx, http.MethodPost, "/agents/"+agent.ID.String()+"/test-runs", agenttests.RunInput{Draft: t.draft}, &suite.run); err != nil {
		return err
	}
	path := "/test-runs/" + suite.run.ID.String()
	suite.begin(out)
	for suite.run.State == agenttests.Running {
		select {
		case <-time.After(pollEvery):
		case <-ctx.Done():
			leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
			defer cancel()
			return errors.Join(context.Cause(ctx), t.api.call(leaving, http.MethodPost, path+"/cancel", struct{}{}, new(struct{})))
		}
		var run agenttests.Run
		if err := t.api.call(ctx, http.MethodGet, path, nil, &run); isRefusal(err) {
			return err
		} else if err != nil { // a replica may be restarting
			continue
		}
		suite.run = run
		suite.progress(out, func(outcome agenttests.Outcome) (report agenttests.Report) {
			_ = t.api.call(ctx, http.MethodGet, path+"/results/"+outcome.TestID.String(), nil, &report) // the failure is told without its trace
			return report
		})
	}
	return nil
}
