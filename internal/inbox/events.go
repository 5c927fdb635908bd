package inbox

import (
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

// The types of Event that every Change reports by itself.
const (
	EventMessageCreated      = "message.created"
	EventMessageUpdated      = "message.updated"
	EventNoteCreated         = "note.created"
	EventConversationUpdated = "conversation.updated"
)

// Event is something that a Change did.
type Event struct {
	Type string
	Data any
}

// Audience says who wants a tenant's events. With nobody, none are made.
type Audience struct{ Webhooks, Live bool }

// Publisher saves a Change's events with it, by queueing statements or jobs on c.
type Publisher func(c *Change, events []Event)

// About says whose conversation an event is about.
type About struct {
	ConversationID id.Conversation `json:"conversation_id"`
	ChannelID      id.Channel      `json:"channel_id"`
	ContactID      id.Contact      `json:"contact_id"`
	Phone          string          `json:"phone,omitzero"`
}

// MessageEvent is the Data of the events about a message.
type MessageEvent struct {
	About
	Message *Message `json:"message"`
}

// ConversationEvent is the Data of EventConversationUpdated.
type ConversationEvent struct {
	About
	Status         Status   `json:"status"`
	PreviousStatus Status   `json:"previous_status"`
	StatusName     string   `json:"status_name,omitzero"`
	Reason         string   `json:"reason,omitzero"`
	ReasonDetail   string   `json:"reason_detail,omitzero"`
	Tags           []string `json:"tags"`

	AssigneeID   id.User         `json:"assignee_id,omitzero"`
	SnoozedUntil time.Time       `json:"snoozed_until,omitzero"`
	WaitingSince time.Time       `json:"waiting_since,omitzero"`
	Switches     map[string]bool `json:"switches,omitempty" doc:"The switches that are pinned."`
	Activity     *Activity       `json:"activity,omitzero" doc:"Who did what, as the thread shows it."`
}

// About describes the conversation for an event.
func (c *Change) About() About {
	return About{ConversationID: c.ID, ChannelID: c.Channel, ContactID: c.Contact, Phone: c.Phone}
}

// Emit reports an event of another feature's.
func (c *Change) Emit(kind string, data any) { c.events = append(c.events, Event{kind, data}) }

// Job inserts a River job with the change.
func (c *Change) Job(args river.JobArgs) { c.store.Job(c.Queue, args) }

// Job inserts a River job with any step.
func (s *Store) Job(q *db.Queue, args river.JobArgs) { q.Give(s.jobs, args) }

func (c *Change) publish(before *Change) {
	if c.Audience == (Audience{}) {
		return
	}
	var events []Event
	for _, m := range c.Messages {
		switch {
		case m.saved.State == "" && m.State == Note:
			events = append(events, Event{EventNoteCreated, MessageEvent{c.About(), m}})
		case m.saved.State == "":
			events = append(events, Event{EventMessageCreated, MessageEvent{c.About(), m}})
		// Being claimed for sending is no news.
		case m.amended, m.State != m.saved.State && m.State != Unconfirmed:
			events = append(events, Event{EventMessageUpdated, MessageEvent{c.About(), m}})
		}
	}
	if c.activity != nil || c.Switches != before.Switches || c.Reason != before.Reason || !slices.Equal(c.Tags, before.Tags) {
		events = append(events, Event{EventConversationUpdated,
			ConversationEvent{c.About(), c.Status, before.Status, c.StatusName, c.Reason, c.ReasonDetail, c.Tags,
				c.Assignee, c.SnoozedUntil, c.WaitingSince, pins(c.Switches), c.activity}})
	}
	if events = append(events, c.events...); len(events) > 0 {
		for _, publish := range c.store.publishers {
			publish(c, events)
		}
	}
}
