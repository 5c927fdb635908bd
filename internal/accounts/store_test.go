package accounts_test

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/id"
)

// sqlPeople makes a member of the tenant, an operator and someone with no place, each with a live session and a dead one.
const sqlPeople = `
WITH t AS (INSERT INTO tenants (id, name) VALUES ($1, 'Aurora')),
     u AS (INSERT INTO users (id, email, name, locale, password, verified, operator)
           SELECT gen_random_uuid(), n, n, 'en', '', true, n = 'operator' FROM unnest('{member,operator,nobody}'::text[]) n RETURNING id, name),
     m AS (INSERT INTO memberships (tenant_id, user_id, role) SELECT $1, id, 'owner' FROM u WHERE name = 'member')
INSERT INTO sessions (hash, user_id, used_at)
SELECT uuid_send(gen_random_uuid()), id, now() - idle FROM u, unnest('{1 day,15 days}'::interval[]) idle`

const sqlSeen = `SELECT string_agg(name, ' ' ORDER BY name) || ', sessions: ' || (SELECT count(*) FROM sessions) FROM users`

func TestWhatATenantSeesAndWhatIsForgotten(t *testing.T) {
	t.Parallel()
	ctx, tenant := t.Context(), id.New[id.Tenant]()
	database, err := db.Open(ctx, dbtest.URL(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(database.Close)
	if _, err := database.AcrossTenants().Exec(ctx, sqlPeople, tenant); err != nil {
		t.Fatal(err)
	}
	var seen string
	err = database.InTenant(ctx, tenant, func(tx pgx.Tx) error { return tx.QueryRow(ctx, sqlSeen).Scan(&seen) })
	if err != nil || seen != "member, sessions: 0" {
		t.Errorf("the tenant sees %q, %v", seen, err)
	}
	if err := accounts.NewStore(database, nil, "", nil).Forget(ctx); err != nil {
		t.Fatal(err)
	}
	if err := database.AcrossTenants().QueryRow(ctx, sqlSeen).Scan(&seen); err != nil || seen != "member operator, sessions: 2" {
		t.Errorf("what is left is %q, %v", seen, err)
	}
}
