package app_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

// tester is an admin at the simulator.
type tester struct {
	*apptest.Browser
	app  *apptest.App
	path string
}

func simulate(t *testing.T, app *apptest.App, draft object) tester {
	t.Helper()
	admin := app.NewMember("admin", "tester@aurora.example")
	body := object{"agent_id": app.AgentID, "contact": object{"name": "Maria", "phone": "5511999990000", "fields": object{"plan": "gold"}}}
	if draft != nil {
		body["draft"] = draft
	}
	return tester{admin, app, "/simulations/" + admin.Want(201, http.MethodPost, "/simulations", body).Get("id").Str}
}

func (s tester) now() gjson.Result { return s.Want(200, http.MethodGet, s.path, nil) }

func (s tester) atRest() (now gjson.Result) {
	s.app.Until("the simulation is at rest", func() bool { now = s.now(); return now.Get("state").Str != "running" })
	return now
}

func (s tester) sends(body object) gjson.Result {
	s.Want(202, http.MethodPost, s.path+"/messages", body)
	return s.atRest()
}

func (s tester) says(text string) gjson.Result { return s.sends(object{"text": text}) }

// decides answers the oldest pending approval.
func (s tester) decides(decision, answer string) gjson.Result {
	pending := s.now().Get(`approvals.#(state=="pending").id`).Str
	s.Want(202, http.MethodPost, s.path+"/approvals/"+pending+"/decide", object{"decision": decision, "answer": answer})
	return s.atRest()
}

func (s tester) taps(message gjson.Result, choice string) gjson.Result {
	return s.sends(object{"tap": object{"message_id": message.Get("id").Str, "id": message.Get("element." + choice + ".id").Str}})
}

func TestASimulatedChargeAsksFirstAndTouchesNothingReal(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a webhook was sent") }))
	t.Cleanup(receiver.Close)
	app.Delete("/channels/" + app.ChannelID)
	endpoint := app.Post("/webhook-endpoints", object{"url": receiver.URL}).Get("id").Str
	sim := simulate(t, app, nil)
	app.Model.Next(calls("lookup", `{}`).And("charge", `{"item":"cake"}`), says("**Thank you**"))
	app.MCP.Tool("charge").Next(returns(`{"atalia":{"send":` + pix + `,"tags":["paid"],"status":"resolved"},"event":{"name":"purchase","value":55}}`))

	paused := sim.says("A cake")
	wantJSON(t, paused, "[state,messages.#,trace.outcome,trace.steps.0.calls.#.status]", `["paused",1,"running",["ok","waiting"]]`)
	wantJSON(t, paused, "approvals.#.[pause,tool,arguments.item]", `[[true,"charge","cake"]]`)
	app.MCP.Tool("charge").Want(0)
	sim.Want(409, http.MethodPost, sim.path+"/messages", object{"text": "Well?"})

	done := sim.decides("allow", "")
	wantJSON(t, done, "[state,status,tags,conversions.#.name,turns.#.outcome]", `["idle","resolved",["paid"],["purchase"],["answered"]]`)
	wantJSON(t, done, "[messages.1.element.type,messages.2.element.text,approvals.0.state]", `["pix","*Thank you*","used"]`)
	wantJSON(t, done, "trace.[mode,input_tokens,messages.#,steps.0.calls.#.status]", `["simulation",200,2,["ok","ok"]]`)
	wantJSON(t, app.MCP.Tool("charge").Want(1)[0].Context, "[mode,contact.name,contact.phone]", `["simulation","Maria","5511999990000"]`)
	app.MCP.Tool("lookup").Want(1)
	last := app.Model.Want(2)[1]
	wantNotIn(t, last.Body.Raw, "approval", "Not made yet")
	wantEqual(t, "the prompt's messages", int(done.Get("trace.prompt.messages.#").Int()), len(last.Messages)-1)

	again := sim.says("Thanks")
	wantJSON(t, again, "[status,messages.4.element.text]", `["bot","Re: Thanks"]`)
	wantEqual(t, "the results that it remembers", len(lastPrompt(app.Model).Texts(models.ToolResult)), 2)
	first := sim.Want(200, http.MethodGet, sim.path+"/turns/"+again.Get("turns.0.id").Str, nil)
	wantEqual(t, "the first trace", first.Raw, done.Get("trace").Raw+"\n")
	for _, table := range []string{"conversations", "contacts", "turns", "journal", "conversions", "approvals", "charges"} {
		wantEqual(t, table, app.Count(table), 0)
	}
	wantJSON(t, app.Get("/webhook-endpoints/"+endpoint+"/deliveries"), "items.#", "0")
	app.WhatsApp.WantSent()
}

