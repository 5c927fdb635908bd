// Package memory is the group of tools with which an agent remembers: facts about a
// contact, a notebook for each conversation, and search of the contact's messages.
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
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/toolkit"
)

// maxFacts is for one contact. All of them go in every request to the model.
const maxFacts = 40

// Store keeps facts and notebooks.
type Store struct{ DB *db.DB }

// Fact is something lasting that is known of a contact.
type Fact struct {
	ID        id.Fact   `json:"id"`
	Topic     string    `json:"topic"`
	Text      string    `json:"text"`
	ByStaff   bool      `json:"by_staff" doc:"Whether the staff wrote it last, rather than an agent."`
	UpdatedAt time.Time `json:"updated_at"`
}

// FactInput adds a fact, or replaces the one that has its topic.
type FactInput struct {
	Topic string `json:"topic" minLength:"1" maxLength:"60" example:"allergies" doc:"Kept in lower case."`
	Text  string `json:"text" minLength:"1" maxLength:"300" example:"Allergic to peanuts."`
}

const (
	factColumns = `id, topic, text, by_staff, updated_at`
	sqlFacts    = `SELECT ` + factColumns + ` FROM facts WHERE tenant_id = $1 AND owner_id = $2 ORDER BY topic`

	sqlCountOtherFacts = `SELECT count(*) FROM facts WHERE tenant_id = $1 AND owner_id = $2 AND topic <> $3`
	// The staff have no key and leave the agent's in place, so a repeated call cannot undo their correction.
	sqlSetFact = `
INSERT INTO facts AS f (tenant_id, contact_id, simulation_id, id, topic, text, call_key, by_staff) VALUES ($1, $2, $3, $4, $5, $6, $7, $7 = '')
ON CONFLICT (tenant_id, owner_id, topic) DO UPDATE
SET text = excluded.text, by_staff = excluded.by_staff, call_key = coalesce(nullif($7, ''), f.call_key), updated_at = now()
WHERE excluded.by_staff OR f.call_key <> $7
RETURNING ` + factColumns
)

// Facts gives all of a contact's facts, by topic.
func (s *Store) Facts(ctx context.Context, tenant id.Tenant, contact id.Contact) (list db.List[Fact], err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if err := tx.QueryRow(ctx, `SELECT FROM contacts WHERE tenant_id = $1 AND id = $2`, tenant, contact).Scan(); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, sqlFacts, tenant, contact)
		list.Items, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Fact])
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return list, fault.NotFound("contact")
	}
	return list, err
}

// SetFact is the staff adding or correcting a fact.
func (s *Store) SetFact(ctx context.Context, tenant id.Tenant, contact id.Contact, in FactInput) (Fact, error) {
	return s.setFact(ctx, toolkit.Owner{Tenant: tenant, Real: toolkit.OwnerID(contact)}, in, "")
}

// setFact gives the zero Fact for a key that has been used.
func (s *Store) setFact(ctx context.Context, owner toolkit.Owner, in FactInput, key string) (fact Fact, err error) {
	topic, text := tidyTopic(in.Topic), db.Text(strings.TrimSpace(in.Text))
	switch {
	case topic == "":
		return fact, fault.Invalid("topic", "must not be blank")
	case text == "":
		return fact, fault.Invalid("text", "must not be blank")
	}
	err = s.DB.InTenant(ctx, owner.Tenant, func(tx pgx.Tx) error {
		if err := owner.Lock(ctx, tx); err != nil {
			return err
		}
		var others int
		if err := tx.QueryRow(ctx, sqlCountOtherFacts, owner.Tenant, owner.ID(), topic).Scan(&others); err != nil {
			return err
		}
		if others >= maxFacts {
			return fault.Conflict("a contact has at most %d facts; replace or remove one", maxFacts)
		}
		rows, _ := tx.Query(ctx, sqlSetFact, owner.Tenant, owner.Real, owner.Simulated, id.New[id.Fact](), topic, text, key)
		fact, err = pgx.CollectOneRow(rows, pgx.RowToStructByPos[Fact])
		return err
	})
	switch {
	case db.Violates(err, "contact_of_fact"):
		return fact, fault.NotFound("contact")
	case errors.Is(err, pgx.ErrNoRows):
		return fact, nil
	}
	return fact, err
}

func tidyTopic(topic string) string {
	return db.Text(strings.ToLower(plain.OneLine(topic)))
}

// DeleteFact erases a fact.
func (s *Store) DeleteFact(ctx context.Context, tenant id.Tenant, fact id.Fact) error {
	return s.deleteFact(ctx, tenant, `id = $2`, fact)
}

func (s *Store) deleteFact(ctx context.Context, tenant id.Tenant, condition string, args ...any) error {
	return s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		deleted, err := tx.Exec(ctx, `DELETE FROM facts WHERE tenant_id = $1 AND `+condition, append([]any{tenant}, args...)...)
		if err == nil && deleted.RowsAffected() == 0 {
			return fault.NotFound("fact")
		}
		return err
	})
}
