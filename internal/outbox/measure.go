package outbox

import (
	"context"
	"time"

	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/telemetry"
)

// askedAt gives the time, on this process's clock, of the message that m is the first
// to answer. It is zero for any other message, and for a follow-up.
func askedAt(c *inbox.Change, m *inbox.Message) time.Time {
	if m.Author != inbox.ByAgent || m.Follows || m.Seen < c.AskedSeq || c.FollowUps > 0 {
		return time.Time{}
	}
	return time.Now().Add(c.AskedAt.Sub(c.Now))
}

func (s *Send) measure(ctx context.Context, start time.Time) {
	send := telemetry.Send{Tenant: s.ref.Tenant, Conversation: s.ref.ID, Turn: s.turn, Asked: s.asked}
	if s.refusal != nil {
		send.Refusal, send.Code = string(s.refusal.Action), s.refusal.Code
	}
	telemetry.Sent(ctx, start, send)
}
