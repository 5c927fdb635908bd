package app_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"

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
