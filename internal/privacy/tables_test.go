package privacy

import (
	"regexp"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
)

// sqlSchema describes each table that has a tenant: its columns, and the tables whose deletions cascade to it.
const sqlSchema = `
WITH RECURSIVE cascades (child, parent) AS (
    SELECT conrelid, confrelid FROM pg_constraint WHERE confdeltype = 'c'
    UNION SELECT unnest('{messages,work,turns,journal}'::regclass[])::oid, tgrelid FROM pg_trigger WHERE tgname = 'erase_rows'
    UNION SELECT c.child, k.confrelid FROM cascades c JOIN pg_constraint k ON k.conrelid = c.parent AND k.confdeltype = 'c')
SELECT relname::text, array_agg(attname::text) FILTER (WHERE atttypid <> 'bytea'::regtype), ARRAY(SELECT parent::regclass::text FROM cascades WHERE child = t.oid)
FROM pg_class t JOIN pg_attribute ON attrelid = t.oid AND attnum > 0 AND NOT attisdropped
WHERE relkind IN ('r', 'p') AND relnamespace = current_schema()::regnamespace
GROUP BY t.oid, relname HAVING relname = 'tenants' OR bool_or(attname = 'tenant_id')`

var secretName = regexp.MustCompile(`secret|password|token$|hash|api_key`)

// erasedByHand name a customer with no cascade from them, and have a statement of their own in a contact's erasure.
var erasedByHand = []string{"episodes", "conversions", "receipts"}

// derived name a customer, and only repeat or keep track of what is exported.
var derived = []string{"work", "receipts", "search_entries", "search_marks", "search_amendments", "conversation_tags"}

func TestEveryTableOfATenantIsAccountedFor(t *testing.T) {
	t.Parallel()
	database, err := db.Open(t.Context(), dbtest.URL(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(database.Close)
	rows, _ := database.AcrossTenants().Query(t.Context(), sqlSchema)
	schema, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
		Name             string
		Columns, Parents []string
	}])
	if err != nil {
		t.Fatal(err)
	}
	for _, found := range schema {
		at := slices.IndexFunc(tables, func(t table) bool { return t.name == found.Name })
		if at < 0 {
			t.Errorf("add %s to tables.go, to say how it is exported and erased", found.Name)
			continue
		}
		listed := tables[at]
		if listed.batch == 0 && !slices.Contains(found.Parents, "tenants") && found.Name != "tenants" && found.Name != "erased_objects" {
			t.Errorf("%s would outlive its tenant: give it a batch, or a foreign key that cascades", found.Name)
		}
		if slices.Contains(found.Columns, "conversation_id") || slices.Contains(found.Columns, "contact_id") {
			if !slices.Contains(found.Parents, "contacts") && !slices.Contains(erasedByHand, found.Name) {
				t.Errorf("%s would outlive its contact: give it a foreign key that cascades", found.Name)
			}
			if (listed.about == nil || listed.key == "") && !slices.Contains(derived, found.Name) {
				t.Errorf("%s is about customers: give it an about and a key, for their export", found.Name)
			}
		}
		for _, column := range found.Columns {
			if listed.key != "" && secretName.MatchString(column) && column != "old_secret_until" && !slices.Contains(listed.omit, column) {
				t.Errorf("%s.%s looks secret, and would be exported", found.Name, column)
			}
		}
	}
	if len(schema) != len(tables) {
		t.Errorf("tables.go lists %d tables, and the schema has %d", len(tables), len(schema))
	}
}
