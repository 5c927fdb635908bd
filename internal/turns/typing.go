package turns

import (
	"context"
	"time"

	"github.com/prosahq/prosa/internal/whatsapp"
)

const (
	// A turn that is over by typingAfter needs no sign of life.
	typingAfter = 1500 * time.Millisecond
	// WhatsApp shows the indicator for 25 seconds.
	typingEvery = 20 * time.Second
)

// showTyping marks a message read and shows the typing indicator while a slow turn runs.
func (r *Runner) showTyping(ctx context.Context, number whatsapp.Number, wamid string) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var timer *time.Timer
	timer = time.AfterFunc(time.Hour, func() {
		if ctx.Err() == nil {
			timer.Reset(typingEvery)
			_ = r.Graph.MarkRead(ctx, number, wamid, true) // a courtesy, which the answer does not depend on
		}
	})
	timer.Reset(typingAfter) // only now, since its function reads timer
	return func() {
		timer.Stop()
		cancel()
	}
}
