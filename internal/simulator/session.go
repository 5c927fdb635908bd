// Package simulator is the engine's caller for pretend conversations. A [Session] is one
// of them as a plain value, and [Service] keeps sessions and runs their turns.
package simulator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/conversions"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/turns"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// running is the outcome of a turn that has not ended.
const running = "running"

var errPaused = fault.Conflict("a call waits for your decision; allow or deny it first")

// Session is all that has happened in a pretend conversation. It is not safe for concurrent use.
type Session struct {
	Conversation inbox.Conversation
	Tags         []string
	Messages     []*inbox.Message
	Conversions  []conversions.Conversion
	Requests     []*Request
	// Trusted are the tools that run without asking.
	Trusted []toolName
	Turns   []turns.Turn
	// Entries are the remembered entries of ended turns, and then all of the open one's.
	Entries []agents.Entry
}

// NewSession returns a conversation in which nothing has been said.
func NewSession() *Session { return &Session{Conversation: inbox.Conversation{Status: inbox.Bot}} }

// Utterance is what the pretend customer does: exactly one of Text and Tap.
type Utterance struct {
	Text     string `json:"text,omitzero" maxLength:"4096"`
	Tap      *Tap   `json:"tap,omitzero"`
	HandBack bool   `json:"hand_back,omitzero" doc:"First gives the conversation back to the agent. While it is with people, the agent does not answer."`
}

// Tap chooses a button or a row.
type Tap struct {
	MessageID id.Message `json:"message_id"`
	ID        string     `json:"id" doc:"The button's or the row's."`
}

// Say adds the customer's message.
func (s *Session) Say(said Utterance) error {
	switch {
	case (strings.TrimSpace(said.Text) == "") == (said.Tap == nil):
		return fault.Invalid("text", "give either text or tap")
	case s.paused():
		return errPaused
	}
	c := s.change()
	content := &whatsapp.Content{Kind: whatsapp.KindText, Text: said.Text}
	var tapped *inbox.Message
	if said.Tap != nil {
		if tapped = c.Message(said.Tap.MessageID); tapped == nil || tapped.Element == nil {
			return fault.Invalid("tap.message_id", "the agent has sent no such message")
		}
		if content = (&whatsapp.Content{Kind: whatsapp.KindChoice, Choice: choice(tapped.Element, said.Tap.ID)}); content.Choice == nil {
			return fault.Invalid("tap.id", "the message has no such button or row")
		}
	}
	if said.HandBack {
		c.Move(inbox.Bot, "")
	}
	c.Hear(&inbox.Message{Content: content}, tapped)
	s.keep(c)
	return nil
}

// choices lists an element's rows and buttons.
func choices(element *elements.Element) []elements.Row {
	buttons, rows := slices.Clone(element.Buttons), slices.Clone(element.Rows)
	for _, card := range element.Cards {
		buttons = append(buttons, card.Buttons...)
	}
	for _, section := range element.Sections {
		rows = append(rows, section.Rows...)
	}
	for _, button := range buttons {
		rows = append(rows, elements.Row{ID: button.ID, Title: button.Title})
	}
	return rows
}

// choice finds a button or a row, or gives nil.
func choice(element *elements.Element, chosen string) *whatsapp.Choice {
	rows := choices(element)
	if i := slices.IndexFunc(rows, func(row elements.Row) bool { return row.ID == chosen }); i >= 0 {
		return new(whatsapp.Choice(rows[i]))
	}
	return nil
}

func (s *Session) change() *inbox.Change { return inbox.Pretend(s.Conversation, s.Tags, s.Messages) }

func (s *Session) keep(c *inbox.Change) {
	s.Conversation, s.Tags, s.Messages = c.Conversation, c.Tags, c.Messages
}

// open gives the turn that has begun and not ended, or nil.
func (s *Session) open() *turns.Turn {
	if n := len(s.Turns); n > 0 && s.Turns[n-1].Outcome == running {
		return &s.Turns[n-1]
	}
	return nil
}

// Due reports whether there is a turn to play.
func (s *Session) Due() bool {
	return !s.paused() && (s.open() != nil || s.Conversation.Status == inbox.Bot && s.Conversation.Unanswered())
}

// record counts a conversion, once for each name and id.
func (s *Session) record(effect agents.Effect, turn *turns.Turn) {
	event := effect.Event
	if event.ID != "" && slices.ContainsFunc(s.Conversions, func(c conversions.Conversion) bool { return c.Name == event.Name && c.ExternalID == event.ID }) {
		return
	}
	s.Conversions = append(s.Conversions, conversions.Conversion{
		ID: id.New[id.Conversion](), Name: event.Name, ExternalID: event.ID, Value: event.Value, Currency: event.Currency, Properties: event.Properties,
		TurnID: turn.ID, AgentID: cmp.Or(effect.By.ID, turn.AgentID), Tool: effect.Tool, CreatedAt: turn.EndedAt,
	})
}
