package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func TestMessageWaitsForAWorker(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	app.Customer.Says("hello")
	app.Exec("DELETE FROM river_job") // a nudge may be lost
	app.StartWorker()
	app.Drain()
	app.WhatsApp.WantSent("Re: hello")
}

func TestTwoWorkersAnswerEachConversationInOrder(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.StartWorker()
	const customers, messages = 20, 8
	var talking sync.WaitGroup
	for range customers {
		customer := app.NewCustomer()
		talking.Go(func() {
			for i := range messages {
				customer.Says(fmt.Sprint(i))
			}
		})
	}
	talking.Wait()
	app.Drain()

	replies := map[string][]string{}
	for _, send := range app.WhatsApp.Requests() {
		replies[send.To] = append(replies[send.To], send.Text)
	}
	wantEqual(t, "customers answered", len(replies), customers)
	for _, texts := range replies {
		if !slices.IsSorted(texts) || len(slices.Compact(slices.Clone(texts))) != len(texts) || texts[len(texts)-1] != fmt.Sprint("Re: ", messages-1) {
			t.Errorf("a customer got %q", texts)
		}
	}
	wantEqual(t, "turns that overlap", app.Count(`turns a JOIN turns b USING (conversation_id)
		WHERE a.id <> b.id AND b.first_seq >= a.first_seq AND b.first_seq < a.last_seq`), 0)
}

func TestStoppingWorkerFinishesItsTurn(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	turn := app.Model.Hold()
	app.Customer.Says("hello")
	turn.WaitStarted()
	var stopping sync.WaitGroup
	stopping.Go(app.Worker.Stop)
	app.Until("the worker is stopping", func() bool { return app.Count("river_leader") == 0 })
	turn.Answer(says("Bye."))
	stopping.Wait()
	app.WhatsApp.WantSent("Bye.")
	wantEqual(t, "left behind", app.Count("work")+app.Count("workers"), 0)
}

func TestWorkerKilledDuringTheModel(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	doomed := app.StartProcess()
	app.Model.Next(calls("charge", `{}`))
	app.MCP.Tool("charge").Next(returns(`{"atalia":{"send":` + pix + `},"event":{"name":"purchase"}}`))
	turn := app.Model.Hold()
	app.Customer.Says("I want to pay")
	before := turn.WaitStarted()
	doomed.Kill()
	app.StartWorker()
	app.Drain()

	app.MCP.Tool("charge").Want(1)
	app.WhatsApp.WantSent("<order_details>", "Re: I want to pay")
	wantEqual(t, "the result, replayed", app.Model.Want(3)[2].Texts(models.ToolResult), before.Texts(models.ToolResult))
	wantJSON(t, app.Get("/conversions"), "items.#", "1")
}

func TestWorkerKilledDuringCallsRepeatsOnlyTheSafeOnes(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	doomed := app.StartProcess()
	app.Model.Next(calls("charge", `{}`).And("lookup", `{}`).And("book", `{}`), calls("charge", `{}`))
	charge, lookup, book := app.MCP.Tool("charge").Hold(), app.MCP.Tool("lookup").Hold(), app.MCP.Tool("book").Hold()
	app.Customer.Says("do it all")
	charge.WaitStarted()
	keys := map[string]string{"lookup": lookup.WaitStarted().Key, "book": book.WaitStarted().Key}
	doomed.Kill()
	app.StartWorker()
	app.Drain()

	app.MCP.Tool("charge").Want(1) // though the model asked again
	for tool, key := range keys {
		wantEqual(t, tool+"'s key", app.MCP.Tool(tool).Want(2)[1].Key, key)
	}
	wantIn(t, app.Model.Want(3)[1].Texts(models.ToolResult)[0], "unknown")
	app.WhatsApp.WantSent("Re: do it all")
	wantJSON(t, app.Customer.Trace(), "steps.0.calls.#.[status,attempts]", `[["unknown",1],["ok",2],["ok",2]]`)
}

func TestWorkerKilledDuringASend(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	doomed := app.StartProcess()
	first, second := app.WhatsApp.Hold(), app.WhatsApp.Hold()
	app.Customer.Says("arrived")
	arrived := first.WaitStarted()
	app.NewCustomer().Says("lost")
	second.WaitStarted()
	doomed.Kill()
	app.StartWorker()
	app.Elapse(0)
	arrived.Report("sent")
	app.Elapse(time.Minute)
	app.Drain()
	app.WhatsApp.WantSent("Re: arrived", "Re: lost", "Re: lost")
	app.Model.Want(2)
}

func TestSeveredConnectionsLoseAndRepeatNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	sever := func() {
		app.Exec(`SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND usename = user AND application_name = 'prosa'`)
	}
	app.Model.Next(calls("charge", `{}`))
	call, send := app.MCP.Tool("charge").Hold(), app.WhatsApp.Hold()
	app.Customer.Says("charge me")
	call.WaitStarted()
	sever()
	call.Answer(returns("charged"))
	send.WaitStarted()
	sever()
	send.Answer(apptest.Fate{})
	app.Drain()

	sever()
	hook := app.Webhook(app.Customer.Change(app.Customer.Text("thanks")))
	app.Until("the webhook is acknowledged", func() bool {
		status, _ := app.TryDeliver(hook, app.AppSecret)
		return status == http.StatusOK
	})
	app.Drain()
	app.MCP.Tool("charge").Want(1)
	wantEqual(t, "result", app.Model.Want(3)[1].Last(models.ToolResult), "charged")
	app.WhatsApp.WantSent("Re: charge me", "Re: thanks")
}
