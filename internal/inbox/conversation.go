// Package inbox keeps conversations and their messages. Everything that alters a
// conversation is a [Change]: plain Go that runs while the conversation is locked,
// and whose result is committed as a whole.
package inbox

import (
	"slices"
	"time"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// Status says who has a conversation.
type Status string

// The kinds of status.
const (
	Bot      Status = "bot"
	Waiting  Status = "waiting"
	Human    Status = "human"
	Resolved Status = "resolved"
)

// Reasons for which a conversation waits for a person. A failed turn adds its own.
const (
	ReasonNoAgent       = "no_agent"
	ReasonTool          = "tool"
	ReasonWindowClosed  = "window_closed"
	ReasonUndeliverable = "undeliverable"
)

const (
	// maxTags bounds a conversation's tags. Past it the oldest go.
	maxTags      = 100
	maxTagLength = 100
)

// Ref names a conversation.
type Ref struct {
	Tenant id.Tenant
	ID     id.Conversation
}

// Conversation is the part of a conversation that a Change may alter. Fields that
// end in Seq are places in its messages, which count from 1.
type Conversation struct {
	// Phone and UserID are where replies go, as WhatsApp last gave them.
	Phone, UserID string

	Status Status
	// StatusName is the tenant's own name for the status, if one was used.
	StatusName           string
	Reason, ReasonDetail string

	LastSeq int
	// AskedSeq is the customer's newest message that wants an answer, and
	// AnsweredSeq the newest message that an answer has covered.
	AskedSeq, AnsweredSeq int
	// TakeoverSeq is LastSeq when a person last took over. The agent's messages up
	// to it may never be sent.
	TakeoverSeq int

	Episode id.Episode
	// FollowUps counts the reminders since anything else asked for a turn.
	FollowUps int
	// AskedDigest and BusyUntil tell a bot from a person. See [Change.Paced].
	AskedDigest int64
	BusyUntil   time.Time

	AskedAt, UnansweredSince time.Time
	// WindowUntil ends the 24 hours in which more than templates can be sent.
	WindowUntil   time.Time
	LastMessageAt time.Time
}

// Desk is the part of a conversation that changes seldom, and mostly by people's hands.
type Desk struct {
	Assignee     id.User
	SnoozedUntil time.Time
	WaitingSince time.Time
	// ReadSeq is the newest message that the team has read.
	ReadSeq int
	// Switches, unless empty, is a JSON object of the servers and tool groups pinned on or off here.
	Switches string
	// HasRequests means that it may have open approvals, which a turn must then read.
	HasRequests bool
}

// Unanswered reports whether the customer is owed an answer.
func (c *Conversation) Unanswered() bool { return c.AskedSeq > c.AnsweredSeq }

// Answer records that the messages up to seq are answered.
func (c *Conversation) Answer(seq int) {
	c.AnsweredSeq, c.UnansweredSince = max(c.AnsweredSeq, seq), time.Time{}
	if c.Unanswered() {
		c.UnansweredSince = c.AskedAt
	}
}

// ask makes the newest message one that wants an answer.
func (c *Change) ask() {
	if !c.Unanswered() || c.Status == Resolved {
		c.UnansweredSince = c.Now
	}
	c.AskedSeq, c.AskedAt = c.LastSeq, c.Now
}

// Cue has the agent take a turn though the customer has not written. It reads text, and the customer does not.
func (c *Change) Cue(sender, text string) {
	c.FollowUps = 0
	c.Tell(sender, text)
	c.ask()
	c.Wake()
}

// Tell leaves text for the agent to read whenever it next takes a turn. The customer does not see it.
func (c *Change) Tell(sender, text string) {
	c.Append(&Message{Author: BySystem, Sender: sender, Content: &whatsapp.Content{Kind: whatsapp.KindText, Text: text}, State: Received})
}

// Move sets the status, and nothing that a person's change would imply.
func (c *Conversation) Move(status Status, name string) {
	c.Status, c.StatusName, c.Reason, c.ReasonDetail = status, name, "", ""
}

// Escalate puts the conversation in front of a person, unless one already has it.
func (c *Conversation) Escalate(reason, detail string) {
	if c.Status != Human {
		c.Status, c.StatusName, c.Reason, c.ReasonDetail = Waiting, "", reason, detail
	}
}

// Work is what a worker has to do for a conversation, and who holds the lease.
// The zero value means that there is nothing to do.
type Work struct {
	DueAt time.Time
	// Worker holds the lease. Fence tells this holding from its earlier ones.
	Worker id.Worker
	Fence  int64
	// UnsentSeq, unless zero, is where the outbox starts.
	UnsentSeq int
	Turn      OpenTurn
}

// OpenTurn is a turn that has begun and not ended.
type OpenTurn struct {
	ID id.Turn
	// Seq is the conversation's LastSeq when it began.
	Seq int
	// Versions are those of the agents that it began with.
	Versions string
	// Interrupted means that a person has changed the status since.
	Interrupted bool
	// Restarts counts the times that a new message made it think again, and
	// Recoveries those that its worker died.
	Restarts, Recoveries int
	// Early counts the times that it began to think before the burst window had closed.
	Early int
}

// Wake asks for a worker to look at the conversation now.
func (c *Change) Wake() {
	c.Work.DueAt, c.woken = c.Now, true
}

// WindowOpen reports whether more than a template can be sent.
func (c *Change) WindowOpen() bool { return c.Now.Before(c.WindowUntil) }

// Tag adds and removes tags.
func (c *Change) Tag(add, remove []string) {
	tags := slices.Clone(c.Tags)
	for _, tag := range add {
		if !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	tags = slices.DeleteFunc(tags, func(tag string) bool { return slices.Contains(remove, tag) })
	c.Tags = tags[max(0, len(tags)-maxTags):]
}
