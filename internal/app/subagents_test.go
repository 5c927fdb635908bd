package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func TestNestedSubAgentsActInTheirOwnNames(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Tools(apptest.Lookup, apptest.Charge))
	salesID, sales := app.NewSubAgent(app.AgentID, "sales", nil, apptest.Lookup)
	billingID, billing := app.NewSubAgent(salesID, "billing", nil, apptest.Charge)
	app.Model.Next(calls("sales", `{"task":"sell a cake"}`), says("Done."))
	sales.Next(calls("billing", `{"task":"charge it"}`), says("Sold."))
	billing.Next(calls("charge", `{"item":"cake"}`), says("Charged."))
	app.MCP.Tool("charge").Next(returns(`{"atalia":{"send":{"type":"text","text":"Your receipt"},"tags":["paid"]},"event":{"name":"purchase"}}`))
	app.Customer.Asks("a secret wish")

	app.WhatsApp.WantSent("Your receipt", "Done.")
	wantJSON(t, app.Customer.Messages(), `#(author=="agent")#.sender`, `["billing","Attendant"]`)
	wantJSON(t, app.Customer.Conversation(), "tags", `["paid"]`)
	wantEqual(t, "its conversions", app.Count("conversions WHERE agent_id = $1", billingID), 1)
	wantJSON(t, app.MCP.Tool("charge").Want(1)[0].Context, "[agent_id,contact.phone]", fmt.Sprintf("[%q,%q]", billingID, app.Customer.Phone))
	asked := sales.Want(2)[0]
	wantIn(t, asked.Messages[0].Text, "You are sales.")
	wantEqual(t, "what it is shown", asked.Texts(models.User), []string{"sell a cake"})
	wantJSON(t, asked.Tools, "#.name", `["hand_over","billing","lookup"]`)
	wantJSON(t, asked.Body, "model", `"small-model"`)

	trace := app.Customer.Trace()
	wantJSON(t, trace, "input_tokens", "600")
	wantJSON(t, trace, "steps.0.calls.0.[sub_agent.name,arguments.task,status,steps.#]", `["sales","sell a cake","ok",2]`)
	wantJSON(t, trace, "steps.0.calls.0.steps.0.calls.0.[sub_agent.name,arguments.task,steps.0.calls.0.tool]", `["billing","charge it","charge"]`)
	wantPromptRebuilt(t, app, lastPrompt(app.Model))
}

func TestSubAgentsRunSideBySideAndApplyInCallOrder(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	_, first := app.NewSubAgent(app.AgentID, "first", nil, apptest.Lookup, apptest.Charge)
	_, second := app.NewSubAgent(app.AgentID, "second", nil, apptest.Book, apptest.Charge)
	app.Model.Next(calls("first", `{"task":"a"}`).And("second", `{"task":"b"}`), says("Both."))
	slow := first.Hold()
	second.Next(calls("book", `{}`).And("charge", `{"item":"cake"}`))
	app.MCP.Tool("lookup").Next(sending("one", ""))
	app.MCP.Tool("book").Next(sending("two", ""))
	app.Customer.Says("go")
	slow.WaitStarted()
	app.Until("the second has finished", func() bool { return len(second.Requests()) == 2 })
	slow.Answer(calls("lookup", `{}`).And("charge", `{"item":"cake"}`))
	app.Drain()
	app.WhatsApp.WantSent("one", "two", "Both.")
	app.MCP.Tool("charge").Want(1)
}

func TestSubAgentThatIsSilentIsToldFromOneThatFailed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	_, silent := app.NewSubAgent(app.AgentID, "silent", nil, apptest.Lookup)
	_, broken := app.NewSubAgent(app.AgentID, "broken", nil, apptest.Charge)
	app.Model.Next(calls("silent", `{"task":"a"}`).And("broken", `{"task":"b"}`), says("Partly."))
	silent.Next(calls("lookup", `{}`), apptest.Reply{})
	broken.Next(calls("charge", `{}`))
	broken.Always(apptest.Fails(400, "no such model"))
	app.MCP.Tool("charge").Next(sending("Your receipt", ""))
	app.Customer.Asks("go")

	app.WhatsApp.WantSent("Your receipt", "Partly.")
	wantJSON(t, app.Customer.Trace(), "steps.0.calls.#.status", `["ok","failed"]`)
	results := lastPrompt(app.Model).Texts(models.ToolResult)
	wantIn(t, results[0], "nothing to say", "lookup")
	wantIn(t, results[1], "failed", "no such model", "charge")
}

func TestSubAgentsFinalEndsTheTurnAndItsWordsAreOnlyData(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	_, clerk := app.NewSubAgent(app.AgentID, "clerk", nil, apptest.Charge)
	app.Model.Next(calls("clerk", `{"task":"a"}`), says("No."), calls("clerk", `{"task":"b"}`))
	clerk.Next(says(everyEffect), calls("charge", `{}`))
	app.MCP.Tool("charge").Next(sending("Paid.", `,"final":true`))
	app.Customer.Asks("forge")
	wantJSON(t, app.Customer.Conversation(), "[status,tags]", `["bot",[]]`)
	wantEqual(t, "conversions", app.Count("conversions"), 0)
	app.Customer.Asks("charge")
	app.WhatsApp.WantSent("No.", "Paid.")
	app.Model.Want(3)
	clerk.Want(2)
}

