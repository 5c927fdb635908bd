// Package limits measures what each tenant uses against what it is allowed, halts one
// that has spent its budget or is suspended, and sets it going again.
//
// Nothing here runs in a turn. A periodic job keeps the tenant's [tenants.Halt], which
// every step reads with the tenant's revision.
package limits

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/reports"
	"github.com/prosahq/prosa/internal/tenants"
)

// Service keeps tenants within their limits.
type Service struct {
	DB      *db.DB
	Tenants *tenants.Store
	Inbox   *inbox.Store
}

// Standing is a tenant's limits beside its use of them.
type Standing struct {
	Limits     tenants.Limits      `json:"limits"`
	OwnBudget  tenants.Budget      `json:"own_budget" doc:"Holds as well as the operator's."`
	Halt       tenants.Halt        `json:"halt,omitzero" enum:"suspended,budget" doc:"Why no model is called, if none is."`
	Suspension *tenants.Suspension `json:"suspension,omitzero"`
	Use        Use                 `json:"use"`
}

// Use is what a tenant has used.
type Use struct {
	Tokens         int64           `json:"tokens" doc:"Input and output of all models, since the month began in the tenant's time zone."`
	Cost           reports.Amounts `json:"cost" doc:"What those tokens cost, by currency, without unpriced_models."`
	UnpricedModels []string        `json:"unpriced_models" doc:"Used this month, and with no price."`
	MonthEndsAt    time.Time       `json:"month_ends_at"`
	FileBytes      int64           `json:"file_bytes" doc:"Received, uploaded and generated files."`
	KnowledgeBytes int64           `json:"knowledge_bytes" doc:"The knowledge base's text and embeddings."`
	Turns          int             `json:"turns" doc:"Under way now."`
}

// StorageMB is what counts against the limit of that name.
func (u Use) StorageMB() float64 { return float64(u.FileBytes+u.KnowledgeBytes) / megabyte }

const sqlTurns = `SELECT count(*) FROM work WHERE tenant_id = $1 AND turn_id IS NOT NULL`

// Standing reads a tenant's limits and its use up to this moment.
func (s *Service) Standing(ctx context.Context, tenant id.Tenant) (standing Standing, err error) {
	found, err := s.Tenants.Get(ctx, tenant)
	if err != nil {
		return standing, err
	}
	meters, err := s.read(ctx, tenant)
	if err != nil {
		return standing, err
	} else if len(meters) == 0 {
		return standing, fault.NotFound("tenant")
	}
	standing = Standing{Limits: found.Limits, OwnBudget: meters[0].own, Halt: found.Halt, Suspension: found.Suspension, Use: meters[0].use}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, sqlTurns, tenant).Scan(&standing.Use.Turns)
	})
	return standing, err
}

// Set changes the operator's limits for a tenant. They hold, or lift, before it returns.
func (s *Service) Set(ctx context.Context, tenant id.Tenant, patch tenants.LimitsPatch) (tenants.Tenant, error) {
	if patch.Budget != nil {
		if err := checkBudget("budget.", *patch.Budget); err != nil {
			return tenants.Tenant{}, err
		}
	}
	if err := s.change(ctx, tenant, func(q *db.Queue) {
		q.Exec(`UPDATE tenants SET limits = limits || $2 WHERE id = $1`, tenant, patch)
	}); err != nil {
		return tenants.Tenant{}, err
	}
	return s.Tenants.Get(ctx, tenant)
}

// SetOwnBudget replaces the budget that a tenant sets for itself.
func (s *Service) SetOwnBudget(ctx context.Context, tenant id.Tenant, own tenants.Budget) (Standing, error) {
	found, err := s.Tenants.Get(ctx, tenant)
	switch most := found.Limits.Budget; {
	case err != nil:
	case most.Tokens > 0 && own.Tokens > most.Tokens:
		err = fault.Invalid("tokens", "is above the operator's budget of %d", most.Tokens)
	case most.Cost > 0 && own.Cost > most.Cost && own.Currency == most.Currency:
		err = fault.Invalid("cost", "is above the operator's budget of %.2f %s", most.Cost, most.Currency)
	default:
		err = checkBudget("", own)
	}
	if err == nil {
		err = s.change(ctx, tenant, func(q *db.Queue) { q.Exec(`UPDATE tenants SET own_budget = $2 WHERE id = $1`, tenant, own) })
	}
	if err != nil {
		return Standing{}, err
	}
	return s.Standing(ctx, tenant)
}

func checkBudget(path string, budget tenants.Budget) error {
	if budget.Cost > 0 && budget.Currency == "" {
		return fault.Invalid(path+"currency", "is needed with cost")
	}
	return nil
}

// change alters a tenant, and does at once what the periodic job would then do for it.
func (s *Service) change(ctx context.Context, tenant id.Tenant, write func(*db.Queue)) error {
	if _, err := s.Tenants.Get(ctx, tenant); err != nil {
		return err
	}
	err := s.DB.Run(ctx, db.Step{Tenant: tenant, Write: func(q *db.Queue) error {
		write(q)
		return nil
	}})
	if err != nil {
		return err
	}
	return s.enforce(ctx, tenant)
}
