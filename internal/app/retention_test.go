package app_test

import (
	"net/http"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
)

// age makes all that there is so many days older, and has it looked at.
func age(app *apptest.App, days int) {
	app.Exec(`
WITH m AS (UPDATE messages SET created_at = created_at - make_interval(days => $1)),
     u AS (UPDATE turns SET started_at = started_at - make_interval(days => $1)),
     i AS (UPDATE images SET created_at = created_at - make_interval(days => $1)),
     c AS (UPDATE conversations SET expired_until = expired_until - make_interval(days => $1)),
     p AS (UPDATE retention_progress SET due_at = due_at - make_interval(days => $1))
UPDATE tenants SET created_at = created_at - make_interval(days => $1)`, days)
	runJob(app, "expire_messages")
}

func TestTracesExpireByDefaultAndMessagesDoNot(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	wantJSON(t, app.Get("/retention"), "@this", `{"message_days":0,"trace_days":90}`)
	keeper := app.NewTenant()
	keeper.Put("/retention", object{"message_days": 0, "trace_days": 0})
	keeper.Customer.Asks("hello")
	app.Model.Next(calls("lookup", `{}`), says("It shipped."))
	app.MCP.Tool("lookup").Next(returns("zqold"))
	app.Customer.Asks("my order?")
	old := "/turns/" + app.Customer.Trace().Get("id").Str
	age(app, 89)
	wantJSON(t, app.Get(old), "[expired,steps.#]", `[2]`)
	app.Customer.Asks("and now?")

	age(app, 2)
	wantJSON(t, app.Get(old), "[expired,steps,cost,prompt,input_tokens,messages.#.element.text]", `[true,[],null,200,["It shipped."]]`)
	wantJSON(t, app.Customer.Trace(), "[expired,steps.#]", `[1]`)
	wantJSON(t, keeper.Customer.Trace(), "[expired,steps.#]", `[1]`)
	wantEqual(t, "the tool's result", tablesWith(t, app, "zqold"), nil)
	app.Customer.Asks("thanks")
	wantIn(t, lastPrompt(app.Model).String(), "my order?")
	wantJSON(t, app.Post(app.Customer.Path()+"/tests", nil), "turns.#", "2")
}

func TestAConversationOutlivesItsMessages(t *testing.T) {
	t.Parallel()
	app, helper := newPlantation(t)
	ana := plant(t, app, helper, "zqanamark")
	app.Exec(sqlCrowd, app.ID, app.ChannelID, 1, 250, 1)
	app.Exec(sqlCrowd, app.ID, app.ChannelID, 205, 1, 1)
	ana.Says("never answered")
	app.Drain()
	wantRefused(t, app.Client, http.MethodPut, "/retention", object{"message_days": 6, "trace_days": 0}, http.StatusUnprocessableEntity, "7 or more")
	app.Put("/retention", object{"message_days": 30, "trace_days": 0})
	wantAt(t, app.Get("/audit-log"), "items.0.operation", "set-retention")
	figures := app.Get("/reports").Raw

	age(app, 31)
	for _, table := range []string{"messages", "journal", "files", "file_chunks", "images", "search_entries", "suggestions", "approvals", "activities", "charges"} {
		wantEqual(t, table, app.Count(table), 0)
	}
	wantEqual(t, "reports", app.Get("/reports").Raw, figures)
	wantJSON(t, ana.Messages(), "#", "0")
	wantJSON(t, ana.Trace(), "expired", "true")
	app.Deliver(ana.webhooks[0])

	asked := len(app.Model.Requests())
	ana.SetStatus("bot")
	app.Drain()
	app.Model.Want(asked)
	ana.Asks("again")
	wantJSON(t, ana.Messages(), "#.[content.text,element.text]", `[["again"],["Re: again"]]`)
	age(app, 29)
	wantJSON(t, ana.Trace(), "[expired,steps.#,messages.#]", `[1,1]`)
}

func TestNothingExpiresUnderAnOpenTurnOrApproval(t *testing.T) {
	t.Parallel()
	app, _ := awaitingStaff(t)
	app.Put("/retention", object{"message_days": 7, "trace_days": 1})
	app.Model.Next(calls("lookup", `{}`))
	turn := app.Model.Hold()
	app.NewCustomer().Says("my order?")
	turn.WaitStarted()
	kept := func() []int { return []int{app.Count("messages"), app.Count("journal")} }
	before := kept()
	age(app, 8)
	wantEqual(t, "while open", kept(), before)

	turn.Answer(says("It shipped."))
	app.ExpireApprovals()
	app.Drain()
	age(app, 8)
	wantEqual(t, "afterwards", kept(), []int{0, 0})
}
