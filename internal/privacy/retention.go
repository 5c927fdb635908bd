package privacy

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// leastMessageDays outlasts a message's delivery reports and edits, and a Pix's reminders.
const leastMessageDays = 7

// Retention is how long a tenant keeps what it no longer needs.
type Retention struct {
	MessageDays int `json:"message_days" minimum:"0" maximum:"3650" doc:"How long messages and notes are kept, with their files and traces: 7 or more, or 0 for ever, which is the default."`
	TraceDays   int `json:"trace_days" minimum:"0" maximum:"3650" doc:"How long traces are kept, or 0 for as long as messages. The default is 90."`
}

// Retention gives a tenant's periods.
func (s *Service) Retention(ctx context.Context, tenant id.Tenant) (Retention, error) {
	return s.retention(ctx, tenant, `SELECT message_days, trace_days FROM tenants WHERE id = $1`)
}

const sqlSetRetention = `
WITH afresh AS (UPDATE retention_progress SET due_at = now(), after_contact = NULL WHERE tenant_id = $1)
UPDATE tenants SET message_days = $2, trace_days = $3 WHERE id = $1 RETURNING message_days, trace_days`

// SetRetention changes a tenant's periods. What is already older begins to go within a minute.
func (s *Service) SetRetention(ctx context.Context, tenant id.Tenant, to Retention) (Retention, error) {
	if to.MessageDays != 0 && to.MessageDays < leastMessageDays {
		return to, fault.Invalid("message_days", "must be %d or more, or 0 to keep messages for ever", leastMessageDays)
	}
	return s.retention(ctx, tenant, sqlSetRetention, to.MessageDays, to.TraceDays)
}

func (s *Service) retention(ctx context.Context, tenant id.Tenant, sql string, args ...any) (r Retention, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, sql, append([]any{tenant}, args...)...).Scan(&r.MessageDays, &r.TraceDays)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = fault.NotFound("tenant")
	}
	return r, err
}
