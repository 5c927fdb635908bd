package whatsapptest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// Send is a well-formed message that the business sent.
type Send struct {
	ID       string
	NumberID string
	// To is the customer's phone as digits, or their user id.
	To string
	// Type is "text", "image", "template" and so on, or for an interactive
	// message its own type, such as "list" or "order_details".
	Type string
	// Text is the body or the caption.
	Text         string
	CallbackData string
	Body         json.RawMessage
}

// Get reads the request with a gjson path, such as "interactive.action.buttons.0.reply.id".
func (s Send) Get(path string) gjson.Result { return gjson.GetBytes(s.Body, path) }

// Receipt is a customer's message being marked as read.
type Receipt struct {
	MessageID string
	Typing    bool
}

// Outcome is what happens to a send. The zero value accepts it.
type Outcome struct {
	// Code refuses it with this Graph error, under HTTPStatus or else 400.
	Code int
	// HTTPStatus with no Code answers as a gateway does, with no Graph error.
	HTTPStatus int
	// Hang never answers, and HangUp drops the connection.
	Hang, HangUp bool
	// Accept takes the message in spite of the above, which is what makes an outcome unknown.
	Accept bool
	// FailWith accepts it, and then posts a "failed" status with this code.
	FailWith int
	// Phone, unless empty, is the wa_id in the answer, in place of the phone addressed.
	Phone string
}

// Next scripts the outcomes of the next sends, one each, ahead of [Server.Script].
func (s *Server) Next(outcomes ...Outcome) {
	s.locked(func() { s.next = append(s.next, outcomes...) })
}

// Script decides the outcome of every later send; nil accepts them all. The
// function may block to hold a send, and may be called concurrently.
func (s *Server) Script(decide func(Send) Outcome) { s.locked(func() { s.script = decide }) }

// OnSend has notify called, perhaps concurrently, with each accepted send before it is answered.
func (s *Server) OnSend(notify func(Send)) { s.locked(func() { s.onSend = notify }) }

// Sends lists the accepted messages, oldest first.
func (s *Server) Sends() []Send { return snapshot(s, &s.sends) }

// Receipts lists the read receipts, oldest first.
func (s *Server) Receipts() []Receipt { return snapshot(s, &s.receipts) }

// Wait returns all accepted messages once there are at least count.
func (s *Server) Wait(ctx context.Context, count int) ([]Send, error) {
	for {
		var arrived chan struct{}
		s.locked(func() { arrived = s.arrived })
		sends := s.Sends()
		if len(sends) >= count {
			return sends, nil
		}
		select {
		case <-arrived:
		case <-ctx.Done():
			return sends, fmt.Errorf("%d of %d messages were sent, with faults %q: %w", len(sends), count, s.Faults(), ctx.Err())
		}
	}
}

func (s *Server) serveMessage(c call) {
	if c.body.Get("status").Exists() {
		s.serveReceipt(c)
		return
	}
	if problems := check(c.body, s.messageShape(c.number)); problems != nil {
		s.fault(c, problems...)
		return
	}
	kind := c.body.Get("type").Str
	if kind == "template" && !s.template(c.number, c.body.Get(kind)).Exists() {
		c.refuse(http.StatusNotFound, object{"code": 132001, "message": "No approved template has that name and language"})
		return
	}
	content := c.body.Get(kind)
	send := Send{
		ID:           newMessageID(),
		NumberID:     c.number.ID,
		To:           cmp.Or(strings.TrimPrefix(c.body.Get("to").Str, "+"), c.body.Get("recipient").Str),
		Type:         cmp.Or(c.body.Get("interactive.type").Str, kind),
		Text:         cmp.Or(content.Get("body").Str, content.Get("body.text").Str, content.Get("caption").Str),
		CallbackData: c.body.Get("biz_opaque_callback_data").Str,
		Body:         json.RawMessage(c.body.Raw),
	}
	outcome := s.outcome(send)
	if outcome.Accept || outcome == (Outcome{FailWith: outcome.FailWith, Phone: outcome.Phone}) {
		s.accept(c.number, send, outcome.FailWith)
	}
	switch {
	case outcome.Hang:
		select {
		case <-c.r.Context().Done():
		case <-s.ctx.Done():
		}
		fallthrough
	case outcome.HangUp:
		panic(http.ErrAbortHandler) // how net/http drops a connection
	case outcome.Code != 0:
		c.refuse(cmp.Or(outcome.HTTPStatus, http.StatusBadRequest), object{"code": outcome.Code, "message": "Refused by the script"})
	case outcome.HTTPStatus != 0:
		http.Error(c.w, http.StatusText(outcome.HTTPStatus), outcome.HTTPStatus)
	default:
		to := recipient(send)
		to.Phone = cmp.Or(outcome.Phone, to.Phone)
		contact := to.ids("wa_id", "user_id")
		contact["input"] = send.To
		c.answer(object{"messaging_product": "whatsapp", "contacts": []object{contact}, "messages": []object{{"id": send.ID}}})
	}
}

func (s *Server) serveReceipt(c call) {
	if problems := check(c.body, receiptShape); problems != nil {
		s.fault(c, problems...)
		return
	}
	receipt := Receipt{MessageID: c.body.Get("message_id").Str, Typing: c.body.Get("typing_indicator").Exists()}
	s.locked(func() { s.receipts = append(s.receipts, receipt) })
	c.answer(object{"success": true})
}

func (s *Server) outcome(send Send) (outcome Outcome) {
	var decide func(Send) Outcome
	s.locked(func() {
		if len(s.next) == 0 {
			decide = s.script
			return
		}
		outcome, s.next = s.next[0], s.next[1:]
	})
	if decide != nil {
		return decide(send)
	}
	return outcome
}

func (s *Server) accept(n Number, send Send, failWith int) {
	var notify func(Send)
	s.locked(func() {
		if send.Type == "order_details" {
			s.references[[2]string{n.WABAID, send.Get("interactive.action.parameters.reference_id").Str}] = true
		}
		s.sends, notify = append(s.sends, send), s.onSend
		close(s.arrived)
		s.arrived = make(chan struct{})
		if n.WebhookURL != "" && !n.NoStatuses && s.ctx.Err() == nil {
			// As with Meta, a status may overtake the answer to the send.
			s.statuses.Go(func() { s.postStatuses(n, send, failWith) })
		}
	})
	if notify != nil {
		notify(send)
	}
}

// postStatuses tries once, so a receiver that is down misses them.
func (s *Server) postStatuses(n Number, send Send, failWith int) {
	if failWith != 0 {
		_ = n.Failure(send, failWith).Post(s.ctx)
		return
	}
	_ = n.Status(send, "sent").Post(s.ctx)
	_ = n.Status(send, "delivered").Post(s.ctx)
}
