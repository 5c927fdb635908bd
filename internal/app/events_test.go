package app_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func TestEventAppliesAllOfItsKeysOrNone(t *testing.T) {
	t.Parallel()
	app := inAPIMode(t)
	event := func(status string) object {
		return object{"phone": app.Customer.Phone, "event": object{"name": "booking", "id": "b-1"},
			"atalia": object{"send": object{"type": "text", "text": "Booked."}, "tags": object{"add": []string{"booked"}}, "status": status}}
	}
	wantRefused(t, app.Client, "POST", "/events", event("no such status"), 422, "status")
	wantRefused(t, app.Client, "POST", "/events", object{"phone": app.Customer.Phone}, 422, "at least one")
	wantOneFirst(t, postAtOnce(t, app, 4, "/events", "b-1", event("resolved")))
	app.Drain()
	app.WhatsApp.WantSent("Booked.")
	wantJSON(t, app.Customer.Conversation(), "[status,tags]", `["resolved",["booked"]]`)
	wantJSON(t, app.Get("/conversions"), "items.#.name", `["booking"]`)
	wantIn(t, app.Post("/events", object{"phone": app.Customer.Phone, "prompt": "Say hi."}).Get("warnings").Raw, "no agent")
}

func TestPaidPixIsConfirmedAndCountedOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("charge", `{}`), says("Here it is."))
	app.MCP.Tool("charge").Next(returns(`{"atalia":{"send":` + pix + `}}`))
	app.Customer.Asks("I will take it")
	wantRefused(t, app.Client, "POST", "/events", object{"reference": "ped-43", "paid": true}, 404, "reference")
	wantRefused(t, app.NewTenant().Client, "POST", "/events", object{"reference": "ped-42", "paid": true}, 404, "reference")
	wantOneFirst(t, postAtOnce(t, app, 6, "/events", "", object{"reference": "ped-42", "paid": true}))
	app.Drain()

	references := map[string]string{}
	for _, send := range app.WhatsApp.Want(3) {
		references[send.Kind()] = send.Body.Get("interactive.action.parameters.reference_id").Str
	}
	wantIn(t, references["order_details"], "ped-42")
	wantEqual(t, "the paid order", references["order_status"], references["order_details"])
	wantJSON(t, app.Get("/conversions"), "items.#.[name,external_id,value,tool]", `[["purchase","ped-42",55,"charge"]]`)
}

func TestPixThatIsPaidIsNeverAskedForAgain(t *testing.T) {
	t.Parallel()
	app := inAPIMode(t)
	app.WhatsApp.Next(apptest.Fate{Code: 131057})
	charge := messagePath(app.Post("/messages", object{"phone": app.Customer.Phone, "element": json.RawMessage(pix)}))
	waitState(t, app, 1, "parked")
	app.Post("/events", object{"reference": "ped-42", "paid": true, "paid_text": "Paid."})
	app.Drain()
	app.WhatsApp.WantSent("<order_details>", "Paid.")
	wantRefused(t, app.Client, "POST", charge+"/resend", nil, 409, "paid")
}

func TestPaymentAfterTheWindowStillCounts(t *testing.T) {
	t.Parallel()
	app := inAPIMode(t)
	app.Post("/messages", object{"phone": app.Customer.Phone, "element": json.RawMessage(pix)})
	app.Drain()
	app.Elapse(25 * time.Hour)
	wantIn(t, app.Post("/events", object{"reference": "ped-42", "paid": true}).Get("warnings").Raw, "24 hours")
	app.Drain()
	app.WhatsApp.WantSent("<order_details>")
	wantEqual(t, "conversions", app.Count("conversions"), 1)
}

func TestPromptHasTheAgentSpeakUnlessAPersonHasTheConversation(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Customer.Asks("hello")
	app.Customer.SetStatus("resolved")
	hooks := newReceiver(t, app, app.Tenant, 200)
	app.Model.Next(says("It has shipped."))
	app.Post("/events", object{"phone": app.Customer.Phone, "prompt": "Order 42 left the depot."})
	app.Drain()
	prompt := app.Model.Want(2)[1]
	wantIn(t, prompt.Last(models.User)+prompt.Last(models.System), "Order 42 left the depot.")

	app.Customer.SetStatus("human")
	wantIn(t, app.Post("/events", object{"phone": app.Customer.Phone, "prompt": "Again."}).Get("warnings").Raw, "with people")
	app.Drain()
	app.WhatsApp.WantSent("Re: hello", "It has shipped.")
	waitDeliveries(app, 0, "state = 'pending'")
	for _, h := range hooks.wait(1) {
		wantNotIn(t, h.Raw, "depot")
	}
}

func TestEventsStatusLeavesNoCustomerUnanswered(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	report := func(status string) string {
		return app.Post("/events", object{"phone": app.Customer.Phone, "atalia": object{"status": status}}).Raw
	}
	app.Customer.Says("I paid. When does it come?")
	wantIn(t, report("resolved"), "yet to answer")

	app.WhatsApp.Next(apptest.Fate{Code: 131026})
	app.StartWorker()
	app.Drain()
	app.Customer.WantStatus("waiting", "undeliverable")
	report("bot")
	app.Drain()
	app.WhatsApp.Want(2)
}
