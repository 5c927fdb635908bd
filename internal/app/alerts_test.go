package app_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/alerts"
	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/webhooks"
)

// watchAlerts gives a function that does the periodic job's work at once, and one that
// waits for the next event at the tenant's endpoint.
func watchAlerts(t *testing.T, app *apptest.App) (tend func(), next func() gjson.Result) {
	events := make(chan gjson.Result, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		events <- gjson.ParseBytes(body)
	}))
	t.Cleanup(receiver.Close)
	app.Post("/webhook-endpoints", object{"url": receiver.URL, "events": []string{"alert.opened", "alert.closed"}})
	database, err := db.Open(t.Context(), app.DB.Config().ConnString())
	wantEqual(t, "open", err, nil)
	t.Cleanup(database.Close)
	tend = func() {
		wantEqual(t, "tend", alerts.NewStore(database).Tend(t.Context()), nil)
		wantEqual(t, "publish", webhooks.PublishAlerts(t.Context(), database), nil)
	}
	return tend, func() gjson.Result {
		tend()
		app.Until("an event arrives", func() bool { return len(events) > 0 })
		return <-events
	}
}

func TestAProviderThatKeepsFailingRaisesAnAlert(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	tend, next := watchAlerts(t, app)
	app.Model.Next(apptest.Fails(http.StatusUnauthorized, "the key was revoked"))
	app.NewCustomer().Asks("Hello?")
	tend()
	wantEqual(t, "alerts after one failure", app.Count("alerts"), 0)

	app.Exec(`UPDATE provider_failures SET failing_since = failing_since - interval '2 minutes'`)
	opened := next()
	wantJSON(t, opened, "[type,data.kind,data.provider_id]", `["alert.opened","provider_failing","`+app.ProviderID+`"]`)
	wantIn(t, app.Get("/alerts").Get("items.0.message").Str, "Stand-in", "the key was revoked")

	app.NewCustomer().Asks("Hello?")
	wantJSON(t, next(), "[type,data.id]", `["alert.closed",`+opened.Get("data.id").Raw+`]`)
	tend()
	wantEqual(t, "deliveries", app.Count("webhook_deliveries"), 2)
}

func TestAServerThatKeepsFailingRaisesAnAlert(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	tend, next := watchAlerts(t, app)
	call := func(result apptest.Result) {
		app.Model.Next(calls("charge", `{}`))
		app.MCP.Tool("charge").Next(result)
		app.NewCustomer().Asks("Charge me")
	}
	down := apptest.Result{Status: http.StatusServiceUnavailable}
	call(down)
	app.Until("the server is failing", func() bool { return app.Count("mcp_states WHERE failing") == 1 })
	app.Exec(`UPDATE mcp_states SET failing_since = failing_since - interval '2 minutes', failed_at = failed_at - interval '2 minutes'`)
	tend()
	wantEqual(t, "alerts after one failure, long ago", app.Count("alerts"), 0)

	for range 4 {
		call(down)
	}
	app.Until("it has failed again", func() bool { return app.Count("mcp_states WHERE failed_at > failing_since") == 1 })
	opened := next()
	wantJSON(t, opened, "[type,data.kind,data.server_id]", `["alert.opened","server_failing","`+app.ServerID+`"]`)

	app.Delete("/alerts/" + opened.Get("data.id").Str)
	wantJSON(t, next(), "type", `"alert.closed"`)
	wantEqual(t, "alerts once dismissed", app.Count("alerts WHERE resolved_at IS NULL"), 0)

	app.Exec(`UPDATE mcp_states SET failed_at = now()`)
	wantJSON(t, next(), "type", `"alert.opened"`)
	app.Post("/mcp-servers/"+app.ServerID+"/sync", nil)
	wantJSON(t, next(), "type", `"alert.closed"`)
}

func TestAChannelsAlertReachesEndpoints(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	_, next := watchAlerts(t, app)
	app.WhatsApp.Always(apptest.Fate{Code: 190})
	app.Customer.Says("Hello?")
	waitState(t, app, 1, "parked")
	wantJSON(t, next(), "[type,data.kind,data.channel_id]", `["alert.opened","number_paused","`+app.ChannelID+`"]`)
}
