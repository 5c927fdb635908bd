package inbox

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Summary is a conversation as the API shows it.
type Summary struct {
	ID              id.Conversation `json:"id"`
	ChannelID       id.Channel      `json:"channel_id"`
	Contact         Contact         `json:"contact"`
	Status          Status          `json:"status" enum:"bot,waiting,human,resolved"`
	StatusName      string          `json:"status_name,omitzero" doc:"The tenant's own status, if one was set."`
	Reason          string          `json:"reason,omitzero" doc:"Why it waits for a person."`
	ReasonDetail    string          `json:"reason_detail,omitzero"`
	Tags            []string        `json:"tags" nullable:"false"`
	UnansweredSince time.Time       `json:"unanswered_since,omitzero"`
	WindowUntil     time.Time       `json:"window_until,omitzero" doc:"After this only templates can be sent."`
	LastMessageAt   time.Time       `json:"last_message_at,omitzero"`
	CreatedAt       time.Time       `json:"created_at"`
}

const summaryColumns = `c.id, c.channel_id, p.id, p.name, p.phone, nullif(p.fields, '{}')::json, c.status, c.status_name, c.reason, c.reason_detail,
       c.tags, c.unanswered_since, c.window_until, c.last_message_at, c.created_at`

func scanSummary(row pgx.CollectableRow) (s Summary, err error) {
	err = row.Scan(&s.ID, &s.ChannelID, &s.Contact.ID, &s.Contact.Name, &s.Contact.Phone, db.JSON{Value: &s.Contact.Fields},
		&s.Status, &s.StatusName, &s.Reason, &s.ReasonDetail,
		&s.Tags, db.Time(&s.UnansweredSince), db.Time(&s.WindowUntil), db.Time(&s.LastMessageAt), &s.CreatedAt)
	return s, err
}

// Get reads one conversation.
func (s *Store) Get(ctx context.Context, ref Ref) (summary Summary, err error) {
	err = s.db.InTenant(ctx, ref.Tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
SELECT `+summaryColumns+` FROM conversations c JOIN contacts p ON p.tenant_id = c.tenant_id AND p.id = c.contact_id
WHERE c.id = $1 AND c.tenant_id = $2`, ref.ID, ref.Tenant)
		summary, err = pgx.CollectExactlyOneRow(rows, scanSummary)
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = fault.NotFound("conversation")
	}
	return summary, err
}

// sqlList takes a page from each status and merges them, so that one index serves every filter.
const sqlList = `
SELECT ` + summaryColumns + `
FROM (SELECT page.* FROM unnest($2::text[]) AS wanted (status),
      LATERAL (SELECT * FROM conversations
               WHERE tenant_id = $1 AND status = wanted.status AND last_message_at IS NOT NULL AND (last_message_at, id) < ($3, $4)
               ORDER BY last_message_at DESC, id DESC LIMIT $5) page
      ORDER BY last_message_at DESC, id DESC LIMIT $5) c
JOIN contacts p ON p.tenant_id = c.tenant_id AND p.id = c.contact_id
ORDER BY c.last_message_at DESC, c.id DESC`

// List gives the conversations with a status, or with any if it is empty, the latest activity first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, status Status, page db.Page) (list db.List[Summary], err error) {
	type place struct {
		At time.Time
		ID id.Conversation
	}
	after := place{At: time.Now().AddDate(100, 0, 0), ID: id.Conversation{1}}
	if err := page.After(&after); err != nil {
		return list, err
	}
	statuses := []Status{status}
	if status == "" {
		statuses = []Status{Bot, Waiting, Human, Resolved}
	}
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, sqlList, tenant, statuses, after.At, after.ID, page.Fetch())
		found, err := pgx.CollectRows(rows, scanSummary)
		list = db.NewList(found, page, func(s Summary) place { return place{s.LastMessageAt, s.ID} })
		return err
	})
	return list, err
}

// Messages gives a conversation's messages, the newest first.
func (s *Store) Messages(ctx context.Context, ref Ref, page db.Page) (list db.List[*Message], err error) {
	after := [2]int32{math.MaxInt32}
	if err := page.After(&after); err != nil {
		return list, err
	}
	if _, err := s.Get(ctx, ref); err != nil {
		return list, err
	}
	err = s.db.InTenant(ctx, ref.Tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
SELECT NULL, `+messageColumns+` FROM messages m
WHERE conversation_id = $1 AND tenant_id = $2 AND (seq, part) < ($3, $4) ORDER BY seq DESC, part DESC LIMIT $5`,
			ref.ID, ref.Tenant, after[0], after[1], page.Fetch())
		found, err := pgx.CollectRows(rows, scanMessage)
		list = db.NewList(found, page, func(m *Message) [2]int { return [2]int{m.Seq, m.Part} })
		return err
	})
	return list, err
}

// Located is a message with the conversation that it is in.
type Located struct {
	ConversationID id.Conversation `json:"conversation_id"`
	Message
}

// Message reads one message.
func (s *Store) Message(ctx context.Context, tenant id.Tenant, message id.Message) (found Located, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `SELECT m.conversation_id, `+messageColumns+` FROM messages m WHERE m.id = $1 AND m.tenant_id = $2`, message, tenant)
		m, err := pgx.CollectExactlyOneRow(rows, func(row pgx.CollectableRow) (*Message, error) { return scanMessageAfter(&found.ConversationID, row) })
		if err == nil {
			found.Message = *m
		}
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = fault.NotFound("message")
	}
	return found, err
}

// Erase deletes a conversation with its messages and traces. Its conversions stay.
func (s *Store) Erase(ctx context.Context, ref Ref) error {
	return s.Apply(ctx, ref, func(c *Change) error {
		c.Exec(`DELETE FROM conversations WHERE id = $1 AND tenant_id = $2`, c.ID, c.Tenant)
		return nil
	})
}
