package terminal

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/mcpcheck"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/sandbox"
)

// maxResultShown bounds the bytes shown of a tool's result. JSON output has it whole.
const maxResultShown = 4000

// Check is what `prosa check` found.
type Check struct {
	mcpcheck.Report
	// Note warns of a difference from a hosted installation.
	Note string `json:"note,omitzero"`
	// Tool is the name of the tool that was to be called, if any.
	Tool string            `json:"tool,omitzero"`
	Call *mcpcheck.Preview `json:"call,omitzero"`
}

// Show writes the check for a person, drawing elements as the demo does. With
// verbose it starts with the exchange, so that the outcome is what stays in view.
func (c Check) Show(out io.Writer, verbose bool) {
	s := newScreen(out)
	if verbose {
		for _, exchange := range c.Exchanges {
			s.exchange(exchange)
		}
	}
	if c.Step != "" {
		s.failure(c.Step, c.Error, c.Hint)
	} else {
		s.server(c.Report)
	}
	for _, tool := range c.Tools {
		if c.Call == nil || tool.Name == c.Tool || tool.Problem != "" {
			s.tool(tool)
		}
	}
	if c.Call != nil {
		s.line()
		s.preview(c.Tool, *c.Call)
	}
	if c.Note != "" {
		s.line()
		s.field("note", span{faint, c.Note})
	}
}

// field writes text under a label, unless it is empty.
func (s *screen) field(label string, text span) {
	if text.text != "" {
		s.paragraph(span{faint, fmt.Sprintf("  %-8s", label)}, text)
	}
}

func (s *screen) failure(step mcpclient.Step, message, hint string) {
	s.line(span{red, "✗ "}, span{bold, "Failed at the " + string(step) + " step"})
	s.field("error", span{red, message})
	s.field("to fix", span{normal, hint})
}

func (s *screen) server(report mcpcheck.Report) {
	info := report.Server
	name := plain.Clip(strings.TrimSpace(cmp.Or(info.Name, "Unnamed server")+" "+info.Version), maxShown)
	s.line(span{green, "✓ "}, span{bold, name},
		span{faint, fmt.Sprintf(" · MCP %s (%s) · tools: %d, about %d tokens", info.ProtocolVersion, info.Era, len(report.Tools), report.Tokens)})
	s.advice(report.Advice)
	s.line()
}

func (s *screen) tool(tool mcpcheck.Tool) {
	name := span{bold, plain.Clip(cmp.Or(tool.Name, "(no name)"), maxShown)}
	if tool.Problem != "" {
		s.line(span{red, "✗ "}, name, span{faint, " · cannot be used"})
		s.field("error", span{red, tool.Problem})
		return
	}
	about := fmt.Sprintf(" · about %d tokens", tool.Tokens)
	if tool.Annotations.ReadOnly {
		about = " · read-only" + about
	}
	s.line(span{green, "✓ "}, name, span{faint, about})
	parameters := make([]string, len(tool.Parameters))
	for i, parameter := range tool.Parameters {
		if parameters[i] = parameter.Name; !parameter.Required {
			parameters[i] += "?"
		}
		parameters[i] += ": " + parameter.Type
	}
	s.field("takes", span{normal, strings.Join(parameters, ", ")})
	s.advice(tool.Advice)
}

func (s *screen) advice(all []mcpcheck.Advice) {
	for _, advice := range all {
		s.field("advice", span{yellow, advice.Message + " [" + advice.Code + "]"})
	}
}

func (s *screen) preview(tool string, p mcpcheck.Preview) {
	if p.Result == nil {
		s.failure(p.Step, p.Error, p.Hint)
		if p.Sent {
			s.field("note", span{yellow, "The request arrived, so the tool may have run."})
		}
		return
	}
	mark, outcome := span{green, "✓ "}, span{green, "ok"}
	switch {
	case p.Result.IsError:
		mark, outcome = span{red, "✗ "}, span{red, "failed (isError)"}
	case !p.OK:
		mark, outcome = span{red, "✗ "}, span{red, "part of the result is invalid"}
	case p.Failed:
		outcome = span{yellow, "declined (success: false)"}
	}
	s.line(mark, span{bold, "Called " + tool}, span{faint, " · "}, outcome, span{faint, fmt.Sprintf(" · %d ms", p.DurationMS)})
	raw := cmp.Or(string(p.Result.Structured), strings.Join(p.Result.Text, "\n"))
	if raw != p.ForModel {
		s.field("result", span{faint, plain.Clip(raw, maxResultShown)})
	}
	s.field("model", span{normal, plain.Clip(p.ForModel, maxResultShown)})
	s.field("effects", span{normal, describe(p.Effects)})
	s.field("ignored", span{yellow, p.Ignored})
	for _, problem := range p.Problems {
		s.field("refused", span{red, problem.String()})
	}
	option := 1
	for _, element := range p.Effects.Send {
		s.bubble(layOut(element, option))
		option += len(sandbox.OptionsOf(element))
	}
	if !p.Effects.IsZero() {
		s.line(span{faint, "  This is a preview: nothing was sent or applied."})
	}
}

func (s *screen) exchange(e mcpclient.Exchange) {
	message := func(header map[string]string, body string) {
		for _, name := range slices.Sorted(maps.Keys(header)) {
			s.line(span{faint, "  " + name + ": " + header[name]})
		}
		// Not wrapped, so that it can be copied as it was.
		for line := range strings.Lines(strings.TrimSpace(body)) {
			s.line(span{normal, "  " + strings.TrimRight(line, "\r\n")})
		}
	}
	s.line(span{cyan, strings.TrimSpace("→ " + e.Target + " " + e.Method)})
	message(e.RequestHeader, e.Request)
	s.line(span{cyan, "← " + cmp.Or(e.Error, fmt.Sprint("HTTP ", e.Status))}, span{faint, fmt.Sprintf(" · %d ms", e.DurationMS)})
	message(e.ResponseHeader, e.Response)
	s.line()
}
