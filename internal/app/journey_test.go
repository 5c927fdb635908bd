package app_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

func TestFromAnAdToAPaidPix(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, reminding)
	tellMeta(t, app, object{})
	putJSON(t, app, "/prices", object{"models": []object{mainModelPrice, {"model": "whisper-1", "currency": "BRL", "input": 1000, "output": 0}}})
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	app.Post("/webhook-endpoints", object{"url": receiver.URL, "events": []string{"conversion.created"}})

	app.Model.Next(says("Hello! What would you like?"))
	clickAd(app.Customer, "42", "Fresh bread")
	app.Drain()

	app.Model.Next(apptest.Reply{Raw: `{"text":"two loaves, please","usage":{"type":"duration","seconds":30}}`}, calls("lookup", `{}`), says("Pick one."))
	app.MCP.Tool("lookup").Next(returns(`{"atalia":{"send":{"type":"list","text":"Our loaves","button":"See them",
		"sections":[{"title":"Today","rows":[{"id":"rye","title":"Rye"},{"id":"corn","title":"Corn"}]}]}}}`))
	app.Customer.Sends(fileMessage(app, "audio", voiceType, "OggS speech"))
	app.Drain()

	app.Model.Next(calls("charge", `{"item":"rye"}`), says("Here is your Pix."))
	app.MCP.Tool("charge").Next(returns(`{"atalia":{"send":` + pix + `}}`))
	app.Customer.Sends(app.Customer.Message("interactive", object{"type": "list_reply", "list_reply": object{"id": "rye", "title": "Rye"}}))
	app.Drain()

	for range 2 { // a bank repeats its notices
		app.Post("/events", object{"reference": "ped-42", "paid": true, "atalia": object{"status": "resolved"}})
	}
	app.Drain()
	waitJobs(app, announce)

	wantIn(t, app.Model.Want(6)[5].Texts(models.User)[0], "Fresh bread")
	wantIn(t, app.Model.Want(6)[5].String(), "two loaves, please", "rye")
	app.WhatsApp.WantSent("Hello! What would you like?", "<list>", "Pick one.", "<order_details>", "Here is your Pix.", "<order_status>")
	wantJSON(t, app.Get("/conversions"), "items.#.[name,value,conversation_id,agent_id,tool,ad.source_id,meta.state]",
		`[["purchase",55,`+app.Customer.Conversation().Get("id").Raw+`,"`+app.AgentID+`","charge","42","sent"]]`)
	wantEqual(t, "told to Meta", app.WhatsApp.Graph.Conversions(),
		[]whatsapptest.Conversion{{Name: "Purchase", ClickID: "click-42", Currency: "BRL", Value: 55}})
	wantEqual(t, "webhooks", app.Count("webhook_deliveries WHERE type = 'conversion.created'"), 1)
	wantJSON(t, app.Get("/reports?by=ad"), "rows.#.[key,name,conversations,resolved_share,conversions,revenue,model_cost]",
		`[["42","Fresh bread",1,1,1,{"BRL":55},{"BRL":0.5,"USD":0.009}]]`)
}
