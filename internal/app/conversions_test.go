package app_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

const announce = "announce_conversion"

func putJSON(t *testing.T, app *apptest.App, path string, body object) gjson.Result {
	t.Helper()
	status, reply := app.Try(http.MethodPut, path, body)
	if status != http.StatusOK {
		t.Fatalf("PUT %s: %d %s", path, status, reply.Raw)
	}
	return reply
}

func tellMeta(t *testing.T, app *apptest.App, events object) {
	t.Helper()
	putJSON(t, app, "/channels/"+app.ChannelID+"/conversion-settings", object{"enabled": true, "events": events})
}

func clickAd(customer *apptest.Customer, ad, headline string) {
	message := customer.Text("I saw your ad")
	message["referral"] = object{"source_type": "ad", "source_id": ad, "headline": headline, "ctwa_clid": "click-" + ad}
	customer.Sends(message)
}

// convert reports an event for the App's customer, and gives the newest conversion once it is announced.
func convert(app *apptest.App, event object) gjson.Result {
	app.Drain()
	app.Post("/events", object{"phone": app.Customer.Phone, "event": event})
	waitJobs(app, announce)
	return app.Get("/conversions").Get("items.0")
}

func TestConversionKeepsTheLatestAdOfSevenDays(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	clickAd(app.Customer, "1", "Bread")
	clickAd(app.Customer, "2", "Cake")
	app.Exec(`UPDATE episodes SET started_at = started_at - interval '6 days'`)
	app.Drain()
	app.Customer.SetStatus("resolved")
	app.Customer.Says("back again")
	wantJSON(t, convert(app, object{"name": "lead"}), "[ad.source_id,meta]", `["2"]`)
	app.Exec(`UPDATE episodes SET started_at = started_at - interval '2 days'`)
	tellMeta(t, app, object{})
	wantJSON(t, convert(app, object{"name": "lead"}), "[name,ad,meta]", `["lead"]`)
	wantEqual(t, "told to Meta", len(app.WhatsApp.Graph.Conversions()), 0)
}

func TestMetaIsToldOnceUnderItsOwnNames(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	status, reply := app.Try(http.MethodPut, "/channels/"+app.ChannelID+"/conversion-settings", object{"enabled": true, "events": object{"quote": "Quote"}})
	wantEqual(t, "status", status, http.StatusUnprocessableEntity)
	wantIn(t, reply.Raw, "events.quote")
	status, _ = app.NewTenant().Try(http.MethodPut, "/channels/"+app.ChannelID+"/conversion-settings", object{"enabled": true})
	wantEqual(t, "another tenant's status", status, http.StatusNotFound)

	tellMeta(t, app, object{"quote": "QualifiedLead", "lead": ""})
	clickAd(app.Customer, "7", "Cake")
	graph := app.WhatsApp.Graph
	wantJSON(t, convert(app, object{"name": "quote"}), "meta", `{"state":"sent","event":"QualifiedLead"}`)
	wantJSON(t, convert(app, object{"name": "lead"}), "meta.state", `"skipped"`)

	graph.NextConversions(whatsapptest.Outcome{Code: 200})
	refused := convert(app, object{"name": "purchase", "value": 1})
	wantJSON(t, refused, "meta.state", `"failed"`)
	wantIn(t, refused.Get("meta.error").Str, "whatsapp_business_manage_events")

	graph.NextConversions(whatsapptest.Outcome{Code: 4})
	wantJSON(t, convert(app, object{"name": "purchase", "value": 2}), "meta", `{"state":"sent","event":"Purchase"}`)

	graph.NextConversions(whatsapptest.Outcome{HangUp: true})
	wantJSON(t, convert(app, object{"name": "purchase", "value": 3}), "meta.state", `"unconfirmed"`)

	for _, conversion := range app.Get("/conversions").Get("items.#.id").Array() {
		runJobs(app, 3, announce, fmt.Sprintf(`{"tenant":%q,"conversion":%s}`, app.ID, conversion.Raw))
	}
	wantEqual(t, "told to Meta", graph.Conversions(), []whatsapptest.Conversion{
		{Name: "QualifiedLead", ClickID: "click-7"},
		{Name: "Purchase", ClickID: "click-7", Currency: "BRL", Value: 2},
		{Name: "Purchase", ClickID: "click-7", Currency: "BRL", Value: 3},
	})
}
