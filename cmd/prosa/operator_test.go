package main

import (
	"regexp"
	"testing"

	"github.com/prosahq/prosa/internal/app"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/secrets"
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
