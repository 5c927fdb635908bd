// Package reports adds up what a tenant's conversations achieved and what they cost.
package reports

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/tenants"
	"github.com/prosahq/prosa/internal/whatsapp"
)

const (
	defaultDays = 30
	maxDays     = 731
)

// Store makes reports and keeps prices.
type Store struct{ db *db.DB }

// NewStore returns a Store.
func NewStore(database *db.DB) *Store { return &Store{db: database} }

// Query asks for a report. Its days are those of the tenant's time zone.
type Query struct {
	By   string `query:"by" enum:"day,agent,ad" default:"day"`
	From string `query:"from" format:"date" doc:"The first day. By default the report has 30 days, and it has 731 at most."`
	To   string `query:"to" format:"date" doc:"The last day. Today by default."`
}

// days gives the query's dates, and the moment at which each begins and the last ends.
func (q Query) days(zone *time.Location) (dates []string, bounds []time.Time, err error) {
	last, err := time.Parse(time.DateOnly, cmp.Or(q.To, time.Now().In(zone).Format(time.DateOnly)))
	if err != nil {
		return nil, nil, fault.Invalid("to", "must be a date such as 2027-01-31")
	}
	first, err := time.Parse(time.DateOnly, cmp.Or(q.From, last.AddDate(0, 0, 1-defaultDays).Format(time.DateOnly)))
	if err != nil || first.After(last) || !first.AddDate(0, 0, maxDays).After(last) {
		return nil, nil, fault.Invalid("from", "must be a date that makes the report 1 to %d days long", maxDays)
	}
	for day := first; !day.After(last.AddDate(0, 0, 1)); day = day.AddDate(0, 0, 1) {
		dates, bounds = append(dates, day.Format(time.DateOnly)), append(bounds, dayBegins(day, 0, zone))
	}
	return dates[:len(dates)-1], bounds, nil
}

// grouping is one way to cut a report. key gives a row's key from its at, agent_id and
// ad_id, and names, if set, is a statement that names the keys in $2.
type grouping struct{ key, names string }

var groupings = map[string]grouping{
	"day":   {key: `width_bucket(at, @bounds::timestamptz[])`},
	"agent": {key: `agent_id`, names: `SELECT id::text, name FROM agents WHERE tenant_id = $1 AND id::text = ANY ($2)`},
	// ->> refuses a document that has a NUL.
	"ad": {key: `ad_id COLLATE "C"`, names: `
SELECT ad_id, (SELECT coalesce(replace(ad::text, '\u0000', '\ufffd')::json->>'headline', '') FROM episodes WHERE tenant_id = $1 AND id = newest::uuid)
FROM (SELECT ad_id, max(id::text COLLATE "C") AS newest FROM episodes WHERE tenant_id = $1 AND ad_id <> '' AND ad_id = ANY ($2) GROUP BY 1) g`},
}

// The planner drops usage's join unless the key needs it.
const (
	inPeriod = ` WHERE tenant_id = @tenant AND at >= @from AND at < @to GROUP BY `

	sqlEpisodes = `
SELECT %s, count(*), count(*) FILTER (WHERE needed_person), count(*) FILTER (WHERE resolved_at IS NOT NULL AND NOT needed_person)
FROM (SELECT *, started_at AS at FROM episodes) r` + inPeriod + `1`
	sqlConversions = `
SELECT %s, name, currency, count(*), (sum(centavos) / 100)::float8
FROM (SELECT *, created_at AS at FROM conversions) r` + inPeriod + `1, 2, 3`
	sqlClosed = `SELECT ` + sqlClosedUntil + ` FROM (SELECT $1::uuid, $2::text) t (id, time_zone)`
	sqlUsage  = `
SELECT %s, model, category, sum(count)::bigint, sum(input)::bigint, sum(cached)::bigint, sum(output)::bigint, sum(discarded)::bigint
FROM (SELECT tenant_id, at, agent_id, ad_id, model, category, count, input, cached, output, discarded FROM usage_days WHERE at < @closed
      UNION ALL
      SELECT u.tenant_id, at, u.agent_id, coalesce(e.ad_id, ''), model, category, 1, input, cached, output, discarded
      FROM usage u LEFT JOIN episodes e ON e.tenant_id = u.tenant_id AND e.id = u.episode_id WHERE at >= @closed) r` + inPeriod + `1, 2, 3`

	// The planner takes a day for as many groups as there are rows, and would sort them all.
	// One snapshot keeps the days' sums from changing once their end has been read.
	sqlPlanning = `SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;
SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL enable_sort = off; SET LOCAL work_mem = '32MB'`
)

