package copilot

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outreach"
)

// The states of a suggestion.
const (
	Open = "open"
	// Stale is one that was open when the customer wrote again.
	Stale     = "stale"
	Accepted  = "accepted"
	Edited    = "edited"
	Dismissed = "dismissed"
)

// Suggestion is a reply that Copilot drafted.
type Suggestion struct {
	ID             id.Suggestion   `json:"id"`
	ConversationID id.Conversation `json:"conversation_id"`
	TurnID         id.Turn         `json:"turn_id" doc:"Its trace."`
	Text           string          `json:"text"`
	Tools          []ToolUse       `json:"tools" doc:"The calls that it made."`
	Drafts         []Draft         `json:"drafts" doc:"Elements that its tools asked to send. Accepting the suggestion does not send them."`
	Ahead          bool            `json:"ahead" doc:"It was made without being asked for, with the read-only tools."`
	Instruction    string          `json:"instruction,omitzero"`
	State          string          `json:"state" enum:"open,stale,accepted,edited,dismissed"`
	SentText       string          `json:"sent_text,omitzero"`
	DecidedBy      string          `json:"decided_by,omitzero"`
	CreatedAt      time.Time       `json:"created_at"`
}

// ToolUse is a call that Copilot made.
type ToolUse struct {
	Name   string `json:"name"`
	Failed bool   `json:"failed"`
}

// Draft is an element that an attendant may send.
type Draft struct {
	Tool    string           `json:"tool"`
	Element elements.Element `json:"element"`
	Sent    bool             `json:"sent"`
}

const sqlSelect = `
SELECT s.id, s.conversation_id, s.turn_id, s.text, s.tools, s.drafts, s.sent_drafts, s.ahead, s.instruction,
       CASE WHEN s.state = 'open' AND c.asked_seq > s.asked_seq THEN 'stale' ELSE s.state END, s.sent_text, s.decided_by, s.created_at
FROM suggestions s JOIN conversations c ON c.id = s.conversation_id AND c.tenant_id = s.tenant_id
WHERE s.tenant_id = $1 `

func scan(row pgx.CollectableRow) (s Suggestion, err error) {
	var sent []int
	err = row.Scan(&s.ID, &s.ConversationID, &s.TurnID, &s.Text, db.JSON{Value: &s.Tools}, db.JSON{Value: &s.Drafts}, &sent,
		&s.Ahead, &s.Instruction, &s.State, &s.SentText, &s.DecidedBy, &s.CreatedAt)
	for _, i := range sent {
		s.Drafts[i].Sent = true
	}
	return s, err
}

// Get reads one suggestion.
func (s *Service) Get(ctx context.Context, tenant id.Tenant, suggestion id.Suggestion) (Suggestion, error) {
	return db.Get(ctx, s.DB, tenant, fault.NotFound("suggestion"), scan, sqlSelect+`AND s.id = $2`, suggestion)
}

// List gives a conversation's suggestions, the newest first.
func (s *Service) List(ctx context.Context, ref inbox.Ref, page db.Page) (db.List[Suggestion], error) {
	if _, err := s.Inbox.Get(ctx, ref); err != nil {
		return db.List[Suggestion]{}, err
	}
	return db.Listing[Suggestion, id.Suggestion]{
		SQL:   sqlSelect + `AND s.conversation_id = $4 AND s.id < $2 ORDER BY s.id DESC LIMIT $3`,
		Start: id.Suggestion{0xff},
		Scan:  scan,
		Key:   func(s Suggestion) id.Suggestion { return s.ID },
	}.Read(ctx, s.DB, ref.Tenant, page, ref.ID)
}

// reread is a Need that reads a suggestion again under its conversation's lock.
func reread(found *Suggestion) inbox.Need {
	suggestion := found.ID
	return func(c *inbox.Change) {
		c.Query(sqlSelect+`AND s.id = $2`, func(row pgx.Rows) (err error) {
			*found, err = scan(row)
			return err
		}, c.Tenant, suggestion)
	}
}

func decide(c *inbox.Change, suggestion id.Suggestion, state, by, sent string) {
	c.Exec(`UPDATE suggestions SET state = $3, decided_by = $4, sent_text = $5 WHERE tenant_id = $1 AND id = $2`, c.Tenant, suggestion, state, by, db.Text(sent))
	emit(c, suggestion)
}

// Acceptance may change a suggestion's text before it is sent.
type Acceptance struct {
	Text *string `json:"text,omitempty" maxLength:"32000" doc:"The text as the attendant edited it."`
}

// Accept sends a suggestion's text, once, as the attendant's own.
func (s *Service) Accept(ctx context.Context, caller outreach.Caller, suggestion id.Suggestion, acceptance Acceptance) (outreach.Receipt, error) {
	found, err := s.Get(ctx, caller.Tenant, suggestion)
	if err != nil {
		return outreach.Receipt{}, err
	}
	text, state := found.Text, Accepted
	if acceptance.Text != nil && *acceptance.Text != text {
		text, state = *acceptance.Text, Edited
	}
	caller.Author, caller.Key = inbox.ByAttendant, "suggestion "+suggestion.String()
	return s.Outreach.SendWith(ctx, caller, found.ConversationID, []elements.Element{elements.Text(text)}, reread(&found), func(c *inbox.Change) error {
		switch {
		case found.State == Stale:
			return fault.Conflict("the customer has written since this suggestion was made; ask for another")
		case found.State != Open:
			return fault.Conflict("this suggestion is already %s", found.State)
		case strings.TrimSpace(text) == "":
			return fault.Invalid("text", "must not be empty")
		}
		decide(c, suggestion, state, caller.Name, text)
		return nil
	})
}

// SendDraft sends one of a suggestion's drafts, once. Unlike the text, it does not go stale.
func (s *Service) SendDraft(ctx context.Context, caller outreach.Caller, suggestion id.Suggestion, index int) (outreach.Receipt, error) {
	found, err := s.Get(ctx, caller.Tenant, suggestion)
	if err != nil {
		return outreach.Receipt{}, err
	} else if index < 0 || index >= len(found.Drafts) {
		return outreach.Receipt{}, fault.NotFound("draft")
	}
	caller.Author, caller.Key = inbox.ByAttendant, fmt.Sprint("draft ", suggestion, " ", index)
	return s.Outreach.SendWith(ctx, caller, found.ConversationID, []elements.Element{found.Drafts[index].Element}, reread(&found), func(c *inbox.Change) error {
		if found.Drafts[index].Sent {
			return fault.Conflict("this draft has already been sent")
		}
		c.Exec(`UPDATE suggestions SET sent_drafts = sent_drafts || $3::int WHERE tenant_id = $1 AND id = $2`, c.Tenant, suggestion, index)
		emit(c, suggestion)
		return nil
	})
}

// Dismiss records that an attendant did not want a suggestion.
func (s *Service) Dismiss(ctx context.Context, caller outreach.Caller, suggestion id.Suggestion) (Suggestion, error) {
	found, err := s.Get(ctx, caller.Tenant, suggestion)
	if err != nil {
		return found, err
	}
	err = s.Inbox.Apply(ctx, inbox.Ref{Tenant: caller.Tenant, ID: found.ConversationID}, func(c *inbox.Change) error {
		if found.State == Accepted || found.State == Edited {
			return fault.Conflict("this suggestion has already been sent")
		}
		decide(c, suggestion, Dismissed, caller.Name, "")
		return nil
	}, reread(&found))
	if err != nil {
		return found, err
	}
	return s.Get(ctx, caller.Tenant, suggestion)
}
