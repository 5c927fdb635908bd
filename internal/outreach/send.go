package outreach

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outbox"
)

// maxUnsent bounds one conversation's queue. Meta takes about ten messages a minute for one customer.
const maxUnsent = 200

var errWindowClosed = fault.Conflict("the customer has not written in the last 24 hours, so only a template can be sent")

// Message is something to send.
type Message struct {
	Address
	Text     string            `json:"text,omitzero" doc:"Sent as it is, in WhatsApp's own formatting."`
	Element  json.RawMessage   `json:"element,omitzero" doc:"Any element, a template included, as in a tool's atalia.send."`
	Elements []json.RawMessage `json:"elements,omitzero" maxItems:"20" doc:"Several, sent in order."`
}

// parse reads the text, then the element, then the elements.
func (m Message) parse(pix elements.PixSettings) (all []elements.Element, err error) {
	var problems []elements.Problem
	add := func(path string, raw json.RawMessage) {
		element, refused := elements.Parse(raw, path, pix)
		all, problems = append(all, element), append(problems, refused...)
	}
	if m.Text != "" {
		raw, _ := json.Marshal(map[string]string{"type": elements.TypeText, "text": m.Text}) // strings always encode
		add("", raw)
	}
	if m.Element != nil {
		add("element", m.Element)
	}
	for i, raw := range m.Elements {
		add(fmt.Sprintf("elements[%d]", i), raw)
	}
	if len(all) == 0 {
		return nil, fault.Invalid("text", "give text, element or elements")
	}
	return all, refuse(problems)
}

// Send queues a message.
func (s *Service) Send(ctx context.Context, caller Caller, message Message) (Receipt, error) {
	return s.once(ctx, caller, message, func() (plan, error) {
		to, err := s.resolve(ctx, caller.Tenant, message.Address)
		if err != nil {
			return plan{}, err
		}
		all, err := message.parse(to.channel.Pix)
		if err != nil {
			return plan{}, err
		}
		return s.planSend(ctx, caller, to, all)
	})
}

// Preview checks a message as Send would, and gives its conversation and its elements. It queues nothing.
func (s *Service) Preview(ctx context.Context, tenant id.Tenant, message Message) (conversation inbox.Summary, all []elements.Element, err error) {
	to, err := s.resolve(ctx, tenant, message.Address)
	if err != nil {
		return conversation, nil, err
	}
	if all, err = message.parse(to.channel.Pix); err != nil {
		return conversation, nil, err
	}
	if _, err := s.planSend(ctx, Caller{}, to, all); err != nil {
		return conversation, nil, err
	}
	conversation, err = s.Inbox.Get(ctx, to.Ref)
	if err == nil && conversation.WindowUntil.Before(time.Now()) && slices.ContainsFunc(all, func(e elements.Element) bool { return e.Type != elements.TypeTemplate }) {
		err = errWindowClosed
	}
	return conversation, all, err
}

func (s *Service) planSend(ctx context.Context, caller Caller, to target, all []elements.Element) (plan, error) {
	if to.channel.Disconnected {
		return plan{}, fault.Conflict("the conversation's number is disconnected")
	}
	needsWindow := false
	for _, element := range all {
		if element.Type != elements.TypeTemplate {
			needsWindow = true
		} else if err := s.Templates.Check(ctx, to.Tenant, to.ID, element); err != nil {
			return plan{}, err
		}
	}
	claim := &inbox.Assignment{To: caller.User}
	return plan{ref: to.Ref, needs: []inbox.Need{inbox.Outbox, claim.Read}, apply: func(c *inbox.Change, _ *done) error {
		if needsWindow && !c.WindowOpen() {
			return errWindowClosed
		}
		if len(c.Messages) >= maxUnsent {
			return fault.Conflict("%d messages are already waiting to go to this customer", maxUnsent)
		}
		if caller.Author == inbox.ByAttendant && c.Status != inbox.Human {
			c.TakeOver(inbox.Human, "")
		}
		claim.Claim(c)
		enqueue(c, caller, all)
		if c.Status != inbox.Bot { // otherwise the agent still answers
			c.Answer(c.LastSeq)
		}
		return nil
	}}, nil
}

func enqueue(c *inbox.Change, caller Caller, all []elements.Element) {
	for i, element := range all {
		outbox.Enqueue(c, inbox.Message{Author: caller.Author, Sender: caller.Name, Follows: i > 0}, element)
		c.Wake()
	}
}

// SendWith queues elements, and makes another feature's change in the same commit.
// The caller's Key stands for the whole request.
func (s *Service) SendWith(ctx context.Context, caller Caller, conversation id.Conversation, all []elements.Element, need inbox.Need, also func(*inbox.Change) error) (Receipt, error) {
	return s.once(ctx, caller, nil, func() (plan, error) {
		to, err := s.resolve(ctx, caller.Tenant, Address{ConversationID: conversation})
		if err != nil {
			return plan{}, err
		}
		send, err := s.planSend(ctx, caller, to, all)
		return plan{ref: send.ref, needs: append(send.needs, need), apply: func(c *inbox.Change, result *done) error {
			if err := also(c); err != nil {
				return err
			}
			return send.apply(c, result)
		}}, err
	})
}

// Resend queues a failed, cancelled or draft message anew, as the caller's. Each is resent once.
func (s *Service) Resend(ctx context.Context, caller Caller, message id.Message) (Receipt, error) {
	caller.Key = "resend " + message.String()
	return s.once(ctx, caller, message, func() (plan, error) {
		found, err := s.Inbox.Message(ctx, caller.Tenant, message)
		if err != nil {
			return plan{}, err
		}
		if !found.State.Abandoned() {
			return plan{}, fault.Conflict("only a failed, cancelled or draft message can be sent again, and this one is %s", found.State)
		}
		to, err := s.resolve(ctx, caller.Tenant, Address{ConversationID: found.ConversationID})
		if err != nil {
			return plan{}, err
		}
		send, err := s.planSend(ctx, caller, to, []elements.Element{*found.Element})
		return unlessPaid(send, found.Seq), err
	})
}

// Cancel keeps a queued or parked message from being sent.
func (s *Service) Cancel(ctx context.Context, tenant id.Tenant, message id.Message) (inbox.Located, error) {
	found, err := s.Inbox.Message(ctx, tenant, message)
	if err != nil {
		return found, err
	}
	err = s.Inbox.Apply(ctx, inbox.Ref{Tenant: tenant, ID: found.ConversationID}, func(c *inbox.Change) error {
		switch m := c.Message(message); m.State {
		case inbox.Queued, inbox.Parked, inbox.Draft, inbox.Cancelled:
			m.Delivery = inbox.Delivery{State: inbox.Cancelled, Attempts: m.Attempts, Wamid: m.Wamid}
			found.Message = *m
			c.Wake() // what waited behind it may go
			return nil
		default:
			return fault.Conflict("only a queued or parked message can be cancelled, and this one is %s", m.State)
		}
	}, inbox.At(found.Seq))
	return found, err
}
