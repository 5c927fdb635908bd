package app_test

import (
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func TestTakeoverBeforeTheTurn(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker()) // one would start thinking at once
	app.Customer.Says("hello")
	app.Customer.SetStatus("human")
	app.StartWorker()
	app.Drain()
	app.Customer.Asks("anyone?")
	app.Model.Want(0)
	app.Customer.WantStatus("human", "")
}

func TestTakeoverDuringTheModel(t *testing.T) {
	t.Parallel()
	for name, reply := range map[string]apptest.Reply{"reply": says("It ships today."), "call": calls("charge", `{}`), "refusal": {Refusal: "No."}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			turn := app.Model.Hold()
			app.Customer.Says("Where is my order?")
			turn.WaitStarted()
			app.Customer.SetStatus("resolved")
			turn.Answer(reply)
			app.Drain()
			app.WhatsApp.WantSent()
			app.MCP.Tool("charge").Want(0)
			app.Customer.WantStatus("resolved", "")
			wantJSON(t, app.Customer.Trace(), "outcome", `"interrupted"`)
		})
	}
}

func TestTakeoverCutsTheModelShort(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	turn := app.Model.Hold()
	app.Customer.Says("hello")
	turn.WaitStarted()
	app.Customer.SetStatus("human")
	turn.WaitAbandoned()
	app.Drain()
	app.WhatsApp.WantSent()
}

func TestTakeoverDuringAToolKeepsTagsConversionsAndDrafts(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("charge", `{}`))
	call := app.MCP.Tool("charge").Hold()
	app.Customer.Says("I want to pay")
	call.WaitStarted()
	app.Customer.SetStatus("human")
	call.Answer(returns(`{"atalia":{"send":` + pix + `,"final":true,"status":"bot","tags":["pix"]},"event":{"name":"purchase","value":55}}`))
	app.Drain()

	app.WhatsApp.WantSent()
	wantJSON(t, app.Customer.Conversation(), "[status,tags]", `["human",["pix"]]`)
	wantJSON(t, app.Get("/conversions"), "items.#.name", `["purchase"]`)
	wantJSON(t, app.Customer.Messages(), "#.state", `["received","draft"]`)

	// The draft stays one, and the model learns that it never went.
	app.Customer.SetStatus("bot")
	app.Drain()
	app.WhatsApp.WantSent("Re: I want to pay")
	wantIn(t, app.Model.Want(2)[1].Last(models.Assistant), "did not reach the customer")
}

func TestTakeoverDuringASendStopsTheRest(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("lookup", `{}`), says("three"))
	app.MCP.Tool("lookup").Next(returns(`{"atalia":{"send":[{"type":"text","text":"one"},{"type":"text","text":"two"}]}}`))
	send := app.WhatsApp.Hold()
	app.Customer.Says("count")
	send.WaitStarted()
	app.Customer.SetStatus("human")
	send.Answer(apptest.Delivered)
	app.Drain()
	app.WhatsApp.WantSent("one")
	wantJSON(t, app.Customer.Messages(), "#.state", `["received","delivered","draft","cancelled"]`)
}

func TestTakeoverEndsRetriesAndHandingBackAnswersAgain(t *testing.T) {
	t.Parallel()
	for name, fate := range map[string]apptest.Fate{"rate limit": {Code: 80007}, "lost answer": {HangUp: true}, "refusal": {Code: 131009}} {
		for _, when := range []string{"during the send", "after it"} {
			t.Run(name+"/"+when, func(t *testing.T) {
				t.Parallel()
				app := apptest.New(t)
				app.Model.Next(says("stale"), says("fresh"))
				send := app.WhatsApp.Hold()
				app.Customer.Says("hello")
				send.WaitStarted()
				if when == "after it" {
					send.Answer(fate)
					app.Elapse(0)
					app.Customer.SetStatus("human")
				} else {
					app.Customer.SetStatus("human")
					send.Answer(fate)
				}
				app.Elapse(time.Hour)
				app.Drain()
				app.WhatsApp.WantSent("stale")
				app.Customer.WantStatus("human", "")

				app.Customer.SetStatus("bot")
				app.Drain()
				app.WhatsApp.WantSent("stale", "fresh")
			})
		}
	}
}

func TestHandingBackAtOnceDoesNotReviveTheReply(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	turn := app.Model.Hold()
	app.Customer.Says("hello")
	turn.WaitStarted()
	app.Customer.SetStatus("human")
	app.Customer.SetStatus("bot")
	turn.Answer(says("stale"))
	app.Drain()
	app.WhatsApp.WantSent("Re: hello")
}

func TestHandingBackAnswersOnlyWhatIsUnanswered(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Customer.Asks("one")
	app.Customer.SetStatus("human")
	app.Customer.SetStatus("bot")
	app.Drain()
	app.WhatsApp.WantSent("Re: one")

	app.Customer.SetStatus("waiting")
	app.Customer.Asks("two")
	app.Customer.Asks("three")
	app.Customer.SetStatus("bot")
	app.Drain()
	app.WhatsApp.WantSent("Re: one", "Re: three")

	app.Customer.SetStatus("resolved")
	app.Customer.Asks("four")
	app.WhatsApp.WantSent("Re: one", "Re: three", "Re: four")
	app.Customer.WantStatus("bot", "")
}

func TestOwnerTypingInThePhoneAppTakesOver(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	turn := app.Model.Hold()
	app.Customer.Says("hello")
	turn.WaitStarted()
	echo := app.Customer.Text("I am here.")
	echo["to"] = app.Customer.Phone
	change := app.Change(object{"message_echoes": []object{echo}})
	change["field"] = "smb_message_echoes"
	app.Deliver(app.Webhook(change))
	turn.Answer(says("stale"))
	app.Drain()
	app.Customer.WantStatus("human", "")
	app.Customer.SetStatus("bot")
	app.Drain()
	app.WhatsApp.WantSent()
}

func TestQuickHandBackNeverEndsInSilence(t *testing.T) {
	t.Parallel()
	for name, fate := range map[string]apptest.Fate{"rate limit": {Code: 80007}, "lost answer": {HangUp: true}, "undeliverable": {Code: 131026}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			app.Model.Next(calls("lookup", `{}`), says("two"))
			app.MCP.Tool("lookup").Next(sending("one", ""))
			send := app.WhatsApp.Hold()
			app.Customer.Says("hello")
			send.WaitStarted()
			app.Customer.SetStatus("human")
			app.Customer.SetStatus("bot")
			send.Answer(fate)
			app.Elapse(time.Hour)
			app.Drain()
			if app.Customer.Conversation().Get("status").Str != "waiting" {
				app.WhatsApp.WantSent("one", "Re: hello")
			}
		})
	}
}

func TestHandingBackAnswersAMessageThatTheLastReplyHadNotSeen(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("charge", `{}`))
	charging, sendingReceipt := app.MCP.Tool("charge").Hold(), app.WhatsApp.Hold()
	app.WhatsApp.Next(apptest.Fate{Code: 131056})
	app.Customer.Says("charge me")
	charging.WaitStarted()
	app.Customer.Says("and the pie?")
	charging.Answer(sending("Your receipt", `,"final":true`))
	sendingReceipt.Answer(apptest.Delivered)
	waitState(t, app, 1, "parked")
	app.Customer.SetStatus("human")
	app.Customer.SetStatus("bot")
	app.Drain()
	app.WhatsApp.WantSent("Your receipt", "Re: and the pie?", "Re: and the pie?") // the first of the two was refused
}
