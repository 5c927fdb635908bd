package main

import (
	"encoding/xml"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/agenttests"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/sandbox/terminal"
	"github.com/prosahq/prosa/internal/turns"
)

// maxTraceLine bounds a line of a trace. The panel has all of it.
const maxTraceLine = 300

type (
	testReport []testSuite

	// testSuite is one agent's run.
	testSuite struct {
		agent string
		run   agenttests.Run
		// told has what was printed under each test that has ended.
		told map[id.Test]string
	}
)

func (s *testSuite) begin(out io.Writer) {
	subject := fmt.Sprint("version ", s.run.Version)
	if s.run.Draft {
		subject = "the draft on " + subject
	}
	s.told = map[id.Test]string{}
	fmt.Fprintf(out, "%s, %s\n", terminal.Printable(s.agent), subject)
}

// progress prints the tests that have ended since it was last called.
func (s *testSuite) progress(out io.Writer, fetch func(agenttests.Outcome) agenttests.Report) {
	for _, outcome := range s.run.Results {
		if _, told := s.told[outcome.TestID]; told || outcome.State == agenttests.Queued || outcome.State == agenttests.Running {
			continue
		}
		report := agenttests.Report{}
		if outcome.State != agenttests.Passed {
			report = fetch(outcome)
		}
		s.told[outcome.TestID] = explain(outcome.Verdict, report.Traces)
		fmt.Fprintf(out, "  [%d/%d] %-7s %s (%.1fs)\n%s", len(s.told), s.run.Total, outcome.State, terminal.Printable(outcome.Name), seconds(outcome), s.told[outcome.TestID])
	}
}

func seconds(outcome agenttests.Outcome) float64 { return float64(outcome.Millis) / 1000 }

// explain says what was expected, what came instead, and how the first turn at fault went.
func explain(verdict agenttests.Verdict, traces []turns.Trace) string {
	var text strings.Builder
	line := func(format string, args ...any) {
		text.WriteString("      " + terminal.Printable(fmt.Sprintf(format, args...)) + "\n")
	}
	for _, failure := range verdict.Failures {
		line("turn %d, expected: %s", failure.Turn, failure.Expected)
		if len(failure.Got) == 0 {
			line("  got: nothing of the kind")
		}
		for _, got := range failure.Got {
			line("  got: %s", got)
		}
	}
	if verdict.Error != "" {
		line("%s", verdict.Error)
	}
	for _, call := range verdict.Unrecorded {
		line("turn %d, no recorded result for: %s", call.Turn, call.Call)
	}
	var tell func(steps []turns.Step, indent string)
	tell = func(steps []turns.Step, indent string) {
		for _, step := range steps {
			if step.Text != "" {
				line("%smodel: %s", indent, plain.Clip(step.Text, maxTraceLine))
			}
			for _, call := range step.Calls {
				line("%scalls %s %s", indent, call.Name, plain.Clip(call.ModelArguments, maxTraceLine))
				tell(call.Steps, indent+"  ")
				line("%s  %s: %s", indent, call.Status, plain.Clip(call.Result, maxTraceLine))
			}
		}
	}
	turn := len(traces)
	if len(verdict.Failures) > 0 {
		turn = min(turn, verdict.Failures[0].Turn)
	}
	if turn > 0 {
		line("trace of turn %d:", turn)
		tell(traces[turn-1].Steps, "  ")
	}
	return text.String()
}

// conclude fails unless every run passed.
func (r testReport) conclude(out io.Writer) error {
	var passed, total int
	for _, suite := range r {
		passed, total = passed+suite.run.Passed, total+suite.run.Total
	}
	if slices.ContainsFunc(r, func(suite testSuite) bool { return suite.run.State != agenttests.Passed }) {
		return fmt.Errorf("%d of %d tests did not pass", total-passed, total)
	}
	fmt.Fprintf(out, "%d of %d tests passed.\n", passed, total)
	return nil
}

type (
	junitSuite struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string      `xml:"name,attr"`
		Class   string      `xml:"classname,attr"`
		Seconds float64     `xml:"time,attr"`
		Failure *junitFault `xml:"failure"`
		Error   *junitFault `xml:"error"`
		Output  string      `xml:"system-out,omitempty"`
	}
	junitFault struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

// writeJUnit counts a test that never ended as an error.
func (r testReport) writeJUnit(path string) error {
	var document struct {
		XMLName xml.Name     `xml:"testsuites"`
		Suites  []junitSuite `xml:"testsuite"`
	}
	for _, suite := range r {
		written := junitSuite{Name: suite.agent, Tests: len(suite.run.Results)}
		for _, outcome := range suite.run.Results {
			c, told := junitCase{Name: outcome.Name, Class: suite.agent, Seconds: seconds(outcome)}, suite.told[outcome.TestID]
			switch {
			case outcome.State == agenttests.Passed:
				c.Output = told
			case len(outcome.Failures) > 0:
				c.Failure = &junitFault{"expected: " + outcome.Failures[0].Expected, told}
				written.Failures++
			default:
				c.Error = &junitFault{outcome.State, told}
				written.Errors++
			}
			written.Cases = append(written.Cases, c)
		}
		document.Suites = append(document.Suites, written)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, slices.Concat([]byte(xml.Header), text, []byte("\n")), 0o644) //nolint:gosec // another step of the CI reads it
}
