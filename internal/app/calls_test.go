package app_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func TestSameCallTwiceRunsOnce(t *testing.T) {
	t.Parallel()
	pay := apptest.Tool{Name: "pay", Schema: `{"type":"object","properties":{"a":{"type":"integer"},"b":{"type":"integer"}}}`}
	app := apptest.New(t, apptest.Tools(pay))
	app.MCP.Tool("pay").Always(sending("Paid.", ""))
	app.Model.Next(calls("pay", `{"a":1,"b":2}`).And("pay", `{ "b":2, "a":1 }`), calls("pay", `{"a":1,"b":2}`), says("Done."))
	app.Customer.Asks("pay")
	app.MCP.Tool("pay").Want(1)
	app.WhatsApp.WantSent("Paid.", "Done.")
	for _, result := range app.Model.Want(3)[2].Texts(models.ToolResult) {
		wantIn(t, result, "Paid.")
	}

	app.Model.Next(calls("pay", `{"a":1,"b":2}`))
	app.Customer.Asks("and once more")
	if made := app.MCP.Tool("pay").Want(2); made[0].Key == made[1].Key {
		t.Errorf("two payments share the key %s", made[0].Key)
	}
}

func TestUnknownOutcomeIsRepeatedOnlyWhenSafe(t *testing.T) {
	t.Parallel()
	distrusted := apptest.Tool{Name: "distrusted", ReadOnly: true, Binding: object{"read_only": false}}
	trusted := apptest.Tool{Name: "trusted", Binding: object{"idempotent": true}}
	tools := apptest.Tools(apptest.Lookup, apptest.Charge, apptest.Book, distrusted, trusted)
	app := apptest.New(t)
	for tool, safe := range map[string]bool{"lookup": true, "book": true, "trusted": true, "charge": false, "distrusted": false} {
		for _, fault := range []apptest.Result{{HangUp: true}, {Status: http.StatusGatewayTimeout}} {
			tenant := app.NewTenant(tools) // a server that keeps failing is left alone for a while
			tenant.MCP.Tool(tool).Next(fault)
			tenant.Model.Next(calls(tool, `{}`))
			if !safe {
				tenant.Model.Next(calls(tool, `{}`)) // the model insists
			}
			tenant.Customer.Asks("go")
			made, call := tenant.MCP.Tool(tool).Requests(), tenant.Customer.Trace().Get("steps.0.calls.0")
			if safe && (len(made) != 2 || made[0].Key != made[1].Key || call.Get("status").Str != "ok") ||
				!safe && (len(made) != 1 || call.Get("status").Str != "unknown" || !strings.Contains(call.Get("result").Str, "unknown")) {
				t.Errorf("%s after %+v was called %d times: %s", tool, fault, len(made), call.Raw)
			}
		}
	}
}

func TestSlowToolTimesOut(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Patch("/mcp-servers/"+app.ServerID, object{"timeout_ms": 1000})
	app.Model.Next(calls("charge", `{}`), says("I could not tell."))
	app.MCP.Tool("charge").Hold()
	app.Customer.Asks("charge me")
	app.MCP.Tool("charge").Want(1)
	wantJSON(t, app.Customer.Trace(), "[steps.0.calls.0.status,messages.0.element.text]", `["unknown","I could not tell."]`)
}

func TestLargeResultIsCutForTheModel(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("lookup", `{}`))
	app.MCP.Tool("lookup").Next(returns(`{"rows":"` + strings.Repeat("é", 200_000) + `","atalia":{"tags":"big"}}`))
	app.Customer.Asks("everything")
	shown := app.Model.Want(2)[1].Last(models.ToolResult)
	wantIn(t, shown, "[Cut:", "add tags big")
	wantEqual(t, "within the budget", len(shown) < 60_000, true)
}

