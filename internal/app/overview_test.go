package app_test

import (
	"net/http"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
)

func priceModel(t *testing.T, app *apptest.App) {
	t.Helper()
	price := object{"model": app.Get("/agents/" + app.AgentID).Get("model").Str, "currency": "USD", "input": 10, "cached": 5, "output": 20}
	status, _ := app.Try(http.MethodPut, "/prices", object{"models": []object{price}})
	wantEqual(t, "setting prices", status, 200)
}

func TestTheChecklistFollowsAFirstRun(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	const steps = "[model,mcp_server,agent,tried,number,answered]"
	empty := bearer(app, app.Operator.Post("/tenants", object{"name": "New"}).Get("api_key").Str)
	wantJSON(t, app.Get("/checklist"), steps, "[true,true,true,false,true,false]")
	sim := simulate(t, app, nil)
	sim.says("Hi")
	sim.Want(204, http.MethodDelete, sim.path, nil)
	wantJSON(t, app.Get("/checklist"), steps, "[true,true,true,true,true,false]")
	app.Customer.Asks("Hi")
	wantJSON(t, app.Get("/checklist"), steps, "[true,true,true,true,true,true]")
	wantJSON(t, empty.Want(200, http.MethodGet, "/checklist", nil), steps, "[false,false,false,false,false,false]")
}

func TestAnEstimateCountsWhatTheModelIsOffered(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	path := "/agents/" + app.AgentID + "/estimate"
	saved := app.Post(path, object{})
	wantJSON(t, saved, "tools.#.name", `["hand_over","lookup","charge","book"]`)
	draft := app.Post(path, object{"tools": app.Bindings(apptest.Lookup.With(object{"fixed": object{"item": "a"}}), apptest.Charge.With(object{"permission": "deny"}))})
	wantJSON(t, draft, "[tools.#,tools.1.server_id]", `[2,"`+app.ServerID+`"]`)
	wantEqual(t, "the total", draft.Get("tool_tokens").Int(), draft.Get("tools.0.tokens").Int()+draft.Get("tools.1.tokens").Int())
	wantEqual(t, "a fixed parameter saves tokens", draft.Get("tools.1.tokens").Int() < saved.Get("tools.1.tokens").Int(), true)
}

func TestAServersRecentCalls(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	_, billing := app.NewSubAgent(app.AgentID, "billing", nil, apptest.Charge)
	app.Model.Next(calls("lookup", `{"item":"a\u0000"}`), says("Here."), calls("billing", `{"task":"charge"}`))
	billing.Next(calls("charge", `{}`))
	app.MCP.Tool("charge").Next(returns(`{"success":false,"error":"no stock"}`))
	app.NewCustomer().Asks("Look")
	app.Customer.Asks("Charge")

	recent := app.Get("/mcp-servers/" + app.ServerID + "/calls")
	wantJSON(t, recent, "items.#.[tool,status]", `[["charge","failed"],["lookup","ok"]]`)
	wantJSON(t, recent, "items.0.turn_id", app.Customer.Trace().Get("id").Raw)
	wantIn(t, recent.Get("items.0.error").Str, "no stock")
	other := app.NewTenant()
	wantJSON(t, other.Get("/mcp-servers/"+other.ServerID+"/calls"), "items", "[]")
}

func TestTracesArePricedOrUnknown(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("lookup", `{}`))
	app.Customer.Asks("Hi")
	wantJSON(t, app.Customer.Trace(), "[cost,steps.0.cost]", "[null,null]")
	priceModel(t, app)
	wantJSON(t, app.Customer.Trace(), "[cost.USD,steps.#.cost.USD]", "[0.002,[0.001,0.001]]")
	wantJSON(t, simulate(t, app, nil).says("Hi"), "trace.cost.USD", "0.001")

	app.NewSubAgent(app.AgentID, "unpriced", nil)
	app.Model.Next(calls("unpriced", `{"task":"think"}`))
	app.Customer.Asks("More")
	wantJSON(t, app.Customer.Trace(), "[cost,steps.0.cost.USD,steps.0.calls.0.steps.0.cost]", "[null,0.001,null]")
}

func TestTheOverviewRanksTenantsByTrouble(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	slow, failing, paused := app.NewTenant(), app.NewTenant(), app.NewTenant()
	priceModel(t, app)
	app.Customer.Asks("Hi")
	slow.Customer.Asks("Hi")
	slow.Customer.SetStatus("waiting")
	slow.Customer.Asks("Anyone?")
	slow.Patch("/tenant", object{"name": "The 100% Slow Shop"})
	app.Exec(`UPDATE conversations SET unanswered_since = unanswered_since - interval '1 hour'`)
	app.Exec(`UPDATE mcp_states SET failing = true, last_error = 'refused' WHERE tenant_id = $1`, failing.ID)
	app.Exec(`INSERT INTO alerts (id, tenant_id, kind, channel_id, message) VALUES (gen_random_uuid(), $1, 'number_paused', $2, 'Expired')`, paused.ID, paused.ChannelID)

	all := app.Operator.Get("/overview").Get("items")
	wantJSON(t, all, "#.trouble", `["number_paused","failing_server","unanswered","none"]`)
	wantJSON(t, all, "[0.alerts.0.message,1.failing_servers.0.error,2.waiting,3.alerts]", `["Expired","refused",1,[]]`)
	wantJSON(t, all, "[0.month.cost,2.month.tokens.input,2.month.cost,3.month.cost.USD]", `[{},100,null,0.001]`)
	wantJSON(t, app.Operator.Get("/overview?q=0%25+slow"), "items.#.id", `["`+slow.ID+`"]`)
	cursor := app.Operator.Get("/overview?limit=3").Get("next_cursor").Str
	wantJSON(t, app.Operator.Get("/overview?limit=3&cursor="+cursor), "[items.#.id,next_cursor]", `[["`+app.ID+`"],null]`)
}
