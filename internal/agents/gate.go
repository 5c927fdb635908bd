package agents

import (
	"context"
	"errors"
	"time"
)

// ErrPaused means that a Gate has put a call off. Running the turn again from its entries goes on with it.
var ErrPaused = errors.New("the turn waits for leave to make a call")

// Gate is asked before each announced call is made, from several goroutines. It gives
// nil to let the call go, ErrPaused to put it off, or a refusal for the model to read.
//
// A turn with a Gate takes a call that has no result for one that was put off, so it
// must not be resumed after a crash.
type Gate func(*ToolCall) error

func (r *run) gated(ctx context.Context, s *step, call *ToolCall) (Entry, error) {
	err := errors.New("the tool is no longer available")
	if r.toolFor(call) != nil {
		err = r.Gate(call)
	}
	switch {
	case err == nil:
		return r.invoke(ctx, s, call)
	case errors.Is(err, ErrPaused):
		return Entry{}, err
	}
	entry := r.entry(s.Seen, &Detail{At: time.Now()})
	entry.Result = refusal(call.Place, call.Tool, err)
	return entry, nil
}
