package assistants

import (
	"cmp"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/plain"
)

// An assistant pays for every token, so results hold less than the HTTP API's.
const (
	defaultLimit = 20
	maxText      = 5000
)

// untrusted marks what a customer wrote, or could have had an agent or a tool repeat.
type untrusted[T any] struct {
	Value T `json:"untrusted"`
}

type quoted = untrusted[string]

func quote(text string) quoted { return quoted{plain.Clip(text, maxText)} }

func moment(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// Paging is embedded in the arguments of a tool that lists. huma skips an embedded type that is not exported.
type Paging struct {
	Cursor string `json:"cursor,omitzero" maxLength:"1000" doc:"The next_cursor of the page before."`
	Limit  int    `json:"limit,omitzero" minimum:"1" maximum:"100" doc:"20 unless given."`
}

func (p Paging) page() db.Page {
	return db.Page{Cursor: p.Cursor, Limit: cmp.Or(p.Limit, defaultLimit)}
}

type page[V any] struct {
	Items      []V     `json:"items"`
	NextCursor *string `json:"next_cursor,omitzero"`
}

func pageOf[T, V any](list db.List[T], view func(T) V) page[V] {
	return page[V]{each(list.Items, view), list.NextCursor}
}

func each[T, V any](items []T, view func(T) V) []V {
	views := make([]V, len(items))
	for i, item := range items {
		views[i] = view(item)
	}
	return views
}

type contactView struct {
	ID       id.Contact                   `json:"id"`
	Name     quoted                       `json:"name,omitzero"`
	Phone    string                       `json:"phone,omitzero"`
	Fields   untrusted[map[string]string] `json:"fields,omitzero"`
	OptedOut bool                         `json:"opted_out,omitzero"`
}

func viewContact(c inbox.Contact) contactView {
	return contactView{ID: c.ID, Name: quote(c.Name), Phone: c.Phone}
}

type conversationView struct {
	ID           id.Conversation `json:"id"`
	ChannelID    id.Channel      `json:"channel_id"`
	Contact      contactView     `json:"contact"`
	Status       inbox.Status    `json:"status"`
	StatusName   string          `json:"status_name,omitzero"`
	Reason       string          `json:"reason,omitzero"`
	ReasonDetail quoted          `json:"reason_detail,omitzero"`
	Tags         []string        `json:"tags,omitempty"`
	Assignee     inbox.Assignee  `json:"assignee,omitzero"`
	WaitingSince time.Time       `json:"waiting_since,omitzero"`
	Pending      int             `json:"pending_questions,omitzero"`
	Unread       int             `json:"unread,omitzero"`
	WindowOpen   bool            `json:"window_open"`
	LastAuthor   inbox.Author    `json:"last_author,omitzero"`
	LastText     quoted          `json:"last_text,omitzero"`
	LastAt       time.Time       `json:"last_at,omitzero"`
}

func viewConversation(s inbox.Summary) conversationView {
	return conversationView{
		ID: s.ID, ChannelID: s.ChannelID, Contact: viewContact(s.Contact), Status: s.Status, StatusName: s.StatusName,
		Reason: s.Reason, ReasonDetail: quote(s.ReasonDetail), Tags: s.Tags, Assignee: s.Assignee, WaitingSince: moment(s.WaitingSince),
		Pending: s.PendingApprovals, Unread: s.Unread, WindowOpen: s.WindowUntil.After(time.Now()),
		LastAuthor: s.LastMessage.Author, LastText: quote(s.LastMessage.Text), LastAt: moment(s.LastMessageAt),
	}
}

type messageView struct {
	ID     id.Message   `json:"id"`
	Seq    int          `json:"seq"`
	At     time.Time    `json:"at"`
	Author inbox.Author `json:"author"`
	Sender string       `json:"sender,omitzero"`
	State  inbox.State  `json:"state"`
	Error  string       `json:"error,omitzero"`
	Text   quoted       `json:"text,omitzero"`
	TurnID id.Turn      `json:"turn_id,omitzero"`
}

func viewMessage(m *inbox.Message) messageView {
	view := messageView{ID: m.ID, Seq: m.Seq, At: moment(m.CreatedAt), Author: m.Author, Sender: m.Sender, State: m.State, Error: m.Error, TurnID: m.Turn}
	if m.State != inbox.Deleted {
		view.Text = quote(m.Text())
	}
	return view
}