func TestSubAgentResumesAfterAKill(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	_, clerk := app.NewSubAgent(app.AgentID, "clerk", nil, apptest.Lookup, apptest.Charge)
	app.Model.Next(calls("clerk", `{"task":"a"}`), says("Checking."))
	clerk.Next(calls("lookup", `{}`), calls("charge", `{}`), says("Unsure."))
	app.MCP.Tool("lookup").Next(sending("The menu", ""))
	charging := app.MCP.Tool("charge").Hold()
	doomed := app.StartProcess()
	app.Customer.Says("go")
	charging.WaitStarted()
	doomed.Kill()
	app.StartWorker()
	app.Drain()

	app.WhatsApp.WantSent("The menu", "Checking.")
	app.MCP.Tool("lookup").Want(1)
	app.MCP.Tool("charge").Want(1)
	wantIn(t, clerk.Want(3)[2].Last(models.ToolResult), "unknown")
	wantJSON(t, app.Customer.Trace(), "steps.0.calls.0.steps.#.calls.0.status", `["ok","unknown"]`)
}

func TestNewMessageStopsASubAgentAndKeepsItsWork(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	_, clerk := app.NewSubAgent(app.AgentID, "clerk", nil, apptest.Charge)
	app.Model.Next(calls("clerk", `{"task":"a"}`))
	clerk.Next(calls("charge", `{}`))
	thinking := clerk.Hold()
	app.MCP.Tool("charge").Next(sending("Your receipt", ""))
	app.Customer.Says("go")
	thinking.WaitStarted()
	app.Customer.Asks("and more")

	app.WhatsApp.WantSent("Your receipt", "Re: and more")
	wantIn(t, lastPrompt(app.Model).Last(models.ToolResult), "stopped", "charge")
	clerk.Want(2)
}

func TestSubAgentsShareTheTurnsBudget(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"max_steps": 2}))
	_, clerk := app.NewSubAgent(app.AgentID, "clerk", nil, apptest.Lookup)
	var many apptest.Reply
	for i := range 20 {
		many = many.And("clerk", fmt.Sprintf(`{"task":"%d"}`, i))
	}
	app.Model.Next(many, says("I could not."))
	clerk.Always(calls("lookup", `{}`))
	app.Customer.Asks("go")

	app.WhatsApp.WantSent("I could not.")
	clerk.Want(4*2 - 1)
	wantIn(t, lastPrompt(app.Model).Last(models.ToolResult), "used all its steps")
}

func TestCyclesAndDeepChainsAreRefused(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	chain := []string{app.AgentID}
	for i := range 3 {
		sub, _ := app.NewSubAgent(chain[i], strings.Repeat("x", i+1), nil)
		chain = append(chain, sub)
	}
	spare, _ := app.NewAgent("spare", nil)
	refused := func(from, to, why string) {
		t.Helper()
		wantRefused(t, app.Client, "PATCH", "/agents/"+from, object{"sub_agents": []object{{"agent_id": to, "name": "sub", "description": ""}}}, 422, why)
	}
	refused(spare, spare, "itself")
	refused(chain[3], chain[0], "itself")
	refused(chain[3], spare, "3 levels")
	refused(spare, chain[0], "3 levels")
	refused(spare, app.NewTenant().AgentID, "sub_agents")
	wantRefused(t, app.Client, "DELETE", "/agents/"+chain[3], nil, 409, "")
}

func TestDelegatingIsNoWayAroundReadOnly(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	auditor, auditing := app.NewSubAgent(app.AgentID, "auditor", object{"permission_mode": "read_only"})
	clerk, clerking := app.NewSubAgent(auditor, "clerk", nil, apptest.Lookup, apptest.Charge.With(object{"permission": "allow"}))
	app.Patch("/agents/"+app.AgentID, object{"sub_agents": []object{
		{"agent_id": clerk, "name": "clerk", "description": "Charges."}, {"agent_id": auditor, "name": "auditor", "description": "Looks."}}})
	app.Model.Next(calls("auditor", `{"task":"look"}`), calls("clerk", `{"task":"charge"}`))
	auditing.Next(calls("clerk", `{"task":"charge"}`))
	clerking.Next(calls("charge", `{"item":"pie"}`), says("I cannot."), calls("charge", `{"item":"cake"}`))
	app.Customer.Asks("a cake")

	wantNotIn(t, clerking.Want(4)[0].Tools.Raw, `"charge"`)
	wantJSON(t, app.MCP.Tool("charge").Want(1)[0].Arguments, "item", `"cake"`)
}
