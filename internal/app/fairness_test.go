package app_test

import (
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
)

func TestTurnsPastTheLimitQueueAndHoldBackNobodyElse(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Exec(`UPDATE tenants SET limits = limits || '{"concurrent_turns": 2}'`)
	other := app.NewTenant()
	first, second := app.Model.Hold(), app.Model.Hold()
	app.NewCustomer().Says("1")
	first.WaitStarted()
	app.NewCustomer().Says("2")
	second.WaitStarted()
	for _, text := range []string{"3", "4"} {
		app.NewCustomer().Says(text)
	}
	app.Customer.Says("5")

	other.Customer.Says("hello")
	app.Post("/messages", object{"conversation_id": app.Customer.Conversation().Get("id").Str, "element": object{"type": "text", "text": "One moment."}})
	app.Until("what needs no slot is sent", func() bool { return app.Count("messages WHERE element IS NOT NULL AND wamid <> ''") == 2 })
	app.Model.Want(2)

	first.Answer(says("One."))
	app.Until("one slot has served the line", func() bool { return app.Count("work") == 1 })
	second.Answer(says("Two."))
	app.Drain()
	if owed := app.Count("conversations WHERE status = 'bot' AND asked_seq > answered_seq"); owed > 0 {
		t.Errorf("%d customers have no answer", owed)
	}
}
