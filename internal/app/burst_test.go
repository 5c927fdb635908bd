package app_test

import (
	"fmt"
	"net/http"
	"syscall"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func TestBurstGetsOneAnswer(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"burst_window_ms": 60_000}))
	for _, text := range []string{"hi", "my order", "1042"} {
		app.Customer.Says(text)
		app.Elapse(40 * time.Second)
	}
	app.Elapse(20 * time.Second)
	app.Drain()
	app.WhatsApp.WantSent("Re: 1042")
	asked := app.Model.Requests()
	wantEqual(t, "asked", asked[len(asked)-1].Texts(models.User), []string{"hi", "my order", "1042"})
}

func TestBurstAfterResolvedGetsOneAnswer(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"burst_window_ms": 60_000}))
	app.Customer.Says("thanks")
	app.Customer.SetStatus("resolved")
	app.Elapse(time.Hour)
	for _, text := range []string{"hi", "one more thing"} {
		app.Customer.Says(text)
		app.Elapse(30 * time.Second)
	}
	app.Elapse(time.Minute)
	app.Drain()
	app.WhatsApp.WantSent("Re: one more thing")
}

func TestEndlessBurstIsStillAnswered(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"burst_window_ms": 60_000}))
	for i := range 30 { // never a whole window's pause
		app.Customer.Says(fmt.Sprint(i))
		app.Elapse(20 * time.Second)
	}
	app.Drain()
	app.WhatsApp.WantSent("Re: 29")
}

func TestModelThinksDuringTheWindowAndActsWhenItCloses(t *testing.T) {
	t.Parallel()
	for name, first := range map[string]apptest.Reply{"reply": says("Done."), "call": calls("charge", `{}`)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t, apptest.Agent(object{"burst_window_ms": 60_000, "timeout_ms": 1000}))
			early := app.Model.Hold()
			app.Model.Always(says("Done."))
			app.Customer.Says("charge me")
			early.WaitStarted()
			early.Answer(first)
			time.Sleep(1200 * time.Millisecond) // past timeout_ms, which leaves the window out
			app.MCP.Tool("charge").Want(0)
			app.WhatsApp.WantSent()

			app.Elapse(time.Minute)
			app.Drain()
			app.WhatsApp.WantSent("Done.")
			app.MCP.Tool("charge").Want(len(first.Calls))
			app.Model.Want(1 + len(first.Calls))
		})
	}
}

func TestWhatOvertakesAnEarlyAnswerDiscardsIt(t *testing.T) {
	t.Parallel()
	answers := map[string]apptest.Reply{"reply": says("Two it is."), "call": calls("charge", `{}`), "failure": apptest.Fails(http.StatusBadRequest, "no")}
	for name, first := range answers {
		for _, by := range []string{"message", "edit", "takeover"} {
			t.Run(name+" by "+by, func(t *testing.T) {
				t.Parallel()
				app := apptest.New(t, apptest.Agent(object{"burst_window_ms": 60_000}))
				early, asked := app.Model.Hold(), app.Customer.Text("two loaves")
				app.Customer.Sends(asked)
				early.WaitStarted()
				early.Answer(first)
				want := []string{"Re: three loaves"}
				switch by {
				case "message":
					app.Customer.Says("three loaves")
				case "edit":
					app.Customer.Sends(app.Customer.Message("edit", object{"original_message_id": asked["id"], "message": object{"type": "text", "text": object{"body": "three loaves"}}}))
				default:
					app.Customer.SetStatus("human")
					want = nil
				}
				app.Elapse(time.Minute)
				app.Drain()
				app.MCP.Tool("charge").Want(0)
				app.WhatsApp.WantSent(want...)
			})
		}
	}
}

func TestATurnStartsEarlyThreeTimesAtMost(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"burst_window_ms": 60_000}))
	for i := range 3 {
		early := app.Model.Hold()
		app.Customer.Says(fmt.Sprint(i))
		early.WaitStarted()
	}
	for i := range 5 {
		app.Customer.Says(fmt.Sprint("more ", i))
	}
	app.Until("the turn waits for the window", func() bool { return app.Count("work WHERE worker_id IS NULL") == 1 })
	app.Elapse(time.Minute)
	app.Drain()
	app.WhatsApp.WantSent("Re: more 4")
	app.Model.Want(4)
	trace := app.Customer.Trace()
	wantJSON(t, trace, "steps.#.dropped", `[true,true,true]`)
	var wasted int64
	for _, step := range trace.Get("steps.#(dropped==true)#.usage.input").Array() {
		wasted += step.Int()
	}
	if reported := app.Get("/reports?by=day").Get("total.discarded_tokens").Int(); wasted == 0 || reported != wasted {
		t.Errorf("the calls that were cut short took %d tokens, and the report has %d", wasted, reported)
	}
}

func TestAnEarlyCallIsMadeOnceOrNotAtAll(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		meanwhile func(*apptest.App, *apptest.Process)
		charges   int
	}{
		"a suspension": {func(app *apptest.App, _ *apptest.Process) {
			suspendTenant(app)
			app.Elapse(time.Minute)
			app.Drain()
			app.Customer.WantStatus("waiting", "suspended")
		}, 0},
		"an erasure": {func(app *apptest.App, _ *apptest.Process) { app.Delete(app.Customer.Path()) }, 0},
		"a killed worker": {func(app *apptest.App, worker *apptest.Process) {
			app.Model.Next(calls("charge", `{}`))
			worker.Kill()
			app.StartWorker()
			app.Until("another worker thinks", func() bool { return len(app.Model.Requests()) == 2 })
		}, 1},
		"a stopping worker": {func(_ *apptest.App, worker *apptest.Process) { worker.Signal(syscall.SIGTERM) }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t, apptest.NoWorker(), apptest.Agent(object{"burst_window_ms": 60_000}))
			worker, early := app.StartProcess(), app.Model.Hold()
			app.Model.Always(says("Done."))
			app.Until("the worker has started", worker.Started)
			app.Customer.Says("charge me")
			early.WaitStarted()
			early.Answer(calls("charge", `{}`))
			test.meanwhile(app, worker)
			app.MCP.Tool("charge").Want(0)
			app.Elapse(time.Minute)
			app.Drain()
			app.MCP.Tool("charge").Want(test.charges)
			app.WhatsApp.Want(test.charges)
		})
	}
}
