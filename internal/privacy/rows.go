package privacy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

// A page of an export ends at pageRows, or with the row that takes it past pageBytes.
const (
	pageRows  = 500
	pageBytes = 1 << 20
)

const sqlColumns = `
SELECT string_agg('t.' || quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
WHERE attrelid = $1::text::regclass AND attnum > 0 AND NOT attisdropped AND atttypid <> 'bytea'::regtype AND attname <> ALL (coalesce($2::text[], '{}'))`

// reader reads one table as JSON. Each page is a transaction, which has ended before its rows are given out.
type reader struct {
	*Service
	tenant id.Tenant
	// first reads from the start of some owners' rows, and rest one owner's after a key.
	first, rest string
	// limit follows the size of rows, since what a page has no room for is read again.
	limit int
}

// eachRow calls fn with every row that a scope has in a table, as a JSON object.
func (s *Service) eachRow(ctx context.Context, in scope, t table, fn func([]byte) error) error {
	by := t.foundBy(in)
	r, err := s.newReader(ctx, in.tenant, t, cmp.Or(t.column, by.column))
	if err != nil {
		return err
	}
	return s.each(ctx, in, by, func(owners []anyID) error {
		for len(owners) > 0 {
			last, err := r.page(ctx, fn, r.first, owners)
			if err != nil || last == nil {
				return err
			}
			owners = owners[slices.IndexFunc(owners, func(o anyID) bool { return last[0] == [16]byte(o) })+1:]
			for last != nil && err == nil {
				last, err = r.page(ctx, fn, r.rest, last...)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (t table) foundBy(in scope) *owner {
	if in.contacts != nil {
		return t.about
	}
	return t.under
}

func (s *Service) newReader(ctx context.Context, tenant id.Tenant, t table, owner string) (*reader, error) {
	source, columns := "("+t.from+")", "t.*"
	if t.from == "" {
		source = t.name
		err := s.inSlot(ctx, func() error {
			return s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error { return tx.QueryRow(ctx, sqlColumns, t.name, t.omit).Scan(&columns) })
		})
		if err != nil {
			return nil, err
		}
	}
	var after []string
	for i := range strings.Count(t.key, ",") + 1 {
		after = append(after, fmt.Sprint("$", i+4))
	}
	tenantColumn := "tenant_id"
	if t.name == "tenants" {
		tenantColumn = "id"
	}
	query := func(where string) string {
		return fmt.Sprintf(`SELECT (SELECT row_to_json(r)::text FROM (SELECT %s) r), %s, %s FROM %s t WHERE %s = $1 AND %[2]s %[6]s ORDER BY 2, %[3]s LIMIT $2`,
			columns, owner, t.key, source, tenantColumn, where)
	}
	r := &reader{Service: s, tenant: tenant, limit: few}
	r.first, r.rest = query(`= ANY ($3)`), query(fmt.Sprintf(`= $3 AND (%s) > (%s)`, t.key, strings.Join(after, ", ")))
	if owner == tenantColumn { // ANY would keep the index from giving the order
		r.first = query(`= ($3::uuid[])[1]`)
	}
	return r, nil
}

// page gives fn one page. If more may follow, it returns the owner and the key of its last row.
func (r *reader) page(ctx context.Context, fn func([]byte) error, sql string, args ...any) (last []any, err error) {
	var (
		rows [][]byte
		size int
	)
	err = r.batch(ctx, db.Step{Tenant: r.tenant, Read: func(q *db.Queue) {
		rows, size, last = nil, 0, nil
		q.Query(sql, func(row pgx.Rows) error {
			if last != nil {
				return nil
			}
			rows = append(rows, slices.Clone(row.RawValues()[0]))
			if size += len(rows[len(rows)-1]); size < pageBytes && len(rows) < r.limit {
				return nil
			}
			values, err := row.Values()
			if err == nil {
				last = values[1:]
			}
			return err
		}, append([]any{r.tenant, r.limit}, args...)...)
	}})
	if last != nil {
		r.limit = min(2*len(rows), pageRows)
	}
	for _, row := range rows {
		if err == nil {
			err = fn(row)
		}
	}
	return last, err
}
