package app_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
)

func suspendTenant(app *apptest.App) {
	app.Operator.Post("/tenants/"+app.ID+"/suspend", object{"reason": "Unpaid since March"})
}

func resumeTenant(app *apptest.App) {
	app.Operator.Post("/tenants/"+app.ID+"/resume", nil)
	app.Drain()
}

func TestSuspendedTenantReceivesAndReadsButDoesNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Patch("/inbox/settings", object{"notices": object{"waiting": "Someone is coming."}})
	attendant, assistant, late := app.NewMember("attendant", "ana@aurora.example"), newAssistant(t, app, object{}), app.NewCustomer()
	spare := app.Post("/api-keys", object{"name": "Spare"}).Get("id").Str
	suspendTenant(app)
	late.Asks("yesterday")
	app.Elapse(25 * time.Hour)
	app.Customer.Asks("hello")
	app.Customer.Asks("anyone?")
	app.Customer.WantStatus("waiting", "suspended")
	app.Model.Want(0)
	app.WhatsApp.WantSent()

	chat := app.Customer.Conversation().Get("id").Str
	wantJSON(t, attendant.Want(http.StatusOK, http.MethodGet, "/tenant", nil), "suspension.reason", `"Unpaid since March"`)
	wantJSON(t, app.Get("/alerts"), "items.#.[kind,message]", `[["suspended","Unpaid since March"]]`)
	wantIn(t, attendant.Want(http.StatusForbidden, http.MethodPost, "/messages", object{"conversation_id": chat, "text": "Hi"}).Raw, "suspended")
	wantRefused(t, app.Client, http.MethodPatch, "/tenant", object{"name": "Other"}, http.StatusForbidden, "suspended")
	assistant.refused("send_message", justified(object{"conversation_id": chat, "text": "Hi"}), "suspended")
	app.Get("/reports.csv")
	app.Delete("/api-keys/" + spare)

	resumeTenant(app)
	app.WhatsApp.WantSent("Re: anyone?")
	app.Customer.WantStatus("bot", "")
	late.WantStatus("waiting", "window_closed")
	wantAlertKinds(t, app, `[]`)
	for _, log := range []string{app.Get("/audit-log").Raw, app.Operator.Get("/audit-log/installation").Raw} {
		wantIn(t, log, "suspend-tenant", "resume-tenant")
	}
}

func TestSuspensionStopsATurnAndRepeatsNoCall(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("charge", `{}`))
	charge := app.MCP.Tool("charge").Hold()
	app.Customer.Says("I'll take it")
	charge.WaitStarted()
	suspendTenant(app)
	charge.Answer(returns(`{"atalia":{"send":` + pix + `}}`))
	app.Until("the Pix is parked", func() bool { return app.Count("messages WHERE state = 'parked'") == 1 })
	app.Customer.WantStatus("waiting", "suspended")
	app.WhatsApp.WantSent()

	app.Model.Always(says("Here it is."))
	resumeTenant(app)
	sent := app.WhatsApp.Want(2)
	wantEqual(t, "after the Pix", sent[1].Text, "Here it is.")
	app.MCP.Tool("charge").Want(1)
}

func TestQueuedReplyOutlastsOnlyAShortSuspension(t *testing.T) {
	t.Parallel()
	for lasts, want := range map[time.Duration]string{10 * time.Minute: "Queued.", 2 * time.Hour: "Fresh."} {
		t.Run(lasts.String(), func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			app.Exec(`INSERT INTO channel_holds (tenant_id, channel_id, until) VALUES ($1, $2, now() + interval '5 minutes')`, app.ID, app.ChannelID)
			app.Model.Next(says("Queued."))
			app.Model.Always(says("Fresh."))
			app.Customer.Says("hello")
			app.Until("the reply is parked", func() bool { return app.Count("messages WHERE state = 'parked'") == 1 })
			suspendTenant(app)
			app.Elapse(lasts)
			app.Elapse(0) // until the outbox has looked again
			app.WhatsApp.WantSent()
			resumeTenant(app)
			app.WhatsApp.WantSent(want)
			app.Customer.WantStatus("bot", "")
		})
	}
}

func TestWhoWasPromisedAPersonStillWaitsAfterASuspension(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("charge", `{}`))
	app.MCP.Tool("charge").Next(returns(`{"atalia":{"status":"waiting"}}`))
	farewell := app.Model.Hold()
	app.Customer.Says("I was charged twice")
	farewell.WaitStarted()
	suspendTenant(app)
	app.Customer.Says("hello?") // which has the worker look at once
	app.Drain()
	resumeTenant(app)
	app.Customer.WantStatus("waiting", "tool")
}
