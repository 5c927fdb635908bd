package limits

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/alerts"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/reports"
	"github.com/prosahq/prosa/internal/tenants"
)

// settleAfter is how old usage must be to join the running total. A row is dated when its
// transaction begins, so newer ones may still be joined by others that are not yet visible.
const settleAfter = 30 * time.Second

// meter is one reading of a tenant.
type meter struct {
	tenant   tenants.Tenant
	revision int64
	own      tenants.Budget
	prices   reports.Prices

	// settled is each model's tokens from month until countedUntil. moved means that it is worth saving.
	month, countedUntil time.Time
	settled             byModel
	moved               bool
	recent              byModel
	use                 Use

	// These are as they were last saved.
	overBudget                bool
	budgetAlert, storageAlert alerts.Kind
}

type byModel map[string]models.Usage

const sqlMeters = `
SELECT t.id, t.revision, t.time_zone, t.limits, t.own_budget, t.over_budget, p.prices, now(),
       m.month, m.counted_until, coalesce(m.tokens, '{}'), coalesce(m.budget_alert, ''), coalesce(m.storage_alert, ''), s.*
FROM tenants t LEFT JOIN meters m ON m.tenant_id = t.id LEFT JOIN prices p ON p.tenant_id = t.id,
LATERAL (SELECT coalesce(sum(bytes) FILTER (WHERE kind = 'files'), 0)::bigint, coalesce(sum(bytes) FILTER (WHERE kind = 'knowledge'), 0)::bigint
         FROM stored_bytes WHERE tenant_id = t.id) s (files, knowledge)
WHERE $1::uuid IS NULL OR t.id = $1`

const sqlUncounted = `
SELECT t.n, u.* FROM unnest($1::uuid[], $2::timestamptz[]) WITH ORDINALITY AS t (id, since, n),
LATERAL (SELECT model, at < $3, sum(input)::bigint, sum(cached)::bigint, sum(output)::bigint
         FROM usage WHERE tenant_id = t.id AND at >= t.since AND model <> '' GROUP BY 1, 2) u`

// read measures one tenant, or for a zero id all. Of usage it reads only what the running totals lack.
func (s *Service) read(ctx context.Context, only id.Tenant) ([]*meter, error) {
	var (
		now   time.Time
		ids   []id.Tenant
		since []time.Time
		zones = map[string]*time.Location{}
	)
	rows, _ := s.DB.AcrossTenants().Query(ctx, sqlMeters, only)
	meters, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (*meter, error) {
		m := &meter{recent: byModel{}}
		t := &m.tenant
		err := row.Scan(&t.ID, &m.revision, &t.TimeZone, &t.Limits, &m.own, &m.overBudget, db.JSON{Value: &m.prices}, &now,
			db.Time(&m.month), db.Time(&m.countedUntil), &m.settled, &m.budgetAlert, &m.storageAlert, &m.use.FileBytes, &m.use.KnowledgeBytes)
		if zones[t.TimeZone] == nil {
			zones[t.TimeZone] = t.Zone()
		}
		month, ends := reports.MonthOf(now.In(zones[t.TimeZone]))
		if m.use.MonthEndsAt = ends; !month.Equal(m.month) {
			m.month, m.countedUntil, m.settled, m.moved = month, month, byModel{}, true
		}
		ids, since = append(ids, t.ID), append(since, m.countedUntil)
		return m, err
	})
	if err != nil {
		return nil, fmt.Errorf("read meters: %w", err)
	}

	var (
		until   = now.Add(-settleAfter)
		n       int
		model   string
		settled bool
		used    models.Usage
	)
	rows, _ = s.DB.AcrossTenants().Query(ctx, sqlUncounted, ids, since, until)
	_, err = pgx.ForEachRow(rows, []any{&n, &model, &settled, &used.Input, &used.Cached, &used.Output}, func() error {
		if m := meters[n-1]; settled {
			m.settled[model], m.countedUntil, m.moved = m.settled[model].Add(used), until, true
		} else {
			m.recent[model] = used
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("sum usage: %w", err)
	}
	for _, m := range meters {
		m.total()
	}
	return meters, nil
}

// total works out the month's tokens and their cost.
func (m *meter) total() {
	all := maps.Clone(m.settled)
	for model, used := range m.recent {
		all[model] = all[model].Add(used)
	}
	sum := &reports.Amounts{}
	for _, model := range slices.Sorted(maps.Keys(all)) {
		used := all[model]
		m.use.Tokens += int64(used.Input + used.Output)
		cost := m.prices.Cost(model, used)
		if cost == nil { // with no price of their own, cached tokens count as any other
			cost = m.prices.Cost(model, models.Usage{Input: used.Input, Output: used.Output})
		}
		if cost == nil {
			m.use.UnpricedModels = append(m.use.UnpricedModels, model)
		} else {
			sum = sum.Plus(cost)
		}
	}
	m.use.Cost = *sum
}
