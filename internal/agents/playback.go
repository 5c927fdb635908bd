package agents

import (
	"context"

	"github.com/prosahq/prosa/internal/effects"
)

// Playback stands in for every tool of a turn, built-in ones included, so that none runs.
type Playback struct {
	// Answer may be called from several goroutines.
	Answer func(*ToolCall) (effects.Result, error)
	// Notes stand in for what groups of built-in tools tell the agents that have them.
	Notes string
}

// answer is the only way from a turn to a tool.
func (r *run) answer(ctx context.Context, tool *Tool, call *ToolCall) (effects.Result, error) {
	if r.Playback != nil {
		return r.Playback.Answer(call)
	}
	return tool.call(ctx, call, r.about(call))
}
