// Package contacts lets the staff find and describe a tenant's customers.
package contacts

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/live"
	"github.com/prosahq/prosa/internal/search"
)

// EventUpdated reports the staff's change to a contact. Only the live stream has it.
const EventUpdated = "contact.updated"

const (
	maxFields = 100
	maxValue  = 2000
)

// Contact is a customer as the staff see them.
type Contact struct {
	ID         id.Contact        `json:"id"`
	Name       string            `json:"name"`
	NamePinned bool              `json:"name_pinned" doc:"The staff chose the name, so the WhatsApp profile's does not replace it."`
	Phone      string            `json:"phone" doc:"Digits, as WhatsApp gives them. Empty when the customer does not share it."`
	Fields     map[string]string `json:"fields"`
	OptedOut   bool              `json:"opted_out" doc:"Wants no marketing or follow-ups."`
	CreatedAt  time.Time         `json:"created_at"`
}

// Patch changes what it names.
type Patch struct {
	Name     *string           `json:"name,omitempty" maxLength:"200" doc:"Empty lets the WhatsApp profile's name replace it again."`
	Fields   map[string]string `json:"fields,omitzero" maxProperties:"100" doc:"Sets these fields and leaves the others. An empty text removes one."`
	OptedOut *bool             `json:"opted_out,omitempty"`
}

// Store reads and changes contacts.
type Store struct{ DB *db.DB }

const columns = ` id, name, name_pinned, phone, fields, opted_out, created_at`

const sqlList = `
SELECT` + columns + ` FROM contacts WHERE tenant_id = $1 AND ($3::uuid IS NULL OR id < $3) AND ` + search.ContactMatches + `
ORDER BY id DESC LIMIT $4`

// List gives the contacts whose name or phone matches a query, or all if that is blank. The newest comes first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, query string, page db.Page) (list db.List[Contact], err error) {
	var after id.Contact
	if err := page.After(&after); err != nil {
		return list, err
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, sqlList, pgx.QueryExecModeCacheDescribe, tenant, search.ContactTerms(query), after, page.Fetch())
		found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Contact])
		list = db.NewList(found, page, func(c Contact) id.Contact { return c.ID })
		return err
	})
	return list, err
}

// Get reads a contact.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, contact id.Contact) (found Contact, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		found, err = one(ctx, tx, `SELECT`+columns+` FROM contacts WHERE tenant_id = $1 AND id = $2`, tenant, contact)
		return err
	})
	return found, err
}

const sqlUpdate = `
UPDATE contacts
SET name = coalesce(nullif($3, ''), name), name_pinned = coalesce($3 <> '', name_pinned),
    fields = (SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each_text(fields || coalesce($4::jsonb, '{}')) WHERE value <> ''),
    opted_out = coalesce($5, opted_out), preference_at = CASE WHEN $5 IS NULL THEN preference_at ELSE now() END
WHERE tenant_id = $1 AND id = $2 RETURNING` + columns

// Update changes a contact. Agents see the change from their next turn.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, contact id.Contact, patch Patch) (updated Contact, err error) {
	for key, value := range patch.Fields {
		if err := inbox.CheckFieldKey("fields", key); err != nil {
			return updated, err
		}
		if utf8.RuneCountInString(value) > maxValue {
			return updated, fault.Invalid("fields."+key, "must have at most %d characters", maxValue)
		}
	}
	if patch.Name != nil {
		patch.Name = new(strings.TrimSpace(*patch.Name))
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		updated, err = one(ctx, tx, sqlUpdate, tenant, contact, patch.Name, patch.Fields, patch.OptedOut)
		if len(updated.Fields) > maxFields {
			return fault.Invalid("fields", "a contact has at most %d", maxFields)
		}
		return err
	})
	if err != nil {
		return updated, err
	}
	return updated, s.DB.Run(ctx, db.Step{Tenant: tenant, Write: func(q *db.Queue) error {
		live.Publish(q, tenant, EventUpdated, map[string]id.Contact{"contact_id": contact})
		return nil
	}})
}

func one(ctx context.Context, tx pgx.Tx, sql string, args ...any) (Contact, error) {
	return db.One(ctx, tx, fault.NotFound("contact"), pgx.RowToStructByPos[Contact], sql, args...)
}