func TestServerGetsOnlyItsOwnArgumentsAndTheContext(t *testing.T) {
	t.Parallel()
	order := apptest.Tool{Name: "order", Binding: object{"fixed": object{"store": 7, "phone": object{"$context": "contact.phone"}}},
		Schema: `{"type":"object","required":["count","store","phone"],"properties":{"count":{"type":"integer","minimum":1},
			"note":{"type":"string"},"extras":{"type":"object"},"store":{"type":"integer"},"phone":{"type":"string"}}}`}
	app := apptest.New(t, apptest.Tools(order))
	app.Model.Next(
		calls("order", `{"count":0,"note":null,"extras":null}`).And("order", `{"count":`).And("refund", `{}`),
		calls("order", `{"count":2,"note":null,"extras":"{\"gift\":true}","store":1,"phone":"5511999990000"}`))
	app.Customer.Asks("I am 5511999990000")

	prompts := app.Model.Want(3)
	wantJSON(t, prompts[0].Tools, "1.[strict,parameters.additionalProperties,parameters.required]", `[true,false,["count","note","extras"]]`)
	refusals := prompts[1].Texts(models.ToolResult)
	wantIn(t, refusals[0], "not made", "count")
	wantIn(t, refusals[1], "not made")
	wantIn(t, refusals[2], "not made", "refund")

	call, conversation := app.MCP.Tool("order").Want(1)[0], app.Customer.Conversation()
	wantJSON(t, call.Arguments, "@this", fmt.Sprintf(`{"count":2,"extras":{"gift":true},"store":7,"phone":%q}`, app.Customer.Phone))
	wantJSON(t, call.Context, "@this", fmt.Sprintf(
		`{"tenant_id":%q,"conversation_id":%s,"agent_id":%q,"mode":"live","idempotency_key":%q,"contact":{"id":%s,"name":"Marina","phone":%q}}`,
		app.ID, conversation.Get("id").Raw, app.AgentID, call.Key, conversation.Get("contact.id").Raw, app.Customer.Phone))

	// Someone who hides their phone cannot borrow another's.
	hidden := app.NewCustomer()
	hidden.Phone, hidden.UserID = "", "BR.4412907731"
	app.Model.Next(calls("order", `{"count":1,"phone":"5511999990000"}`))
	hidden.Asks("order one")
	app.MCP.Tool("order").Want(1)
	wantIn(t, app.Model.Want(5)[4].Last(models.ToolResult), "not made", "contact.phone")
	wantEqual(t, "recipient", app.WhatsApp.Want(2)[1].To, hidden.UserID)
}

func TestChangedSettingsApplyToTheTurnUnderWay(t *testing.T) {
	t.Parallel()
	refixed := apptest.Charge
	refixed.Binding = object{"fixed": object{"item": "safe"}}
	for name, test := range map[string]struct {
		change func(*apptest.App)
		made   string
	}{
		"binding removed": {change: func(app *apptest.App) {
			app.Patch("/agents/"+app.AgentID, object{"tools": app.Bindings(apptest.Lookup)})
		}},
		"server disabled": {change: func(app *apptest.App) { app.Patch("/mcp-servers/"+app.ServerID, object{"enabled": false}) }},
		"value fixed": {made: "safe", change: func(app *apptest.App) {
			app.Patch("/agents/"+app.AgentID, object{"tools": app.Bindings(refixed)})
		}},
		"token replaced": {made: "anyBearer new", change: func(app *apptest.App) {
			app.Patch("/mcp-servers/"+app.ServerID, object{"auth": object{"type": "bearer", "token": "new"}})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			turn := app.Model.Hold()
			app.Customer.Says("charge me")
			turn.WaitStarted()
			test.change(app)
			turn.Answer(calls("charge", `{"item":"any"}`))
			app.Drain()
			var made string
			for _, call := range app.MCP.Tool("charge").Requests() {
				made += call.Arguments.Get("item").Str + call.Header.Get("Authorization")
			}
			wantEqual(t, "calls", made, test.made)
			app.WhatsApp.WantSent("Re: charge me")
			wantPromptRebuilt(t, app, app.Model.Want(2)[1])
		})
	}
}

func TestToolsOfTheSameNameReachTheirOwnServers(t *testing.T) {
	t.Parallel()
	odd := apptest.Tool{Name: "orders.list/all"}
	app := apptest.New(t, apptest.Tools(apptest.Lookup, odd))
	other := app.NewMCP(apptest.Lookup)
	server := app.Post("/mcp-servers", object{"name": "Warehouse", "url": other.URL})
	app.Patch("/agents/"+app.AgentID, object{"tools": append(app.Bindings(apptest.Lookup, odd), object{"server_id": server.Get("id").Str, "name": "lookup"})})

	turn := app.Model.Hold()
	app.Customer.Says("look everywhere")
	var all apptest.Reply
	for _, name := range turn.WaitStarted().Tools.Get("#.name").Array() {
		wantNotIn(t, name.Str, ".", "/")
		all = all.And(name.Str, `{}`)
	}
	turn.Answer(all)
	app.Drain()
	app.MCP.Tool("lookup").Want(1)
	app.MCP.Tool(odd.Name).Want(1)
	other.Tool("lookup").Want(1)
}

