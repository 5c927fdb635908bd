package simulator

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/turns"
)

const (
	// lifetime is how long a simulation is kept after its last message.
	lifetime = 24 * time.Hour
	// maxSimulations is how many a tenant keeps. A new one pushes out the least recently used.
	maxSimulations  = 100
	maxMessages     = 300
	maxSessionBytes = 4 << 20
)

// record is a stored simulation.
type record struct {
	tenant    id.Tenant
	id        id.Simulation
	agent     id.Agent
	contact   Contact
	draft     agents.Patch
	session   *Session
	bytes     int
	fence     int64
	leased    bool
	expiresAt time.Time
}

const (
	sqlRead = `
SELECT agent_id, contact, draft, session, octet_length(session::text), fence, leased_until > now(), expires_at
FROM simulations WHERE tenant_id = $1 AND id = $2 AND expires_at > now()`
	sqlLock = sqlRead + ` FOR NO KEY UPDATE`
)

// read runs sqlRead or sqlLock. A turn whose lease has run out is read as interrupted.
func read(ctx context.Context, tx pgx.Tx, sql string, tenant id.Tenant, simulation id.Simulation) (*record, error) {
	var (
		r       = &record{tenant: tenant, id: simulation}
		session encoded
		alive   *bool
	)
	err := tx.QueryRow(ctx, sql, tenant, simulation).
		Scan(&r.agent, db.JSON{Value: &r.contact}, db.JSON{Value: &r.draft}, db.JSON{Value: &session}, &r.bytes, &r.fence, &alive, &r.expiresAt)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, fault.NotFound("simulation")
	} else if err != nil {
		return nil, err
	}
	if r.session = session.decode(); alive != nil {
		if r.leased = *alive; !r.leased {
			r.session.Interrupt()
		}
	}
	return r, nil
}

const (
	sqlInsert = `
INSERT INTO simulations (tenant_id, id, agent_id, contact, draft, session, expires_at)
VALUES ($1, $2, $3, $4::text::json, $5::text::json, $6::text::json, now() + $7)`
	sqlPushOut = `
DELETE FROM simulations WHERE tenant_id = $1 AND id IN (SELECT id FROM simulations WHERE tenant_id = $1 ORDER BY expires_at DESC OFFSET $2)`
	sqlSetUp = `
UPDATE simulations SET contact = coalesce($3::text::json, contact), draft = coalesce($4::text::json, draft) WHERE tenant_id = $1 AND id = $2`

	sqlTake = `
UPDATE simulations SET session = $3::text::json, fence = fence + 1, leased_until = CASE WHEN $4 THEN now() + $5 END, expires_at = now() + $6
WHERE tenant_id = $1 AND id = $2`

	whereLeased = ` WHERE tenant_id = $1 AND id = $2 AND fence = $3 AND leased_until > now()`
	sqlRenew    = `UPDATE simulations SET leased_until = now() + $4` + whereLeased
	sqlSave     = `UPDATE simulations SET session = $4::text::json, leased_until = CASE WHEN $5 THEN leased_until END` + whereLeased

	sqlSaveTrace = `
INSERT INTO simulation_traces VALUES ($1, $2, $3, $4::text::json) ON CONFLICT (tenant_id, simulation_id, turn_id) DO UPDATE SET trace = excluded.trace`
	sqlReadTrace = `SELECT trace FROM simulation_traces WHERE tenant_id = $1 AND simulation_id = $2 AND turn_id = $3`
)

func (r *record) saveTrace(ctx context.Context, tx pgx.Tx, trace turns.Trace) error {
	_, err := tx.Exec(ctx, sqlSaveTrace, r.tenant, r.id, trace.ID, db.JSON{Value: trace})
	if err == nil && trace.Outcome == turns.Answered {
		_, err = tx.Exec(ctx, `INSERT INTO simulator_tried VALUES ($1) ON CONFLICT DO NOTHING`, r.tenant)
	}
	return err
}

// Delete removes a simulation, and stops its turn.
func (s *Service) Delete(ctx context.Context, tenant id.Tenant, simulation id.Simulation) error {
	return s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		deleted, err := tx.Exec(ctx, `DELETE FROM simulations WHERE tenant_id = $1 AND id = $2`, tenant, simulation)
		if err == nil && deleted.RowsAffected() == 0 {
			return fault.NotFound("simulation")
		}
		return err
	})
}

// Forget removes all tenants' expired simulations.
func (s *Service) Forget(ctx context.Context) error {
	_, err := s.DB.AcrossTenants().Exec(ctx, `DELETE FROM simulations WHERE expires_at <= now()`)
	return err
}
