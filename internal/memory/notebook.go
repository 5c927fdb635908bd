package memory

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/toolkit"
)

// Notebook holds an agent's working notes on one conversation.
type Notebook struct {
	Text      string    `json:"text"`
	ByStaff   bool      `json:"by_staff" doc:"Whether the staff wrote it last, rather than an agent."`
	UpdatedAt time.Time `json:"updated_at,omitzero" doc:"Absent until it is first written."`
}

// NotebookInput replaces a notebook's text.
type NotebookInput struct {
	Text string `json:"text" maxLength:"3000" doc:"Empty clears it."`
}

const (
	sqlNotebook = `
SELECT coalesce(n.text, ''), coalesce(n.by_staff, false), n.updated_at
FROM conversations c LEFT JOIN notebooks n ON n.tenant_id = c.tenant_id AND n.owner_id = c.id
WHERE c.tenant_id = $1 AND c.id = $2`

	// Keys work as in sqlSetFact.
	sqlSetNotebook = `
INSERT INTO notebooks AS n (tenant_id, conversation_id, simulation_id, text, call_key, by_staff) VALUES ($1, $2, $3, $4, $5, $5 = '')
ON CONFLICT (tenant_id, owner_id) DO UPDATE
SET text = excluded.text, by_staff = excluded.by_staff, call_key = coalesce(nullif($5, ''), n.call_key), updated_at = now()
WHERE excluded.by_staff OR n.call_key <> $5`
)

// Notebook reads a conversation's notebook.
func (s *Store) Notebook(ctx context.Context, tenant id.Tenant, conversation id.Conversation) (n Notebook, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, sqlNotebook, tenant, conversation).Scan(&n.Text, &n.ByStaff, db.Time(&n.UpdatedAt))
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return n, fault.NotFound("conversation")
	}
	return n, err
}

// SetNotebook is the staff correcting a notebook.
func (s *Store) SetNotebook(ctx context.Context, tenant id.Tenant, conversation id.Conversation, in NotebookInput) (Notebook, error) {
	if err := s.setNotebook(ctx, toolkit.Owner{Tenant: tenant, Real: toolkit.OwnerID(conversation)}, in, ""); err != nil {
		return Notebook{}, err
	}
	return s.Notebook(ctx, tenant, conversation)
}

func (s *Store) setNotebook(ctx context.Context, owner toolkit.Owner, in NotebookInput, key string) error {
	err := s.DB.InTenant(ctx, owner.Tenant, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, sqlSetNotebook, owner.Tenant, owner.Real, owner.Simulated, db.Text(strings.TrimSpace(in.Text)), key)
		return err
	})
	if db.Violates(err, "conversation_of_notebook") {
		return fault.NotFound("conversation")
	}
	return err
}
