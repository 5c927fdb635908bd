package limits

import (
	"context"
	"strings"

	"github.com/prosahq/prosa/internal/alerts"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/tenants"
)

// SuspendInput says why a tenant is suspended.
type SuspendInput struct {
	Reason string `json:"reason" minLength:"1" maxLength:"500" example:"The March invoice is unpaid." doc:"Everyone in the tenant reads it."`
}

const sqlSuspend = `
UPDATE tenants SET suspension = jsonb_build_object('reason', $2::text, 'since', coalesce(suspension->'since', to_jsonb(now()))) WHERE id = $1`

// Suspend stops a tenant's agents, sends and changes. For one that is suspended it replaces the reason.
func (s *Service) Suspend(ctx context.Context, tenant id.Tenant, in SuspendInput) (tenants.Tenant, error) {
	reason := strings.TrimSpace(db.Text(in.Reason))
	if reason == "" {
		return tenants.Tenant{}, fault.Invalid("reason", "must not be blank")
	}
	if err := s.change(ctx, tenant, func(q *db.Queue) {
		q.Exec(sqlSuspend, tenant, reason)
		alerts.Clear(q, tenant, id.Channel{}, alerts.Suspended)
		alerts.Raise(q, tenant, id.Channel{}, alerts.Suspended, reason)
	}); err != nil {
		return tenants.Tenant{}, err
	}
	return s.Tenants.Get(ctx, tenant)
}

// sqlSendParked may skip a conversation that a worker is changing: the outbox looks again by itself.
const sqlSendParked = `
UPDATE work SET due_at = now() WHERE conversation_id IN (
    SELECT conversation_id FROM work WHERE tenant_id = $1 AND unsent_seq > 0 AND due_at > now() FOR UPDATE SKIP LOCKED)`

// Resume ends a suspension, if there is one.
func (s *Service) Resume(ctx context.Context, tenant id.Tenant) (tenants.Tenant, error) {
	if err := s.change(ctx, tenant, func(q *db.Queue) {
		q.Exec(`UPDATE tenants SET suspension = NULL WHERE id = $1`, tenant)
		q.Exec(sqlSendParked, tenant)
		alerts.Clear(q, tenant, id.Channel{}, alerts.Suspended)
	}); err != nil {
		return tenants.Tenant{}, err
	}
	return s.Tenants.Get(ctx, tenant)
}
