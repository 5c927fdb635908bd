package outbox

import (
	"context"
	"encoding/hex"
	"errors"
	"time"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/whatsapp"
)

const (
	sendTimeout = 20 * time.Second
	// staleClaim is well under the time after which a frozen worker loses its leases
	// and another sends in its place.
	staleClaim = 5 * time.Second

	// maxAttempts spreads retries of a passing fault over about twenty minutes.
	maxAttempts = 12
	maxBackoff  = 5 * time.Minute
)

// Send is a claimed message, and then what became of it.
type Send struct {
	message   id.Message
	attempt   int
	outgoing  whatsapp.Outgoing
	claimedAt time.Time

	wamid   string
	refusal *whatsapp.Error
}

func newSend(c *inbox.Change, m *inbox.Message) *Send {
	send := &Send{message: m.ID, attempt: m.Attempts, claimedAt: time.Now(), outgoing: whatsapp.Outgoing{
		To:           whatsapp.Customer{Phone: c.Phone, UserID: c.UserID},
		Element:      *m.Element,
		CallbackData: callback{c.ID, m.Seq, m.Part, m.Attempts}.String(),
	}}
	if m.Element.Type == elements.TypePix {
		send.outgoing.Reference = pixReference(m)
	}
	return send
}

// pixReference is Meta's reference_id for a charge, which no two messages may share.
func pixReference(m *inbox.Message) string {
	return whatsapp.PixReference(m.Element.Reference, hex.EncodeToString(m.ID[10:]))
}

// Do makes the one request. Pass s to Settle afterwards.
func (s *Send) Do(ctx context.Context, graph *whatsapp.Client, number whatsapp.Number) {
	if time.Since(s.claimedAt) > staleClaim {
		s.refusal = &whatsapp.Error{Action: whatsapp.Retry, Message: "The worker paused before it could send."}
		return
	}
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	sent, err := graph.Send(ctx, number, s.outgoing)
	s.wamid = sent.MessageID
	if err != nil && !errors.As(err, &s.refusal) {
		s.refusal = &whatsapp.Error{Action: whatsapp.Unknown, Message: err.Error()}
	}
}

// Abort records that the send was not even tried, and never can be.
func (s *Send) Abort(why string) {
	s.refusal = &whatsapp.Error{Action: whatsapp.Permanent, Message: why}
}

// Settle records what became of a send, unless a status webhook got there first.
func Settle(c *inbox.Change, s *Send) {
	m := c.Message(s.message)
	switch {
	case m == nil || m.State != inbox.Unconfirmed || m.Attempts != s.attempt:
	case s.refusal == nil:
		m.State, m.Wamid = inbox.Sent, s.wamid
	default:
		refused(c, m, s.refusal)
	}
}

// refused acts on an error from Meta, whether it came in the answer or in a status.
func refused(c *inbox.Change, m *inbox.Message, refusal *whatsapp.Error) {
	m.ErrorCode, m.Error = refusal.Code, refusal.Message
	switch refusal.Action {
	case whatsapp.Unknown:
	case whatsapp.Retry, whatsapp.SlowNumber, whatsapp.SlowCustomer:
		if m.Attempts >= maxAttempts {
			fail(c, m, inbox.ReasonUndeliverable, refusal.Message)
			return
		}
		park(c, m, refusal)
	case whatsapp.PauseNumber:
		park(c, m, refusal)
	case whatsapp.WindowClosed:
		if c.AskedAt.Before(m.CreatedAt) { // or else the customer has opened it again
			c.WindowUntil = c.Now
		}
		fail(c, m, inbox.ReasonWindowClosed, refusal.Message)
	case whatsapp.FallBack:
		fallBack(c, m, refusal)
	default:
		fail(c, m, inbox.ReasonUndeliverable, refusal.Message)
	}
}

func park(c *inbox.Change, m *inbox.Message, refusal *whatsapp.Error) {
	doublings := m.Attempts - 1
	if refusal.Action == whatsapp.SlowCustomer { // Meta asks for 4^n seconds
		doublings *= 2
	}
	backoff := min(time.Second<<min(doublings, 10), maxBackoff)
	m.State, m.RetryAt = inbox.Parked, c.Now.Add(max(backoff, refusal.RetryAfter))
	include(c, m)
}

// fallBack puts plain texts in the place of a refused element.
func fallBack(c *inbox.Change, m *inbox.Message, refusal *whatsapp.Error) {
	texts := whatsapp.Fallback(*m.Element)
	if len(texts) == 0 || m.Part > 0 {
		fail(c, m, inbox.ReasonUndeliverable, refusal.Message)
		return
	}
	m.State = inbox.Failed
	for i, text := range texts {
		c.Insert(&inbox.Message{Seq: m.Seq, Part: i + 1, Author: m.Author, Element: &text, Turn: m.Turn, Tool: m.Tool,
			Seen: m.Seen, Follows: i > 0, Delivery: inbox.Delivery{State: inbox.Queued}})
	}
	include(c, m)
}
