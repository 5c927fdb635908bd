package app_test

import (
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func TestDraftIsTriedPublishedComparedAndRolledBack(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"instructions": "You work at a bakery.\nBe brief.", "temperature": 1}))
	agent, ana := "/agents/"+app.AgentID, app.Client
	ana.Key = app.Post("/api-keys", object{"name": "Ana"}).Get("api_key").Str
	wantRefused(t, ana, "POST", agent+"/draft/publish", nil, 409, "no draft")
	wantRefused(t, ana, "PATCH", agent+"/draft", object{"max_steps": 0}, 422, "max_steps")
	wantRefused(t, ana, "PATCH", agent+"/draft", object{"toolkit": []string{"magic"}}, 422, "toolkit[0]")
	wantRefused(t, ana, "PATCH", agent+"/draft", object{"provider_id": app.ID}, 422, "no such model provider")

	ana.Patch(agent+"/draft", object{"instructions": "You work at a bakery.\nBe warm.\nOffer cake.", "model": "main-model"})
	draft := ana.Patch(agent+"/draft", object{"temperature": nil, "tools": app.Bindings(apptest.Lookup, apptest.Charge.With(object{"permission": "ask"}))})
	wantJSON(t, draft, "[changed,base_version,author]", `[["instructions","temperature","tools"],1,"Ana"]`)
	app.Customer.Asks("live")
	wantIn(t, lastPrompt(app.Model).Messages[0].Text, "Be brief.")
	tried := simulate(t, app, draft.Get("changes").Value().(object)).says("draft")
	wantJSON(t, tried, "trace.[agent_version,draft]", `[1,true]`)
	wantIn(t, lastPrompt(app.Model).Messages[0].Text, "Be warm.")

	compared := app.Get(agent + "/compare")
	wantJSON(t, compared, "instructions.0.lines.#.[change,text]", `[["same","You work at a bakery."],["removed","Be brief."],["added","Be warm."],["added","Offer cake."]]`)
	wantJSON(t, compared, "[settings,tools.#.[name,change,settings],names.@values]",
		`[[{"field":"temperature","from":1}],[["charge","changed",[{"field":"permission","to":"ask"}]],["book","removed",[]]],["Shop"]]`)

	wantJSON(t, ana.Post(agent+"/draft/publish", object{"note": "Warmer"}), "[version,temperature]", `[2]`)
	wantJSON(t, app.Get(agent+"/draft"), "[changed,base_version]", `[[],2]`)
	wantJSON(t, app.Get(agent+"/compare?from=1&to=2"), "@this", compared.Raw)
	app.Customer.Asks("again")
	wantJSON(t, app.Customer.Trace(), "agent_version", "2")

	wantJSON(t, ana.Post(agent+"/versions/1/restore", nil), "[version,temperature,tools.#]", `[3,1,3]`)
	wantJSON(t, app.Get(agent+"/compare?from=1&to=live"), "[instructions,settings,tools]", `[[],[],[]]`)
	page := app.Get(agent + "/versions?limit=2")
	wantJSON(t, page, "items.#.[number,live,author,note,restores]", `[[3,true,"Ana",1],[2,false,"Ana","Warmer"]]`)
	wantJSON(t, app.Get(agent+"/versions?cursor="+page.Get("next_cursor").Str), "items.#.number", `[1]`)
	wantRefused(t, ana, "GET", agent+"/compare?from=9", nil, 404, "no such version")
}

func TestDraftIsNotPublishedOverAnothersVersionUnlessForced(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	agent := "/agents/" + app.AgentID
	app.Patch(agent+"/draft", object{"instructions": "Mine."})
	app.Patch(agent, object{"instructions": "Theirs.", "permission_mode": "read_only"})
	app.Patch(agent+"/draft", object{"max_steps": 3})
	wantRefused(t, app.Client, "POST", agent+"/draft/publish", nil, 409, "version 2 has been published")
	wantJSON(t, app.Post(agent+"/draft/publish", object{"force": true}), "[version,instructions,permission_mode]", `[3,"Mine.","read_only"]`)

	app.Patch(agent+"/draft", object{"max_steps": 4})
	statusesOfRace(app, agent+"/draft/publish", object{"force": true}, object{"force": true})
	wantJSON(t, app.Get(agent), "version", "4")
	app.Patch(agent+"/draft", object{"max_steps": 5})
	app.Delete(agent + "/draft")
	wantJSON(t, app.Get(agent+"/draft"), "[changed,agent.max_steps]", `[[],4]`)
}

func TestOnlyWhatWasLookedAtIsPublished(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	agent := "/agents/" + app.AgentID
	seen := app.Patch(agent+"/draft", object{"instructions": "Mine."}).Get("updated_at").Str
	newer := app.Patch(agent+"/draft", object{"instructions": "Half a thou"}).Get("updated_at").Str
	wantRefused(t, app.Client, "POST", agent+"/draft/publish", object{"updated_at": seen}, 409, "just edited")
	app.Patch(agent, object{"instructions": "Theirs."})
	wantRefused(t, app.Client, "POST", agent+"/draft/publish", object{"force": true, "live_version": 1}, 409, "just been published")
	wantJSON(t, app.Post(agent+"/draft/publish", object{"force": true, "updated_at": newer, "live_version": 2}), "version", "3")
}

