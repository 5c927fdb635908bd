package sandbox

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/turns"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

const (
	pollEvery = 25 * time.Millisecond
	// patience is longer than an agent's own time limit, so it ends only a wait that nothing else would.
	patience = 3 * time.Minute
)

// Answer is all that came of a customer's message.
type Answer struct {
	// Turns are in order, each with its calls and the messages that it sent.
	Turns []turns.Trace
	// Conversation is as the turns left it.
	Conversation inbox.Summary
}

// Option is a row of a list, or a button.
type Option struct {
	elements.Row
	IsButton bool
}

// OptionsOf gives what a customer can tap in an element.
func OptionsOf(e elements.Element) (options []Option) {
	for _, button := range e.Buttons {
		options = append(options, Option{ID: button.ID, Title: button.Title, IsButton: true})
	}
	for _, section := range append([]elements.Section{{Rows: e.Rows}}, e.Sections...) {
		for _, row := range section.Rows {
			options = append(options, Option{Row: row})
		}
	}
	return options
}

// customer is someone on WhatsApp who writes to the shop.
type customer struct {
	*Sandbox
	chat whatsapptest.Chat
}

func (s *Sandbox) customer(name, phone string) customer {
	return customer{s, whatsapptest.Chat{Number: s.number, Customer: whatsapptest.Customer{Name: name, Phone: phone}}}
}

// ana is whom the terminal plays.
func (s *Sandbox) ana() customer { return s.customer("Ana", "5541900000042") }

// Say sends a text as the terminal's customer and waits for the whole answer. A conversation
// that was left with a person is handed back to the agent.
func (s *Sandbox) Say(ctx context.Context, text string) (Answer, error) {
	ana := s.ana()
	return ana.exchange(ctx, ana.chat.Text(text))
}

// Tap is like [Sandbox.Say] for an option.
func (s *Sandbox) Tap(ctx context.Context, option Option) (Answer, error) {
	ana := s.ana()
	return ana.exchange(ctx, ana.tap(option))
}

func (c customer) tap(option Option) whatsapptest.Webhook {
	if option.IsButton {
		return c.chat.TapButton(option.ID, option.Title)
	}
	return c.chat.TapRow(option.ID, option.Title)
}

func (c customer) exchange(ctx context.Context, message whatsapptest.Webhook) (Answer, error) {
	before, earlier, err := c.look(ctx)
	if err != nil {
		return Answer{}, err
	}
	if err := message.Post(ctx); err != nil {
		return Answer{}, fmt.Errorf("deliver the webhook: %w", err)
	}
	// Handing back any sooner would repeat a turn that had just failed.
	if withPerson(before) {
		if err := c.api.call(ctx, http.MethodPatch, "/conversations/"+before.ID.String(), object{"status": inbox.Bot}, nil); err != nil {
			return Answer{}, err
		}
	}
	earlier = slices.DeleteFunc(earlier, func(turn turns.Turn) bool { return turn.EndedAt.IsZero() })
	giveUp := time.After(patience)
	for {
		select {
		case <-ctx.Done():
			return Answer{}, ctx.Err()
		case <-c.failed.Done():
			return Answer{}, context.Cause(c.failed)
		case <-giveUp:
			return Answer{}, fmt.Errorf("no answer came in %s; the log may say why", patience)
		case <-time.After(pollEvery):
		}
		if answer, whole, err := c.answerSince(ctx, earlier); whole || err != nil {
			return answer, err
		}
	}
}

func withPerson(c inbox.Summary) bool { return c.Status == inbox.Waiting || c.Status == inbox.Human }

// conversation is zero before the customer's first message.
func (c customer) conversation(ctx context.Context) (inbox.Summary, error) {
	contacts, err := list[resource](ctx, c.api, "/contacts?q="+c.chat.Customer.Phone)
	if err != nil || len(contacts) == 0 {
		return inbox.Summary{}, err
	}
	conversations, err := list[inbox.Summary](ctx, c.api, "/conversations?contact_id="+contacts[0].ID)
	if err != nil || len(conversations) == 0 {
		return inbox.Summary{}, err
	}
	return conversations[0], nil
}

// look reads the conversation and its latest turns, the newest first.
func (c customer) look(ctx context.Context) (inbox.Summary, []turns.Turn, error) {
	conversation, err := c.conversation(ctx)
	if err != nil || conversation.ID.IsZero() {
		return conversation, nil, err
	}
	latest, err := list[turns.Turn](ctx, c.api, "/conversations/"+conversation.ID.String()+"/turns?limit=5")
	return conversation, latest, err
}

// answerSince reads the turns that are not among earlier. The answer is whole once
// nothing is left to answer, to run or to send.
func (c customer) answerSince(ctx context.Context, earlier []turns.Turn) (answer Answer, whole bool, err error) {
	conversation, latest, err := c.look(ctx)
	if err != nil || !withPerson(conversation) && !conversation.UnansweredSince.IsZero() {
		return answer, false, err
	}
	answer.Conversation = conversation
	for _, turn := range slices.Backward(latest) {
		if slices.ContainsFunc(earlier, func(seen turns.Turn) bool { return seen.ID == turn.ID }) {
			continue
		}
		var trace turns.Trace
		if err := c.api.call(ctx, http.MethodGet, "/turns/"+turn.ID.String(), nil, &trace); err != nil {
			return answer, false, err
		}
		if trace.EndedAt.IsZero() || slices.ContainsFunc(trace.Messages, func(m *inbox.Message) bool { return m.State.Unsent() }) {
			return answer, false, nil
		}
		answer.Turns = append(answer.Turns, trace)
	}
	return answer, true, nil
}
