package terminal

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/turns"
)

// maxShown bounds the bytes shown of arguments and results. The API has them whole.
const maxShown = 400

func (s *screen) call(call turns.Call) {
	outcome := span{green, "ok"}
	if call.Status != "ok" {
		outcome = span{red, strings.ReplaceAll(call.Status, "_", " ")}
	}
	s.line(span{yellow, "  tool    "}, span{bold, cmp.Or(call.Tool, call.Name)}, span{faint, " · "}, outcome, span{faint, " · " + duration(call.Millis)})
	field := func(label string, text span) {
		if text.text != "" {
			s.paragraph(span{faint, fmt.Sprintf("  %-8s", label)}, span{text.style, plain.Clip(text.text, maxShown)})
		}
	}
	// What follows the data tells the model of the effects, which have their own line.
	data, _, _ := strings.Cut(call.Result, "\n\n[Platform]\n")
	field("args", span{faint, cmp.Or(string(call.Arguments), call.ModelArguments)})
	field("result", span{faint, data})
	field("effects", span{faint, describe(call.Effects)})
	field("ignored", span{red, call.Ignored})
	for _, problem := range call.Problems {
		field("refused", span{red, problem.String()})
	}
}

func describe(e effects.Effects) string {
	var all []string
	for _, element := range e.Send {
		all = append(all, "send "+cmp.Or(element.Kind, element.Type))
	}
	for _, tag := range e.AddTags {
		all = append(all, "tag "+tag)
	}
	for _, tag := range e.RemoveTags {
		all = append(all, "untag "+tag)
	}
	if e.Status != "" {
		all = append(all, "status "+cmp.Or(e.StatusName, e.Status))
	}
	if event := e.Event; event != nil && event.Value != nil {
		all = append(all, "event "+event.Name+" ("+event.Value.String()+")")
	} else if event != nil {
		all = append(all, "event "+event.Name)
	}
	if e.Final {
		all = append(all, "final")
	}
	return strings.Join(all, " · ")
}

// costs says where a turn's time went, and where its whole trace is.
func (s *screen) costs(trace turns.Trace) {
	var thinking float64
	for _, step := range trace.Steps {
		thinking += step.Millis
	}
	total := float64(trace.EndedAt.Sub(trace.StartedAt)) / float64(time.Millisecond)
	text := fmt.Sprintf("turn %s · model %d× %s", duration(total), len(trace.Steps), duration(thinking))
	if trace.InputTokens > 0 {
		text += fmt.Sprintf(" · %d+%d tokens", trace.InputTokens, trace.OutputTokens)
	}
	s.paragraph(span{text: "  "}, span{faint, text + " · /turns/" + trace.ID.String()})
}

func duration(millis float64) string {
	switch {
	case millis >= 1000:
		return fmt.Sprintf("%.1f s", millis/1000)
	case millis >= 10:
		return fmt.Sprintf("%.0f ms", millis)
	}
	return fmt.Sprintf("%.1f ms", millis)
}
