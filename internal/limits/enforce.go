package limits

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/alerts"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/tenants"
)

// Interval is how often tenants are measured, and so how long one may run past its budget.
const Interval = 10 * time.Second

// nearShare of a limit raises the first alert.
const nearShare = 0.8

// Job is the periodic job that measures.
type Job struct{}

// Kind implements [river.JobArgs].
func (Job) Kind() string { return "enforce_limits" }

// Enforce measures every tenant, halts or frees it, and raises its alerts. Any number may run at once.
func (s *Service) Enforce(ctx context.Context) error {
	return errors.Join(s.foldStorage(ctx), s.enforce(ctx, id.Tenant{}))
}

func (s *Service) enforce(ctx context.Context, only id.Tenant) error {
	meters, err := s.read(ctx, only)
	for _, m := range meters {
		err = errors.Join(err, s.judge(ctx, m))
	}
	return errors.Join(err, s.handBack(ctx, only))
}

const (
	sqlUnchanged = `SELECT FROM tenants WHERE id = $1 AND revision = $2 FOR NO KEY UPDATE`
	sqlSaveMeter = `
INSERT INTO meters VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (tenant_id) DO UPDATE
SET month = $2, counted_until = $3, tokens = $4, budget_alert = $5, storage_alert = $6`
)

// judge saves what has changed in a reading, unless the tenant's settings have changed since it was taken.
func (s *Service) judge(ctx context.Context, m *meter) error {
	tenant, spent, stored := m.tenant.ID, m.budgetGauge(), m.storageGauge()
	budgetAlert, storageAlert := spent.alert(alerts.BudgetNear, alerts.BudgetSpent), stored.alert(alerts.StorageNear, alerts.StorageFull)
	over := budgetAlert == alerts.BudgetSpent
	if !m.moved && over == m.overBudget && budgetAlert == m.budgetAlert && storageAlert == m.storageAlert {
		return nil
	}
	var unchanged bool
	return s.DB.Run(ctx, db.Step{
		Tenant: tenant,
		Read: func(q *db.Queue) {
			unchanged = false
			q.Query(sqlUnchanged, func(pgx.Rows) error { unchanged = true; return nil }, tenant, m.revision)
		},
		Write: func(q *db.Queue) error {
			if !unchanged {
				return nil
			}
			q.Exec(sqlSaveMeter, tenant, m.month, m.countedUntil, m.settled, string(budgetAlert), string(storageAlert))
			q.Exec(`UPDATE tenants SET over_budget = $2 WHERE id = $1 AND over_budget <> $2`, tenant, over)
			replaceAlert(q, tenant, m.budgetAlert, budgetAlert, spent.words)
			replaceAlert(q, tenant, m.storageAlert, storageAlert, stored.words)
			return nil
		},
	})
}

// gauge is the share of a limit that is used, and the same in words.
type gauge struct {
	share float64
	words string
}

func (g gauge) alert(near, reached alerts.Kind) alerts.Kind {
	switch {
	case g.share >= 1:
		return reached
	case g.share >= nearShare:
		return near
	}
	return ""
}

// budgetGauge is that of the bound that is nearest, of the operator's and the tenant's own.
func (m *meter) budgetGauge() (nearest gauge) {
	for _, budget := range []tenants.Budget{m.tenant.Limits.Budget, m.own} {
		tokens, cost := m.use.Tokens, m.use.Cost[budget.Currency]
		if share := float64(tokens) / float64(budget.Tokens); budget.Tokens > 0 && share > nearest.share {
			nearest = gauge{share, fmt.Sprintf("Models have used %d of this month's %d tokens.", tokens, budget.Tokens)}
		}
		if share := cost / budget.Cost; budget.Cost > 0 && share > nearest.share {
			nearest = gauge{share, fmt.Sprintf("Models have cost %.2f of this month's %.2f %s.", cost, budget.Cost, budget.Currency)}
		}
	}
	return nearest
}

func (m *meter) storageGauge() gauge {
	used, most := m.use.StorageMB(), m.tenant.Limits.StorageMB
	return gauge{used / float64(most), fmt.Sprintf("Files and knowledge take %.1f of %d MB.", used, most)}
}

func replaceAlert(q *db.Queue, tenant id.Tenant, before, after alerts.Kind, message string) {
	if before != after && before != "" {
		alerts.Clear(q, tenant, id.Channel{}, before)
	}
	if before != after && after != "" {
		alerts.Raise(q, tenant, id.Channel{}, after, message)
	}
}