func TestASimulatedSubAgentPausesToo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	_, billing := app.NewSubAgent(app.AgentID, "billing", nil, apptest.Charge)
	app.Model.Next(calls("billing", `{"task":"charge"}`), says("Done."))
	billing.Next(calls("charge", `{"item":"a"}`), calls("charge", `{"item":"b"}`), calls("charge", `{"item":"c"}`), says("Charged."))
	sim := simulate(t, app, nil)

	wantJSON(t, sim.says("Go"), "[state,trace.steps.0.calls.0.steps.0.calls.0.status]", `["paused","waiting"]`)
	wantJSON(t, sim.decides("deny", "Not that one."), "state", `"paused"`)
	wantIn(t, lastPrompt(billing).Last(models.ToolResult), "not made", "Not that one.")
	wantJSON(t, sim.decides("always_allow", ""), "[state,messages.1.element.text,approvals.#.state]", `["idle","Done.",["denied","used"]]`)
	wantJSON(t, app.MCP.Tool("charge").Want(2)[0].Arguments, "item", `"b"`)
}

func TestAnAgentsOwnRequestsInASimulation(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"ask_colleague": true}), apptest.Tools(
		apptest.Charge.With(object{"permission": "ask"}), apptest.Book.With(object{"permission": "ask", "approver": "customer"})))
	sim := simulate(t, app, nil)

	app.Model.Next(calls("charge", `{"approval_reason":"A refund"}`), says("Checking."), says("Charged."))
	wantJSON(t, sim.says("Charge"), "[state,approvals.#.[pause,text]]", `["idle",[[false,"A refund"]]]`)
	wantJSON(t, sim.decides("allow", ""), "[state,approvals.#.state,trace.messages.0.element.text]", `["idle",["used"],"Charged."]`)
	app.MCP.Tool("charge").Want(1)

	app.Model.Next(calls("ask_colleague", `{"question":"Any left?"}`), says("Asking."))
	sim.says("Cake?")
	wantIn(t, sim.decides("answer", "Two").Get("trace.messages.0.element.text").Str, "Any left?", "Two")

	app.Model.Next(calls("book", `{"approval_reason":"Book it?"}`))
	wantJSON(t, sim.taps(sim.says("Book").Get("trace.messages.0"), "buttons.1"), "approvals.2.state", `"denied"`)
	app.Model.Next(calls("book", `{"approval_reason":"Book it?"}`))
	wantJSON(t, sim.taps(sim.says("Book").Get("trace.messages.0"), "buttons.0"), "state", `"paused"`)
	app.MCP.Tool("book").Want(0)
	wantJSON(t, sim.decides("allow", ""), "state", `"idle"`)
	app.MCP.Tool("book").Want(1)

	app.Model.Next(calls("hand_over", `{"reason":"Upset","summary":"Wants a person."}`), says("One moment."))
	waiting := sim.says("A person!")
	wantJSON(t, waiting, "[status,reason,trace.messages.#.state]", `["waiting","handover",["delivered","note"]]`)
	wantJSON(t, sim.says("Hello?"), "turns.#", waiting.Get("turns.#").Raw)
	wantJSON(t, sim.sends(object{"text": "Back", "hand_back": true}), "trace.messages.0.element.text", `"Re: Back"`)
}

