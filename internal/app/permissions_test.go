package app_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func TestPermissionModesAndTheirOverrides(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for _, c := range []struct {
		mode           string
		lookup, charge object
		// want is the status of a call to each. One that is denied is not offered, so it fails.
		want string
	}{
		{"full_access", nil, nil, `["ok","ok"]`},
		{"ask_writes", nil, nil, `["ok","waiting"]`},
		{"ask_always", nil, nil, `["waiting","waiting"]`},
		{"read_only", nil, nil, `["ok","failed"]`},
		{"full_access", object{"permission": "deny"}, object{"permission": "ask"}, `["failed","waiting"]`},
		{"ask_always", object{"permission": "allow"}, object{"permission": "deny"}, `["ok","failed"]`},
		{"read_only", object{"permission": "ask"}, object{"permission": "allow"}, `["waiting","ok"]`},
		{"read_only", object{"read_only": false}, object{"read_only": true}, `["failed","ok"]`},
		{"ask_writes", object{"read_only": false}, object{"read_only": true}, `["waiting","ok"]`},
	} {
		app.Patch("/agents/"+app.AgentID, object{"permission_mode": c.mode, "tools": app.Bindings(apptest.Lookup.With(c.lookup), apptest.Charge.With(c.charge))})
		app.Model.Next(calls("lookup", `{}`).And("charge", `{}`))
		customer := app.NewCustomer()
		customer.Asks(fmt.Sprint(c))
		wantJSON(t, customer.Trace(), "steps.0.calls.#.status", c.want)
	}
	app.MCP.Tool("lookup").Want(4)
	app.MCP.Tool("charge").Want(4)
}

func TestSwitchPinsOneServerInOneConversation(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Tools(apptest.Charge))
	second := app.Post("/mcp-servers", object{"name": "Stock", "url": app.NewMCP(apptest.Lookup).URL}).Get("id").Str
	app.Customer.Asks("hi")
	turn := app.Model.Hold()
	app.Customer.Says("charge me")
	turn.WaitStarted()
	switchOff(app, app.ServerID)
	turn.Answer(calls("charge", `{}`))
	app.Drain()
	app.MCP.Tool("charge").Want(0)

	app.Patch("/agents/"+app.AgentID, object{"tools": append(app.Bindings(apptest.Charge), object{"server_id": second, "name": "lookup"})})
	app.Customer.Asks("and now?")
	wantJSON(t, lastPrompt(app.Model).Tools, "#.name", `["hand_over","lookup"]`)
	app.NewCustomer().Asks("hi")
	wantJSON(t, lastPrompt(app.Model).Tools, "#.name", `["hand_over","charge","lookup"]`)
	app.Delete(app.Customer.Path() + "/switches/" + app.ServerID)
	app.Customer.Asks("again")
	wantJSON(t, lastPrompt(app.Model).Tools, "#.name", `["hand_over","charge","lookup"]`)
}

func switchOff(app *apptest.App, server string) {
	app.Put(app.Customer.Path()+"/switches/"+server, object{"on": false})
}

func TestBindingWhoseAccountIsGoneIsNotOffered(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Tools(apptest.Lookup))
	server := "/mcp-servers/" + app.ServerID
	app.Patch(server, object{"auth": object{"type": "oauth"}})
	const account = "01900000-0000-7000-8000-000000000001"
	app.Exec(`INSERT INTO mcp_accounts (id, tenant_id, server_id, name, problem, signed_in_at) VALUES ($1, $2, $3, 'Shop', '', now())`, account, app.ID, app.ServerID)
	app.Patch("/agents/"+app.AgentID, object{"tools": app.Bindings(apptest.Lookup.With(object{"account_id": account}))})
	app.Customer.Asks("one")
	wantJSON(t, lastPrompt(app.Model).Tools, "#.name", `["hand_over","lookup"]`)
	app.Delete(server + "/accounts/" + account)
	app.Customer.Asks("two")
	wantJSON(t, lastPrompt(app.Model).Tools, "#.name", `["hand_over"]`)
}

func TestContextValuesFitTheirParameters(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Tools(apptest.Tool{Name: "pay",
		Schema:  `{"type":"object","properties":{"key":{"type":"string","minLength":16},"member":{"type":"integer"}}}`,
		Binding: object{"fixed": object{"key": object{"$context": "idempotency_key"}, "member": object{"$context": "contact.fields.member"}}}}))
	app.Customer.Asks("hi")
	app.Exec(`UPDATE contacts SET fields = '{"member":"42"}'`)
	app.Model.Next(calls("pay", `{}`))
	app.Customer.Asks("pay")
	call := app.MCP.Tool("pay").Want(1)[0]
	wantJSON(t, call.Arguments, "[key,member]", fmt.Sprintf("[%q,42]", call.Key))
}

