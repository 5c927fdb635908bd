package reports

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/tenants"
)

// Cost prices one model's tokens. It gives nil if a price is missing.
func (p Prices) Cost(model string, used models.Usage) *Amounts {
	f := newFigures()
	if used != (models.Usage{}) {
		f.spend(spending{model: model, Tokens: Tokens{int64(used.Input), int64(used.Cached), int64(used.Output)}}, p)
	}
	f.finish()
	return f.ModelCost
}

// Plus gives the sum of two costs, which is unknown if either is.
func (a *Amounts) Plus(other *Amounts) *Amounts {
	if a == nil || other == nil {
		return nil
	}
	sum := &Amounts{}
	for _, part := range []Amounts{*a, *other} {
		for currency, amount := range part {
			(*sum)[currency] += amount
		}
	}
	sum.round(1e8)
	return sum
}

// Spend is what a tenant has used, and what that cost.
type Spend struct {
	Tokens Tokens   `json:"tokens"`
	Cost   *Amounts `json:"cost" nullable:"true" doc:"Models and Meta's fees, by currency. Null if a price is missing."`
}

const sqlMonth = `
SELECT t.id, p.prices, coalesce(u.models, '{}'), u.categories, u.counts, u.inputs, u.cached, u.outputs
FROM unnest($1::uuid[], $2::timestamptz[], $3::text[]) AS t (id, since, time_zone)
LEFT JOIN prices p ON p.tenant_id = t.id,
LATERAL (SELECT ` + sqlClosedUntil + ` AS until OFFSET 0) closed,
LATERAL (
    SELECT array_agg(model), array_agg(category), array_agg(count), array_agg(input), array_agg(cached), array_agg(output)
    FROM (SELECT model, category, sum(count)::bigint count, sum(input)::bigint input, sum(cached)::bigint cached, sum(output)::bigint output
          FROM (SELECT model, category, count, input, cached, output FROM usage_days WHERE tenant_id = t.id AND at >= t.since AND at < closed.until
                UNION ALL
                SELECT model, category, 1, input, cached, output FROM usage WHERE tenant_id = t.id AND at >= greatest(t.since, closed.until)) month
          GROUP BY model, category) each
) u (models, categories, counts, inputs, cached, outputs)`

// MonthOf gives the bounds of the month that at is in, in its own time zone.
func MonthOf(at time.Time) (begins, ends time.Time) {
	next := time.Date(at.Year(), at.Month()+1, 1, 0, 0, 0, 0, time.UTC)
	return dayBegins(at, 1-at.Day(), at.Location()), dayBegins(next, 0, at.Location())
}

// ThisMonth gives the operator each tenant's spending since the month began in its time zone.
func (s *Store) ThisMonth(ctx context.Context, of []tenants.Tenant) (map[id.Tenant]Spend, error) {
	ids, since, zones := make([]id.Tenant, len(of)), make([]time.Time, len(of)), make([]string, len(of))
	for i, tenant := range of {
		ids[i], zones[i] = tenant.ID, tenant.TimeZone
		since[i], _ = MonthOf(time.Now().In(tenant.Zone()))
	}
	var (
		tenant                          id.Tenant
		prices                          Prices
		names, categories               []string
		counts, inputs, cached, outputs []int64
	)
	spent := make(map[id.Tenant]Spend, len(of))
	rows, _ := s.db.AcrossTenants().Query(ctx, sqlMonth, ids, since, zones)
	_, err := pgx.ForEachRow(rows, []any{&tenant, db.JSON{Value: &prices}, &names, &categories, &counts, &inputs, &cached, &outputs}, func() error {
		f := newFigures()
		for i, model := range names {
			f.spend(spending{model, categories[i], counts[i], Tokens{inputs[i], cached[i], outputs[i]}}, prices)
		}
		spent[tenant], prices = Spend{f.Tokens, f.ModelCost.Plus(f.MetaFees)}, Prices{}
		return nil
	})
	return spent, err
}
