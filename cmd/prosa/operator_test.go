package main

import (
	"archive/zip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/app"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/secrets"
	"github.com/prosahq/prosa/internal/tenants"
)

func TestOperatorGetsASetupLink(t *testing.T) {
	t.Parallel()
	config, err := app.ConfigFrom(map[string]string{"DATABASE_URL": dbtest.URL(t), "PROSA_SECRET_KEY": secrets.NewKey()})
	if err != nil {
		t.Fatal(err)
	}
	link, err := app.SetupLink(t.Context(), config, "olga@prosa.example")
	if err != nil || !regexp.MustCompile(`^http://127\.0\.0\.1:8080/setup#\w{48}$`).MatchString(link) {
		t.Errorf("got %q, %v", link, err)
	}
	if _, err := app.SetupLink(t.Context(), config, "olga"); err == nil {
		t.Error("a name passed for an address")
	}
}

func TestOperatorExportsAndErasesATenant(t *testing.T) {
	t.Parallel()
	ctx, file := t.Context(), filepath.Join(t.TempDir(), "aurora.zip")
	environment := map[string]string{"DATABASE_URL": dbtest.URL(t), "PROSA_SECRET_KEY": secrets.NewKey()}
	database, err := db.Open(ctx, environment["DATABASE_URL"])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(database.Close)
	created, err := tenants.NewStore(database).Create(ctx, tenants.Input{Name: "Aurora"})
	if err != nil {
		t.Fatal(err)
	}
	tenant := created.ID.String()
	for _, step := range []struct {
		args    []string
		refusal string
	}{
		{[]string{"export", tenant}, "prosa help operator"},
		{[]string{"export", "Aurora", file}, "not a tenant's id"},
		{[]string{"export", tenant, file}, ""},
		{[]string{"export", tenant, file}, "exists"},
		{[]string{"erase", tenant, "Boreal"}, "not the tenant's name"},
		{[]string{"erase", tenant, "Aurora"}, ""},
		{[]string{"export", tenant, file + "2"}, "no such tenant"},
	} {
		if err := operate(ctx, environment, step.args); (err == nil) != (step.refusal == "") || err != nil && !strings.Contains(err.Error(), step.refusal) {
			t.Errorf("%v: got %v, want %q", step.args, err, step.refusal)
		}
	}
	if archive, err := zip.OpenReader(file); err != nil || archive.Close() != nil {
		t.Errorf("the export: %v", err)
	}
	if _, err := os.Stat(file + "2"); err == nil {
		t.Error("a failed export left a file")
	}
	var logged string
	err = database.AcrossTenants().QueryRow(ctx, `SELECT string_agg(actor_kind || ' ' || operation, ', ' ORDER BY id) FROM audit_log`).Scan(&logged)
	if err != nil || logged != "shell export-tenant, shell delete-tenant" {
		t.Errorf("the log has %q, %v", logged, err)
	}
}