func TestASimulationTriesADraftWithoutSavingIt(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	saved := app.Get("/agents/" + app.AgentID).Raw
	sim := simulate(t, app, object{"instructions": "Be brief.", "temperature": nil,
		"tools": app.Bindings(apptest.Lookup.With(object{"fixed": object{"item": object{"$context": "contact.fields.plan"}}}))})
	app.Model.Next(calls("lookup", `{}`), says(strings.Repeat("A long line. ", 400)))
	app.MCP.Tool("lookup").Next(returns(`{"atalia":{"send":{"type":"list","text":"Pick","button":"See","rows":[{"id":"r1","title":"Cake"}]}}}`))
	listed := sim.says("Hi")
	wantJSON(t, listed, "trace.messages.#.element.type", `["list","text","text"]`)
	wantJSON(t, app.MCP.Tool("lookup").Want(1)[0].Arguments, "item", `"gold"`)
	wantIn(t, lastPrompt(app.Model).Messages[0].Text, "Be brief.")

	sim.Want(200, http.MethodPatch, sim.path, object{"draft": object{"instructions": "Be warm.", "tools": []object{}}})
	sim.taps(listed.Get("messages.1"), "rows.0")
	asked := lastPrompt(app.Model)
	wantIn(t, asked.Messages[0].Text, "Be warm.")
	wantIn(t, asked.Last(models.User), "In reply to", "Cake", "r1")
	wantJSON(t, asked.Tools, "#.name", `["hand_over"]`)

	for location, draft := range map[string]object{
		"max_steps":     {"max_steps": 0},
		"provider_id":   {"provider_id": app.AgentID},
		"tools[0].name": {"tools": []object{{"server_id": app.ServerID, "name": "nothing"}}},
		"sub_agents":    {"sub_agents": []object{{"agent_id": app.ServerID, "name": "ghost", "description": ""}}},
	} {
		wantJSON(t, sim.Want(422, http.MethodPatch, sim.path, object{"draft": draft}), "errors.0.location", `"body.draft.`+location+`"`)
	}
	sim.Want(422, http.MethodPost, sim.path+"/messages", object{})
	sim.Want(422, http.MethodPost, sim.path+"/messages", object{"tap": object{"message_id": listed.Get("messages.1.id").Str, "id": "r2"}})
	sim.Want(422, http.MethodPost, "/simulations", object{"agent_id": app.NewTenant().AgentID})
	wantEqual(t, "the agent", app.Get("/agents/"+app.AgentID).Raw, saved)
}

func TestASimulatedTurnIsLiveAndOutlastsNoLease(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	sim := simulate(t, app, nil)
	app.Model.Next(calls("lookup", `{}`))
	second := app.Model.Hold()
	sim.Want(202, http.MethodPost, sim.path+"/messages", object{"text": "Hi"})
	second.WaitStarted()
	wantJSON(t, sim.now(), "[state,trace.input_tokens,trace.steps.#.calls.0.status]", `["running",100,["ok"]]`)
	sim.Want(409, http.MethodPost, sim.path+"/messages", object{"text": "Hurry"})

	app.Exec(`UPDATE simulations SET leased_until = now()`) // as when its process has died
	wantJSON(t, sim.now(), "[state,trace.outcome]", `["idle","interrupted"]`)
	wantJSON(t, sim.says("Again"), "turns.#.outcome", `["interrupted","answered"]`)
	second.WaitAbandoned()
	wantJSON(t, sim.now(), "messages.#.author", `["customer","customer","agent"]`)

	app.Model.Next(apptest.Fails(400, "no such model"))
	wantJSON(t, sim.says("Once more"), "[status,trace.outcome,trace.reason]", `["waiting","failed","model_down"]`)
}

func TestSimulationsAreBoundedAndExpire(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	sim := simulate(t, app, nil)
	app.Exec(`UPDATE simulations SET session = json_build_object('Session', session->'Session', 'Padding', repeat('x', 5 << 20))`)
	wantIn(t, sim.Want(409, http.MethodPost, sim.path+"/messages", object{"text": "Hi"}).Raw, "start another")

	app.Exec(`INSERT INTO simulations SELECT tenant_id, gen_random_uuid(), agent_id, contact, draft, '{}', 0, NULL, expires_at + '1 ms' FROM simulations, generate_series(1, 99)`)
	newest := "/simulations/" + app.Post("/simulations", object{"agent_id": app.AgentID}).Get("id").Str
	wantEqual(t, "simulations", app.Count("simulations"), 100)
	sim.Want(404, http.MethodGet, sim.path, nil)
	wantJSON(t, app.Get(newest), "[messages,tags,conversions,approvals,turns]", `[[],[],[],[],[]]`)
	app.Exec(`UPDATE simulations SET expires_at = now()`)
	sim.Want(404, http.MethodGet, newest, nil)
}
