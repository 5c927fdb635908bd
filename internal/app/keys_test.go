package app_test

import (
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	prosa "github.com/prosahq/prosa/internal/app"
	"github.com/prosahq/prosa/internal/apptest"
)

// notSealed are the columns of bytes that owe nothing to PROSA_SECRET_KEY.
var notSealed = []string{
	"agenda_settings.feed_hash", "api_keys.hash", "consents.digest", "files.link_hash", "links.hash", "mcp_sign_ins.state_hash",
	"requests.digest", "sessions.hash", "throttles.key",
	"file_chunks.data", "knowledge_sketches.signs", "knowledge_sources.content", "knowledge_terms.postings", "knowledge_vectors.vector",
	"river_job.unique_key",
}

func TestEveryColumnOfBytesIsResealedOrKnownNotToBeSealed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	config, err := prosa.ConfigFrom(app.Vacate())
	wantEqual(t, "the settings", err, nil)
	opened, err := prosa.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	known := slices.Clone(notSealed)
	for _, column := range opened.SealedColumns() {
		known = append(known, column.Table+"."+column.Name)
	}
	rows, _ := app.DB.Query(t.Context(), `
SELECT table_name || '.' || column_name FROM information_schema.columns WHERE table_schema = current_schema() AND udt_name IN ('bytea', '_bytea')`)
	columns, err := pgx.CollectRows(rows, pgx.RowTo[string])
	wantEqual(t, "listing the columns", err, nil)
	for _, column := range columns {
		if !slices.Contains(known, column) {
			t.Errorf("add %s to App.SealedColumns if it is sealed, or a new key would lose it; and if not, to notSealed", column)
		}
	}
	for _, column := range known {
		if !slices.Contains(columns, column) {
			t.Errorf("there is no column %s", column)
		}
	}
}
