package app_test

import (
	"fmt"
	"testing"

	"github.com/prosahq/prosa/internal/app"
)

func environment() map[string]string {
	return map[string]string{"DATABASE_URL": "not opened", "PROSA_SECRET_KEY": "not read"}
}

func TestDefaultsAreSafe(t *testing.T) {
	t.Parallel()
	config, err := app.ConfigFrom(environment())
	wantEqual(t, "error", err, nil)
	wantEqual(t, "defaults", fmt.Sprintln(config.Addr, config.GraphURL, config.EgressAllow), "127.0.0.1:8080 https://graph.facebook.com []\n")
	wantIn(t, fmt.Sprint(app.Run(t.Context(), config, app.Roles{API: (*app.App).Serve})), "PROSA_OPERATOR_TOKEN")
}

func TestBadSettingsAreNamed(t *testing.T) {
	t.Parallel()
	for name, value := range map[string]string{
		"DATABASE_URL": "", "PROSA_SECRET_KEY": "", "PROSA_PUBLIC_URL": "prosa.example", "PROSA_GRAPH_URL": "ftp://graph.example",
		"PROSA_EGRESS_ALLOW": "10.0.0.0/8, intranet",
	} {
		settings := environment()
		settings[name] = value
		_, err := app.ConfigFrom(settings)
		wantIn(t, fmt.Sprint(err), name)
	}
}
