package inbox

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
)

const maxPreview = 160

// Summary is a conversation as a list shows it.
type Summary struct {
	ID               id.Conversation `json:"id"`
	ChannelID        id.Channel      `json:"channel_id"`
	Contact          Contact         `json:"contact"`
	Status           Status          `json:"status" enum:"bot,waiting,human,resolved"`
	StatusName       string          `json:"status_name,omitzero" doc:"The tenant's own status, if one was set."`
	Reason           string          `json:"reason,omitzero" doc:"Why it waits for a person."`
	ReasonDetail     string          `json:"reason_detail,omitzero"`
	Tags             []string        `json:"tags" nullable:"false"`
	Assignee         Assignee        `json:"assignee,omitzero"`
	SnoozedUntil     time.Time       `json:"snoozed_until,omitzero"`
	WaitingSince     time.Time       `json:"waiting_since,omitzero" doc:"When it began to wait for a person, or its agent for a person's decision."`
	PendingApprovals int             `json:"pending_approvals" doc:"The agent's calls and questions that await the staff."`
	Unread           int             `json:"unread" doc:"The customer's messages that nobody has read or answered, up to 100."`
	ReadSeq          int             `json:"read_seq" doc:"The newest message that has been read or answered."`
	LastSeq          int             `json:"last_seq"`
	LastMessage      Preview         `json:"last_message,omitzero" doc:"The newest one that is not a note, a notice, a cue or withdrawn."`
	UnansweredSince  time.Time       `json:"unanswered_since,omitzero"`
	WindowUntil      time.Time       `json:"window_until,omitzero" doc:"After this only templates can be sent."`
	LastMessageAt    time.Time       `json:"last_message_at,omitzero"`
	CreatedAt        time.Time       `json:"created_at"`

	switches string
}

// Preview is a message in one line.
type Preview struct {
	Author Author `json:"author"`
	Sender string `json:"sender,omitzero"`
	State  State  `json:"state"`
	Kind   string `json:"kind" doc:"The content's kind, or the element's type."`
	Text   string `json:"text"`
}

// Words is what people wrote or said in the message, for a preview or a search.
func (m *Message) Words() string {
	if m.Element != nil {
		return m.Element.Summary()
	}
	c := m.Content
	words := []string{c.Text, c.Transcript}
	switch {
	case c.Choice != nil:
		words = append(words, c.Choice.Title)
	case c.Media != nil:
		words = append(words, c.Media.Filename)
	case c.Location != nil:
		words = append(words, c.Location.Name, c.Location.Address)
	}
	for _, card := range c.Contacts {
		words = append(words, card.Name)
	}
	return strings.Join(slices.DeleteFunc(words, func(part string) bool { return part == "" }), "\n")
}

func (m *Message) preview() Preview {
	p := Preview{Author: m.Author, Sender: m.Sender, State: m.State}
	switch {
	case m.Content != nil:
		p.Kind = string(m.Content.Kind)
	case m.Element != nil:
		p.Kind = m.Element.Type
	default:
		return Preview{}
	}
	p.Text = strings.Join(strings.Fields(plain.Clip(m.Words(), maxPreview)), " ")
	return p
}

const sqlSummaries = `
SELECT c.id, c.channel_id, p.id, p.name, p.phone, nullif(p.fields, '{}')::json, c.status, c.status_name, c.reason, c.reason_detail, c.tags,
       c.assignee_id, coalesce((SELECT name FROM users WHERE id = c.assignee_id), ''), c.snoozed_until,
       coalesce(c.waiting_since, CASE c.status WHEN 'bot' THEN pending.since END), pending.count,
       (SELECT count(*) FROM (SELECT FROM messages WHERE conversation_id = c.id AND seq > greatest(c.read_seq, c.answered_seq)
                              AND author = 'customer' AND state <> 'deleted' LIMIT 100) unread),
       greatest(c.read_seq, c.answered_seq), c.last_seq,
       coalesce(m.author, ''), coalesce(m.sender, ''), coalesce(m.state, ''), m.content, m.element,
       c.unanswered_since, c.window_until, c.last_message_at, c.created_at, c.switches
FROM unnest($2::uuid[]) WITH ORDINALITY AS s (id, n)
CROSS JOIN LATERAL (SELECT * FROM conversations WHERE id = s.id AND tenant_id = $1 LIMIT 1) c
CROSS JOIN LATERAL (SELECT * FROM contacts WHERE tenant_id = $1 AND id = c.contact_id LIMIT 1) p
CROSS JOIN LATERAL (SELECT count(*), min(created_at) AS since FROM approvals WHERE conversation_id = c.id AND state = 'pending' AND for_staff) pending
LEFT JOIN LATERAL (SELECT * FROM messages
                   WHERE conversation_id = c.id AND author NOT IN ('system', 'notice') AND state NOT IN ('note', 'cancelled', 'draft')
                   ORDER BY seq DESC, part DESC LIMIT 1) m ON true
ORDER BY s.n`

// Summaries reads conversations in the order given, leaving out those that are gone.
func Summaries(ctx context.Context, tx pgx.Tx, tenant id.Tenant, conversations []id.Conversation) ([]Summary, error) {
	rows, _ := tx.Query(ctx, sqlSummaries, tenant, conversations)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (s Summary, err error) {
		var last Message
		err = row.Scan(&s.ID, &s.ChannelID, &s.Contact.ID, &s.Contact.Name, &s.Contact.Phone, db.JSON{Value: &s.Contact.Fields},
			&s.Status, &s.StatusName, &s.Reason, &s.ReasonDetail, &s.Tags,
			&s.Assignee.ID, &s.Assignee.Name, db.Time(&s.SnoozedUntil), db.Time(&s.WaitingSince), &s.PendingApprovals, &s.Unread, &s.ReadSeq, &s.LastSeq,
			&last.Author, &last.Sender, &last.State, db.JSON{Value: &last.Content}, db.JSON{Value: &last.Element},
			db.Time(&s.UnansweredSince), db.Time(&s.WindowUntil), db.Time(&s.LastMessageAt), &s.CreatedAt, &s.switches)
		s.LastMessage = last.preview()
		return s, err
	})
}

// Get reads one conversation.
func (s *Store) Get(ctx context.Context, ref Ref) (summary Summary, err error) {
	err = s.db.InTenant(ctx, ref.Tenant, func(tx pgx.Tx) error {
		found, err := Summaries(ctx, tx, ref.Tenant, []id.Conversation{ref.ID})
		if len(found) == 0 {
			return cmp.Or(err, fault.NotFound("conversation"))
		}
		summary = found[0]
		return nil
	})
	return summary, err
}