func TestToolRunByHandIsReadAsInATurn(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.MCP.Tool("charge").Always(returns(`{"total":55,"atalia":{"send":[` + pix + `,{"type":"text"}],"final":true,"tags":"paid"},"event":{"name":"purchase"}}`))
	app.Model.Next(calls("charge", `{"item":"cake"}`))
	app.Customer.Asks("go")
	preview := app.Post("/mcp-servers/"+app.ServerID+"/run", object{"tool": "charge", "arguments": object{"item": "cake"}, "channel_id": app.ChannelID})
	wantJSON(t, preview, "[for_model,effects,problems]", app.Customer.Trace().Get("steps.0.calls.0.[result,effects,problems]").Raw)
	made := app.MCP.Tool("charge").Want(2)
	wantEqual(t, "fields of the context", len(made[1].Context.Map()), len(made[0].Context.Map()))
}

func TestAgentHandsOverWithAReasonASummaryAndTheHours(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	closed := object{"weekly": []object{{"days": []string{"mon"}, "from": "09:00", "to": "18:00"}}, "holidays": aroundToday()}
	app.Patch("/tenant", object{"hours": closed})
	app.Model.Next(calls("hand_over", `{"reason":"wants a refund","summary":"The cake came broken."}`), says("Someone will answer."))
	app.Customer.Asks("a person, please")
	app.Customer.Asks("hello?")

	app.WhatsApp.WantSent("Someone will answer.")
	wantJSON(t, app.Customer.Conversation(), "[status,reason,reason_detail]", `["waiting","handover","wants a refund"]`)
	wantJSON(t, app.Customer.Messages(), `#(state=="note")#.content.text`, `["The cake came broken."]`)
	prompt := app.Model.Want(2)[1]
	wantIn(t, prompt.Messages[0].Text, "Business hours", "09:00")
	wantIn(t, prompt.Last(models.System), "closed")
	wantIn(t, prompt.Last(models.ToolResult), "closed", "until Monday")
	app.Customer.SetStatus("bot")
	app.Drain()
	app.WhatsApp.WantSent("Someone will answer.", "Re: hello?")
}

func aroundToday() (days []string) {
	for offset := range 3 {
		days = append(days, time.Now().AddDate(0, 0, offset-1).Format(time.DateOnly))
	}
	return days
}

func askColleague(t *testing.T) (app *apptest.App, decide string) {
	t.Helper()
	app = apptest.New(t, apptest.Agent(object{"ask_colleague": true}))
	app.Model.Next(calls("ask_colleague", `{"question":"A discount?","options":["5%","None"]}`), says("Checking."))
	app.Customer.Asks("cheaper?")
	return app, decisionPath(app)
}

func TestAgentGoesOnWhenAColleagueAnswers(t *testing.T) {
	t.Parallel()
	app, decide := askColleague(t)
	app.Model.Next(calls("ask_colleague", `{"question":"Well?","options":null}`), says("Still checking."), says("5% off."))
	app.Customer.Asks("well?")
	wantJSON(t, app.Get("/approvals"), "items.#.[kind,text,options]", `[["question","A discount?",["5%","None"]]]`)
	wantRefused(t, app.Client, "POST", decide, allow, 422, "answer")
	wantRefused(t, app.Client, "POST", decide, object{"decision": "answer"}, 422, "required")
	for range 2 {
		app.Post(decide, object{"decision": "answer", "answer": "5%"})
	}
	wantRefused(t, app.Client, "POST", decide, object{"decision": "answer", "answer": "None"}, 409, "already answered")
	app.Drain()
	app.WhatsApp.WantSent("Checking.", "Still checking.", "5% off.")
	wantIn(t, lastPrompt(app.Model).Last(models.User), "A discount?", "5%")
}

func TestUnansweredQuestionGoesToAPerson(t *testing.T) {
	t.Parallel()
	app, decide := askColleague(t)
	app.ExpireApprovals()
	app.Drain()
	app.Customer.WantStatus("waiting", "unanswered_request")
	wantRefused(t, app.Client, "POST", decide, object{"decision": "answer", "answer": "5%"}, 409, "expired")
	app.Model.Want(2)
}
