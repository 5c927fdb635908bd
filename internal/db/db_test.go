package db_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/id"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, url string) *db.DB {
	t.Helper()
	database, err := db.Open(t.Context(), url)
	must(t, err)
	t.Cleanup(database.Close)
	return database
}

func newTenant(t *testing.T, database *db.DB) id.Tenant {
	t.Helper()
	tenant := id.New[id.Tenant]()
	_, err := database.AcrossTenants().Exec(t.Context(), `INSERT INTO tenants (id, name) VALUES ($1, 'Shop')`, tenant)
	must(t, err)
	return tenant
}

// number gives the one value of a query that sees every tenant.
func number(t *testing.T, database *db.DB, sql string, args ...any) (n int) {
	t.Helper()
	must(t, database.AcrossTenants().QueryRow(t.Context(), sql, args...).Scan(&n))
	return n
}

func TestRowLevelSecurityHoldsWhoeverConnects(t *testing.T) {
	t.Parallel()
	for name, url := range map[string]func(testing.TB) string{"owner": dbtest.URL, "superuser": dbtest.SuperuserURL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, database := t.Context(), open(t, url(t))
			ours, theirs := newTenant(t, database), newTenant(t, database)
			const insert = `INSERT INTO contacts (tenant_id, id, name, phone) VALUES ($1, gen_random_uuid(), 'Marina', '')`
			exec := func(as id.Tenant, sql string, args ...any) (rows int64, err error) {
				err = database.InTenant(ctx, as, func(tx pgx.Tx) error {
					done, err := tx.Exec(ctx, sql, args...)
					rows = done.RowsAffected()
					return err
				})
				return rows, err
			}
			for _, tenant := range []id.Tenant{ours, theirs} {
				_, err := exec(tenant, insert, tenant)
				must(t, err)
			}

			for _, sql := range []string{insert, `UPDATE contacts SET tenant_id = $1`} {
				_, err := exec(ours, sql, theirs)
				if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != "42501" {
					t.Errorf("%s: got %v, want a refusal", sql, err)
				}
			}
			for name, run := range map[string]func(context.Context, db.Step) error{"Run": database.Run, "Share": database.Share} {
				var seen int
				must(t, run(ctx, db.Step{Tenant: ours, Read: func(q *db.Queue) {
					q.Query(`SELECT count(*) FROM contacts`, func(row pgx.Rows) error { return row.Scan(&seen) })
				}}))
				if seen != 1 {
					t.Errorf("%s saw %d contacts", name, seen)
				}
			}
			for _, sql := range []string{`SELECT FROM tenants`, `SELECT FROM contacts`, `UPDATE contacts SET name = ''`, `DELETE FROM contacts`} {
				if rows, err := exec(id.Tenant{}, sql); err != nil || rows != 0 {
					t.Errorf("%s, as no tenant: %d rows, %v", sql, rows, err)
				}
				if rows, err := exec(ours, sql); err != nil || rows != 1 {
					t.Errorf("%s: %d rows, %v", sql, rows, err)
				}
			}
		})
	}
}

func TestEveryTenantTableIsIsolated(t *testing.T) {
	t.Parallel()
	database := open(t, dbtest.URL(t))
	var (
		table    string
		isolated bool
	)
	rows, _ := database.AcrossTenants().Query(t.Context(), `
SELECT c.relname, c.relrowsecurity AND ARRAY(SELECT polname::text FROM pg_policy WHERE polrelid = c.oid) = '{tenant}'
FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
WHERE c.relkind IN ('r', 'p', 'v', 'm') AND a.attname = 'tenant_id'`)
	found, err := pgx.ForEachRow(rows, []any{&table, &isolated}, func() error {
		if !isolated {
			t.Errorf("%s has a tenant_id, so its migration must CALL isolate('%[1]s')", table)
		}
		return nil
	})
	if must(t, err); found.RowsAffected() == 0 {
		t.Error("found no table with a tenant_id")
	}
}

func TestProcessesThatStartTogetherMigrateOnce(t *testing.T) {
	t.Parallel()
	url := dbtest.EmptyURL(t)
	var starting sync.WaitGroup
	for range 5 {
		starting.Go(func() {
			if err := db.Migrate(t.Context(), url); err != nil {
				t.Error(err)
			}
		})
	}
	starting.Wait()
	database := open(t, url)
	newTenant(t, database)
	if twice := number(t, database, `SELECT count(*) - count(DISTINCT version_id) FROM goose_db_version`); twice != 0 {
		t.Errorf("%d migrations ran twice", twice)
	}
}

func TestBadAddressIsRefusedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	_, err := db.Open(t.Context(), "postgres://user:hunter2@[broken")
	if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "DATABASE_URL") || db.Unavailable(err) {
		t.Errorf("got %v", err)
	}
}

func TestOutsideTextCanBeStored(t *testing.T) {
	t.Parallel()
	database := open(t, dbtest.URL(t))
	const outside = "a\x00b\xffç"
	var text, inJSON string
	must(t, database.AcrossTenants().QueryRow(t.Context(), `SELECT $1::text, $2::text::json`, db.Text(outside), db.JSON{Value: outside}).
		Scan(&text, db.JSON{Value: &inJSON}))
	if text != "a\uFFFDb\uFFFDç" || inJSON != "a\x00b\uFFFDç" {
		t.Errorf("got %q and %q", text, inJSON)
	}
}

func TestContactSearchRunsAsTheOwnerButOnlyForItsTenant(t *testing.T) {
	t.Parallel()
	database, ours, theirs := open(t, dbtest.URL(t)), id.New[id.Tenant](), id.New[id.Tenant]()
	_, err := database.AcrossTenants().Exec(t.Context(), `
WITH t AS (INSERT INTO tenants (id, name) VALUES ($1, 'Ours'), ($2, 'Theirs') RETURNING id)
INSERT INTO contacts (id, tenant_id, name, phone) SELECT gen_random_uuid(), id, 'Maria', '' FROM t`, ours, theirs)
	must(t, err)
	for asked, want := range map[id.Tenant]int{ours: 1, theirs: 0} {
		var got int
		must(t, database.InTenant(t.Context(), ours, func(tx pgx.Tx) error {
			return tx.QueryRow(t.Context(), `SELECT count(*) FROM contacts_like($1, '{%maria%}', 10)`, asked).Scan(&got)
		}))
		if got != want {
			t.Errorf("found %d contacts, want %d", got, want)
		}
	}
}