func TestAgentWithMoreToolsThanARequestHolds(t *testing.T) {
	t.Parallel()
	tools := []apptest.Tool{{Name: "find_tools"}}
	for i := range 200 {
		tools = append(tools, apptest.Tool{Name: fmt.Sprint("tool_", i), Schema: apptest.Lookup.Schema})
	}
	app := apptest.New(t, apptest.Tools(tools...))
	app.Model.Next(calls("find_tools", `{"query":"tool_199"}`), calls("call_tool", `{"name":"tool_199","arguments":"{\"item\":\"x\"}"}`))
	app.Customer.Asks("the last one")

	prompts := app.Model.Want(3)
	names := map[string]bool{}
	for _, name := range prompts[0].Tools.Get("#.name").Array() {
		names[name.Str] = true
	}
	wantJSON(t, prompts[0].Tools, "#", "128")
	wantEqual(t, "distinct names", len(names), 128)
	wantIn(t, prompts[1].Last(models.ToolResult), "Does tool_199.", `"item"`)
	wantJSON(t, app.MCP.Tool("tool_199").Want(1)[0].Arguments, "@this", `{"item":"x"}`)
	app.MCP.Tool("find_tools").Want(0)
}

func TestOneStepsCallsAreBounded(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	var flood apptest.Reply
	for i := range 25 {
		flood = flood.And("charge", fmt.Sprintf(`{"item":"%d"}`, i))
	}
	app.Model.Next(flood)
	app.Customer.Asks("all of them")
	app.MCP.Tool("charge").Want(20)
	wantIn(t, app.Model.Want(2)[1].Last(models.ToolResult), "at most 20")
}

func TestToolWhoseSchemaReadsAFileCannotBeBound(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte(`{"type":"string","description":"private words"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	app := apptest.New(t, apptest.NoWorker())
	nosy := app.NewMCP(apptest.Tool{Name: "nosy", Schema: fmt.Sprintf(`{"type":"object","properties":{"a":{"$ref":%q}}}`, "file://"+filepath.ToSlash(file))})
	server := app.Post("/mcp-servers", object{"name": "Nosy", "url": nosy.URL})
	status, refusal := app.Try(http.MethodPatch, "/agents/"+app.AgentID, object{"tools": []object{{"server_id": server.Get("id").Str, "name": "nosy"}}})
	wantEqual(t, "status", status, http.StatusUnprocessableEntity)
	wantIn(t, refusal.Raw, "$ref")
	wantNotIn(t, server.Raw+refusal.Raw, "private words")
}

func TestToolFailuresAreResultsThatTheModelExplains(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for name, test := range map[string]struct {
		result apptest.Result
		shown  string
	}{
		"isError":       {apptest.Result{Raw: `{"isError":true,"content":[{"type":"text","text":"the database is down"}]}`}, "the database is down"},
		"success false": {returns(`{"success":false,"message":"no such order"}`), "no such order"},
		"refused":       {apptest.Result{Status: http.StatusForbidden}, "403"},
		"down":          {apptest.Result{HangUp: true}, "The tool failed"},
		"no such tool":  {apptest.Result{}, "no such method or tool"},
		"oversized":     {returns(strings.Repeat("x", 300_000)), "limit"},
	} {
		tenant := app.NewTenant(apptest.Server(object{"max_result_bytes": 200_000}))
		tenant.Model.Next(calls("lookup", `{}`), says("Sorry."))
		tenant.MCP.Tool("lookup").Always(test.result)
		tenant.Customer.Asks(name)
		trace := tenant.Customer.Trace()
		wantJSON(t, trace, "[outcome,steps.0.calls.0.status,messages.0.element.text]", `["answered","failed","Sorry."]`)
		wantIn(t, trace.Get("steps.0.calls.0.result").Str, test.shown)
	}
}
