//go:build unix

package app_test

import (
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
)

func TestFrozenWorkerWakesToFindItsLeasesGone(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	frozen := app.StartProcess()
	replying, calling := app.Model.Hold(), app.Model.Hold()
	app.Customer.Says("a")
	replying.WaitStarted()
	app.NewCustomer().Says("b")
	calling.WaitStarted()

	app.Model.Next(calls("book", `{}`))
	booking := app.MCP.Tool("book").Hold()
	app.NewCustomer().Says("c")
	booking.WaitStarted()

	send := app.WhatsApp.Hold()
	app.NewCustomer().Says("d")
	sent := send.WaitStarted()
	sent.Report("sent")

	thaw := frozen.Freeze()
	app.Model.Always(says("fresh"))
	other := app.StartWorker()
	app.Drain()
	other.Stop()
	replying.Answer(says("stale"))
	calling.Answer(calls("charge", `{}`))
	booking.Answer(sending("stale", `,"final":true`))
	send.Answer(apptest.Fate{Code: 131026})
	thaw()

	// It is a worker like any other again.
	app.Customer.Asks("e")
	frozen.Stop()
	app.WhatsApp.WantSent("Re: d", "fresh", "fresh", "fresh", "fresh")
	app.MCP.Tool("charge").Want(0)
	wantJSON(t, app.Get("/conversations"), "items.#.status", `["bot","bot","bot","bot"]`)
}
