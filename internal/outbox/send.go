package outbox

import (
	"context"
	"encoding/hex"
	"errors"
	"time"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/templates"
	"github.com/prosahq/prosa/internal/whatsapp"
)

const sendTimeout = 20 * time.Second

// Send is a claimed message, and then what became of it.
type Send struct {
	ref       inbox.Ref
	message   id.Message
	attempt   int
	outgoing  whatsapp.Outgoing
	claimedAt time.Time
	turn      id.Turn
	asked     time.Time

	// wamid and phone are WhatsApp's ids for the message and for its recipient.
	wamid, phone string
	refusal      *whatsapp.Error
}

func newSend(c *inbox.Change, m *inbox.Message) *Send {
	send := &Send{ref: c.Ref, message: m.ID, attempt: m.Attempts, claimedAt: time.Now(), outgoing: whatsapp.Outgoing{
		To:           whatsapp.Customer{Phone: c.Phone, UserID: c.UserID},
		Element:      *m.Element,
		CallbackData: callback{c.ID, m.Seq, m.Part, m.Attempts}.String(),
	}}
	send.turn, send.asked = m.Turn, askedAt(c, m)
	if m.Element.Type == elements.TypePix {
		send.outgoing.Reference = PixReference(m)
	}
	return send
}

// PixReference is Meta's reference_id for a charge, which no two messages may share.
func PixReference(m *inbox.Message) string {
	return whatsapp.PixReference(m.Element.Reference, hex.EncodeToString(m.ID[10:]))
}

// Sender makes the requests for claimed messages.
type Sender struct {
	Graph     *whatsapp.Client
	Templates *templates.Store
}

// Do makes at most one request. Pass s to Settle afterwards.
func (d *Sender) Do(ctx context.Context, s *Send, number whatsapp.Number) {
	defer s.measure(ctx, time.Now())
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	out := s.outgoing
	if out.Element.Type == elements.TypeTemplate { // as late as can be, since the customer may just have opted out
		err := d.Templates.Check(ctx, s.ref.Tenant, s.ref.ID, out.Element)
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			s.Abort(refusal.Error())
			return
		} else if err != nil {
			s.refusal = &whatsapp.Error{Action: whatsapp.Retry, Message: "The template could not be checked."}
			return
		}
	}
	if s.stale() {
		s.refusal = refusedStale
		return
	}
	ctx, cut := s.cutIfStale(ctx)
	var (
		sent whatsapp.Sent
		err  error
	)
	if out.Element.Type == elements.TypePaid {
		sent, err = d.Graph.SendOrderStatus(ctx, number, whatsapp.OrderStatus{To: out.To, Reference: out.Element.Reference, Text: out.Element.Text, CallbackData: out.CallbackData})
	} else {
		sent, err = d.Graph.Send(ctx, number, out)
	}
	if s.wamid, s.phone = sent.MessageID, sent.Phone; cut.Load() {
		s.refusal = refusedStale
	} else if err != nil && !errors.As(err, &s.refusal) {
		s.refusal = &whatsapp.Error{Action: whatsapp.Unknown, Message: err.Error()}
	}
}

// Abort records that the send was not even tried, and never can be.
func (s *Send) Abort(why string) {
	s.refusal = &whatsapp.Error{Action: whatsapp.Permanent, Message: why}
}

// Settle records what became of a send, unless a status webhook got there first.
func Settle(c *inbox.Change, s *Send) {
	if s.outgoing.To.Phone == c.Phone {
		c.LearnPhone(s.phone)
	}
	if s.refusal == nil {
		lift(c)
	}
	m := c.Message(s.message)
	switch {
	case m == nil || m.State != inbox.Unconfirmed || m.Attempts != s.attempt:
	case s.refusal == nil:
		m.State, m.Wamid = inbox.Sent, s.wamid
	default:
		if refused(c, m, s.refusal); s.refusal.Action == whatsapp.PauseNumber {
			m.Attempts-- // the number is at fault, not the message
		}
	}
}
