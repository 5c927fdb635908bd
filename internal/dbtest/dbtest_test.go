package dbtest_test

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/dbtest"
)

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func TestKindsOfDatabase(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		url                 func(testing.TB) string
		superuser, migrated bool
	}{
		"URL":          {dbtest.URL, false, true},
		"EmptyURL":     {dbtest.EmptyURL, false, false},
		"SuperuserURL": {dbtest.SuperuserURL, true, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var superuser, createRole, migrated bool
			err := connect(t, tc.url(t)).QueryRow(t.Context(), `
				SELECT rolsuper, rolcreaterole, to_regclass('tenants') IS NOT NULL
				FROM pg_roles WHERE rolname = current_user`).Scan(&superuser, &createRole, &migrated)
			if err != nil || superuser != tc.superuser || !createRole || migrated != tc.migrated {
				t.Errorf("superuser %t, CREATEROLE %t, migrated %t, error %v", superuser, createRole, migrated, err)
			}
		})
	}
}

func TestDatabasesAreSeparate(t *testing.T) {
	t.Parallel()
	for range 2 {
		if _, err := connect(t, dbtest.URL(t)).Exec(t.Context(), "CREATE TABLE mine ()"); err != nil {
			t.Error(err)
		}
	}
}

func TestDatabaseIsDroppedThoughStillInUse(t *testing.T) {
	t.Parallel()
	var leaked *pgx.Conn
	t.Cleanup(func() { // runs after dbtest's own
		ctx := context.Background()
		defer leaked.Close(ctx)
		if conn, err := pgx.ConnectConfig(ctx, leaked.Config()); err == nil {
			_ = conn.Close(ctx)
			t.Error("the database outlived its test")
		}
	})
	leaked, err := pgx.Connect(t.Context(), dbtest.URL(t))
	if err != nil {
		t.Fatal(err)
	}
}
