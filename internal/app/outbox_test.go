package app_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
)

func TestUnconfirmedSendIsConfirmedByItsStatus(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.WhatsApp.Next(apptest.Fate{HangUp: true})
	app.Customer.Says("hello")
	app.Elapse(0)
	wantJSON(t, app.Customer.Messages(), "1.state", `"unconfirmed"`)
	send := app.WhatsApp.Want(1)[0]
	send.Report("sent")
	app.Drain()
	app.WhatsApp.WantSent("Re: hello")
	wantJSON(t, app.Customer.Messages(), "1.[state,wamid]", fmt.Sprintf(`["sent",%q]`, send.Wamid))
}

func TestUnconfirmedSendGoesAgainAheadOfLaterOnes(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.WhatsApp.Next(apptest.Fate{HangUp: true})
	app.Customer.Says("one")
	app.Elapse(0)
	app.Customer.Says("two")
	app.Elapse(time.Minute)
	app.Drain()
	app.WhatsApp.WantSent("Re: one", "Re: one", "Re: two")
}

func TestSendThatIsNeverConfirmedGoesToAPerson(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.WhatsApp.Always(apptest.Fate{HangUp: true})
	app.Customer.Says("hello")
	for range 3 {
		app.Elapse(time.Minute)
	}
	app.Drain()
	app.WhatsApp.Want(3)
	app.Customer.WantStatus("waiting", "undeliverable")
}

func TestParkedMessageHoldsBackOnlyItsConversation(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.WhatsApp.Next(apptest.Fate{Code: 131057})
	app.Customer.Says("one")
	waitState(t, app, 1, "parked")
	app.Customer.Says("two")
	app.NewCustomer().Says("other")
	app.Elapse(2 * time.Minute)
	app.Drain()
	app.WhatsApp.WantSent("Re: one", "Re: other", "Re: one", "Re: two")
}

func TestStatusesOnlyMoveForward(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	held := app.WhatsApp.Hold()
	app.Customer.Says("hello")
	send := held.WaitStarted()
	send.Report("read") // before Meta's own answer
	held.Answer(apptest.Fate{Statuses: []string{"delivered", "sent", "delivered"}})
	app.Drain()
	send.Fail(131016)
	app.Drain()
	app.WhatsApp.Want(1)
	wantJSON(t, app.Customer.Messages(), "1.state", `"read"`)
}

func TestFailedStatusIsActedOnOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.WhatsApp.Always(apptest.Fate{})
	app.Customer.Asks("hello")
	first := app.WhatsApp.Want(1)[0]
	first.Fail(131057)
	first.Report("sent")
	app.Elapse(2 * time.Minute)
	app.Drain()
	first.Fail(131057)
	app.Drain()
	second := app.WhatsApp.WantSent("Re: hello", "Re: hello")[1]
	app.Customer.WantStatus("bot", "")

	second.Fail(131026)
	wantJSON(t, app.Customer.Messages(), "1.[state,error_code]", `["failed",131026]`)
	app.Customer.WantStatus("waiting", "undeliverable")
}

func TestTurnsMessagesWaitForDeliveryButNotForEver(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.WhatsApp.Always(apptest.Fate{})
	app.Model.Next(calls("lookup", `{}`), says("two"))
	app.MCP.Tool("lookup").Next(sending("one", ""))
	second := func() int { return app.Count("messages WHERE seq = 3 AND retry_at IS NOT NULL AND state = 'queued'") }
	app.Customer.Says("count")
	app.Until("the second message waits for the first", func() bool { return second() == 1 })
	app.Drain()
	app.WhatsApp.WantSent("one", "two")
}

func TestRefusedPixGoesAsItsCode(t *testing.T) {
	t.Parallel()
	for _, when := range []string{"in the answer", "in a status"} {
		t.Run(when, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			app.Model.Next(calls("charge", `{}`))
			app.MCP.Tool("charge").Next(returns(`{"atalia":{"send":` + pix + `,"final":true}}`))
			if when == "in the answer" {
				app.WhatsApp.Next(apptest.Fate{Code: 134011})
				app.Customer.Asks("I want to pay")
			} else {
				app.WhatsApp.Next(apptest.Fate{})
				app.Customer.Asks("I want to pay")
				charge := app.WhatsApp.Want(1)[0]
				charge.Fail(2040)
				charge.Fail(2040)
				app.Drain()
			}
			app.WhatsApp.WantSent("<order_details>", "Your order", pixCode)
			app.Customer.WantStatus("bot", "")
		})
	}
}

func TestRefusedButtonsGoAsTextAndThenToAPerson(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.WhatsApp.Always(apptest.Fate{Code: 131009})
	app.Model.Next(calls("lookup", `{}`))
	app.MCP.Tool("lookup").Next(returns(`{"atalia":{"final":true,"send":{"type":"buttons","text":"Sure?","buttons":[{"id":"y","title":"Yes"}]}}}`))
	app.Customer.Asks("cancel it")
	app.WhatsApp.WantSent("<button>", "Sure?\n\n- Yes")
	app.Customer.WantStatus("waiting", "undeliverable")
}

func TestClosedWindowGoesToAPerson(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	late := app.Customer.Text("from yesterday")
	late["timestamp"] = time.Now().Add(-25 * time.Hour).Unix()
	app.Customer.Sends(late)
	app.Drain()
	app.Customer.WantStatus("waiting", "window_closed")

	refused := app.NewCustomer()
	app.WhatsApp.Next(apptest.Fate{Code: 131047})
	refused.Asks("refused")
	refused.WantStatus("waiting", "window_closed")

	parked := app.NewCustomer()
	app.WhatsApp.Next(apptest.Fate{Code: 80007})
	parked.Says("parked")
	app.Elapse(25 * time.Hour)
	app.Drain()
	parked.WantStatus("waiting", "window_closed")
	app.WhatsApp.WantSent("Re: refused", "Re: parked")
}

func TestMessageParkedOnAnExpiredTokenGoesOnceItIsReplaced(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.WhatsApp.SetToken(app.Tenant, "the-new-token")
	app.Customer.Says("hello")
	waitState(t, app, 1, "parked")
	app.Patch("/channels/"+app.ChannelID, object{"access_token": "the-new-token"})
	app.Elapse(time.Hour)
	app.Drain()
	app.WhatsApp.WantSent("Re: hello")
}

func TestRefusalsDoNotCountAsUnconfirmedSends(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.WhatsApp.Next(apptest.Fate{Code: 131057}, apptest.Fate{Code: 131057}, apptest.Fate{HangUp: true})
	app.Customer.Says("hello")
	for range 3 {
		app.Elapse(2 * time.Minute)
	}
	app.Drain()
	app.WhatsApp.Want(4)
	app.Customer.WantStatus("bot", "")
}