func TestWhatIsGoneStopsARollbackAndAPublish(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	agent := "/agents/" + app.AgentID
	app.Patch(agent, object{"tools": []object{}})
	app.Patch(agent+"/draft", object{"tools": app.Bindings(apptest.Charge)})
	app.Delete("/mcp-servers/" + app.ServerID)
	wantRefused(t, app.Client, "POST", agent+"/versions/1/restore", nil, 409, `version 1 cannot be restored: its tool "lookup": no such MCP server`)
	wantRefused(t, app.Client, "POST", agent+"/draft/publish", nil, 409, `its tool "charge"`)
	wantIn(t, app.Get(agent+"/draft").Get("problem").Str, `"charge"`)
	wantJSON(t, app.Patch(agent+"/draft", object{"tools": []object{}}), "changed", `[]`)
}

func TestTurnKeepsItsVersionThroughAPublishARestartAndACrash(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	worker := app.StartProcess()
	first := app.Model.Hold()
	app.Customer.Says("one")
	first.WaitStarted()
	app.Patch("/agents/"+app.AgentID, object{"instructions": "You sell tyres.", "model": "new-model"})
	for _, disturb := range []func(){
		func() { first.Answer(calls("lookup", `{}`)) },
		func() { app.Customer.Says("two") },
		func() { worker.Kill(); app.StartWorker() },
	} {
		next := app.Model.Hold()
		disturb()
		prompt := next.WaitStarted()
		wantIn(t, prompt.Messages[0].Text+prompt.Body.Get("model").Str, "bakery", "main-model")
		first = next
	}
	first.Answer(says("Bread."))
	app.Drain()
	wantJSON(t, app.Customer.Trace(), "agent_version", "1")
	app.Customer.Asks("three")
	wantIn(t, lastPrompt(app.Model).Messages[0].Text, "tyres")
	wantJSON(t, app.Customer.Trace(), "agent_version", "2")
}

func TestStricterOfTwoVersionsWinsInMidTurn(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	with := func(fields object) object {
		return object{"permission_mode": "full_access", "tools": app.Bindings(apptest.Charge.With(fields))}
	}
	for _, c := range []struct {
		name          string
		began, became object
		want          string
	}{
		{"removed", with(nil), object{"tools": []object{}}, `["failed"]`},
		{"denied", with(nil), with(object{"permission": "deny"}), `["failed"]`},
		{"made read-only", with(nil), object{"permission_mode": "read_only"}, `["failed"]`},
		{"made to ask", with(nil), with(object{"permission": "ask"}), `["waiting"]`},
		{"allowed", with(object{"permission": "ask"}), with(nil), `["waiting"]`},
		{"added", object{"tools": []object{}}, with(nil), `["failed"]`},
		{"fixed", with(nil), with(object{"fixed": object{"item": "bread"}}), `["ok",{"item":"bread"}]`},
	} {
		app.Patch("/agents/"+app.AgentID, c.began)
		turn, customer := app.Model.Hold(), app.NewCustomer()
		customer.Says(c.name)
		turn.WaitStarted()
		app.Patch("/agents/"+app.AgentID, c.became)
		app.Patch("/mcp-servers/"+app.ServerID, object{"auth": object{"type": "bearer", "token": "rotated-" + c.name[:4]}})
		turn.Answer(calls("charge", `{"item":"cake"}`))
		app.Drain()
		wantJSON(t, customer.Trace(), "steps.0.calls.0.[status,arguments]", c.want)
	}
	wantEqual(t, "the secret", app.MCP.Tool("charge").Want(1)[0].Header.Get("Authorization"), "Bearer rotated-fixe")
}

func TestSubAgentKeepsItsVersionToo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	sub := app.Post("/agents", object{"name": "Billing", "instructions": "Old rules.", "provider_id": app.ProviderID, "model": "main-model"}).Get("id").Str
	app.Patch("/agents/"+app.AgentID, object{"sub_agents": []object{{"agent_id": sub, "name": "billing", "description": "Bills."}}})
	turn := app.Model.Hold()
	app.Customer.Says("my bill")
	turn.WaitStarted()
	app.Patch("/agents/"+sub, object{"instructions": "New rules."})
	turn.Answer(calls("billing", `{"task":"Find it"}`))
	app.Drain()
	wantIn(t, app.Model.Want(3)[1].Texts(models.System)[0], "Old rules.")
}

func TestReadOnlyPublishedInMidTurnHoldsSubAgentsToo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	_, clerking := app.NewSubAgent(app.AgentID, "clerk", nil, apptest.Charge)
	app.Model.Next(calls("clerk", `{"task":"charge"}`))
	step := clerking.Hold()
	app.Customer.Says("a cake")
	step.WaitStarted()
	app.Patch("/agents/"+app.AgentID, object{"permission_mode": "read_only"})
	step.Answer(calls("charge", `{"item":"cake"}`))
	app.Drain()
	app.MCP.Tool("charge").Want(0)
}