// Report adds up a tenant's figures, at its present prices.
func (s *Store) Report(ctx context.Context, tenant tenants.Tenant, query Query) (*Report, error) {
	dates, bounds, err := query.days(tenant.Zone())
	if err != nil {
		return nil, err
	}
	prices, err := s.Prices(ctx, tenant.ID)
	if err != nil {
		return nil, err
	}
	t := &tally{by: groupings[query.By], rows: map[string]*Row{}, total: newFigures(),
		args: pgx.NamedArgs{"tenant": tenant.ID, "from": bounds[0], "to": bounds[len(dates)], "bounds": bounds}}
	if query.By == "day" {
		for i, date := range dates {
			t.rows[strconv.Itoa(i+1)] = &Row{Key: date, Figures: newFigures()}
		}
	}
	err = s.db.InTenant(ctx, tenant.ID, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, sqlPlanning); err != nil {
			return err
		}
		var closed time.Time
		if err := tx.QueryRow(ctx, sqlClosed, tenant.ID, tenant.TimeZone).Scan(&closed); err != nil {
			return err
		}
		t.args["closed"] = closed
		return cmp.Or(t.addEpisodes(ctx, tx), t.addConversions(ctx, tx), t.addUsage(ctx, tx, prices), t.name(ctx, tx))
	})
	if err != nil {
		return nil, fmt.Errorf("add up a report: %w", err)
	}
	rows := slices.SortedFunc(maps.Values(t.rows), func(a, b *Row) int {
		if query.By == "day" {
			return cmp.Compare(a.Key, b.Key)
		}
		return cmp.Or(cmp.Compare(b.Conversations, a.Conversations), cmp.Compare(a.Key, b.Key))
	})
	for _, row := range rows {
		row.finish()
	}
	t.total.finish()
	return &Report{By: query.By, From: dates[0], To: dates[len(dates)-1], TimeZone: tenant.TimeZone, Rows: rows, Total: t.total, locale: tenant.Locale}, nil
}

// tally is a report being added up.
type tally struct {
	by    grouping
	args  pgx.NamedArgs
	rows  map[string]*Row
	total Figures
}

// add scans each group of a statement into columns, and then calls fn for its row and for the total.
func (t *tally) add(ctx context.Context, tx pgx.Tx, sql string, columns []any, fn func(*Figures)) error {
	var key zeronull.Text
	rows, _ := tx.Query(ctx, `SELECT key::text, * FROM (`+fmt.Sprintf(sql, t.by.key+" AS key")+`) g`, t.args)
	_, err := pgx.ForEachRow(rows, append([]any{&key, nil}, columns...), func() error {
		row := t.rows[string(key)]
		if row == nil {
			row = &Row{Key: string(key), Figures: newFigures()}
			t.rows[row.Key] = row
		}
		fn(&row.Figures)
		fn(&t.total)
		return nil
	})
	return err
}

func (t *tally) addEpisodes(ctx context.Context, tx pgx.Tx) error {
	var all, needed, alone int64
	return t.add(ctx, tx, sqlEpisodes, []any{&all, &needed, &alone}, func(f *Figures) {
		f.Conversations, f.NeededPerson, f.ResolvedAlone = f.Conversations+all, f.NeededPerson+needed, f.ResolvedAlone+alone
	})
}

func (t *tally) addConversions(ctx context.Context, tx pgx.Tx) error {
	var (
		name, currency string
		count          int64
		value          *float64
	)
	return t.add(ctx, tx, sqlConversions, []any{&name, &currency, &count, &value}, func(f *Figures) {
		if f.Conversions += count; value != nil && isRevenue(name) {
			f.Revenue[currency] += *value
		}
	})
}

// isRevenue leaves out the steps around a sale, such as a checkout, which carry the
// value that its purchase will. A name of the tenant's own counts.
func isRevenue(name string) bool {
	event, known := whatsapp.EventName(name)
	return !known || event == "Purchase"
}

func (t *tally) addUsage(ctx context.Context, tx pgx.Tx, prices Prices) error {
	var (
		s         spending
		discarded int64
	)
	return t.add(ctx, tx, sqlUsage, []any{&s.model, &s.category, &s.count, &s.Input, &s.Cached, &s.Output, &discarded}, func(f *Figures) {
		f.spend(s, prices)
		f.DiscardedTokens += discarded
	})
}

func (t *tally) name(ctx context.Context, tx pgx.Tx) error {
	if t.by.names == "" {
		return nil
	}
	var key, name string
	rows, _ := tx.Query(ctx, t.by.names, t.args["tenant"], slices.Collect(maps.Keys(t.rows)))
	_, err := pgx.ForEachRow(rows, []any{&key, &name}, func() error {
		t.rows[key].Name = name
		return nil
	})
	return err
}
