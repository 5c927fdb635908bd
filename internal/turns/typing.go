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
	timer := time.AfterFunc(typingAfter, func() {
		for ctx.Err() == nil {
			_ = r.Graph.MarkRead(ctx, number, wamid, true) // a courtesy, which the answer does not depend on
			select {
			case <-time.After(typingEvery):
			case <-ctx.Done():
			}
		}
	})
	return func() {
		timer.Stop()
		cancel()
	}
}
