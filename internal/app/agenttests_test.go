package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func startRun(app *apptest.App, body object) (path string) {
	return "/test-runs/" + app.Post("/agents/"+app.AgentID+"/test-runs", body).Get("id").Str
}

func endOfRun(app *apptest.App, path string) (run gjson.Result) {
	app.Until("the run ends", func() bool {
		run = app.Get(path)
		return run.Get("state").Str != "running"
	})
	return run
}

func runTests(app *apptest.App) gjson.Result { return endOfRun(app, startRun(app, object{})) }

func writeTest(app *apptest.App, turn object) (path string) {
	turn["messages"] = []object{{"text": "hello"}}
	return "/tests/" + app.Post("/agents/"+app.AgentID+"/tests", object{"name": "By hand", "turns": []object{turn}}).Get("id").Str
}

func TestSavedConversationPassesWithNoSideEffectsAndFailsOnABrokenDraft(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Tools(apptest.Lookup, apptest.Charge))
	script := []apptest.Reply{calls("lookup", `{"item":"cake"}`), says("It is **55,00**."), calls("charge", `{"item":"one big chocolate cake"}`),
		calls("hand_over", `{"reason":"asked","summary":"Wants a person."}`), says("One moment.")}
	app.Model.Next(script...)
	app.MCP.Tool("lookup").Next(returns(`{"price":"55,00"}`))
	app.MCP.Tool("charge").Next(returns(`{"atalia":{"send":` + pix + `,"final":true},"event":{"name":"purchase"}}`))
	for _, text := range []string{"how much?", "I'll take it", "a person"} {
		app.Customer.Asks(text)
	}
	app.Exec(`UPDATE turns SET started_at = started_at - interval '400 days'`)
	test := app.Post(app.Customer.Path()+"/tests", nil)
	wantJSON(t, test, "turns.#.messages.#.text", `[["how much?"],["I'll take it"],["a person"]]`)
	wantJSON(t, test, "turns.0.results", `[{"tool":"lookup","arguments":{"item":"cake"},"result":{"price":"55,00"}}]`)
	wantJSON(t, test, "turns.#.expect", `[
		[{"kind":"calls","tool":"lookup","arguments":{"item":"cake"}},{"kind":"says","text":"55,00"},{"kind":"does_not_hand_over"}],
		[{"kind":"calls","tool":"charge"},{"kind":"sends","element":{"type":"pix","amount":55}},{"kind":"does_not_hand_over"}],
		[{"kind":"hands_over"}]]`)
	wantNotIn(t, test.Raw, app.ServerID)
	wantJSON(t, app.Patch("/tests/"+test.Get("id").Str, []byte(test.Get("{turns}").Raw)), "turns", test.Get("turns").Raw)

	counts := func() (rows []int) {
		for _, table := range []string{"messages", "turns", "journal", "conversions", "contacts", "simulations"} {
			rows = append(rows, app.Count(table))
		}
		return append(rows, len(app.WhatsApp.Requests()), len(app.MCP.Tool("lookup").Requests()), len(app.MCP.Tool("charge").Requests()))
	}
	before := counts()
	app.Model.Next(script...)
	wantJSON(t, runTests(app), "[state,version,done,passed,results.0.failures]", `["passed",1,1,1]`)
	wantIn(t, lastPrompt(app.Model).Last(models.System), test.Get("turns.2.at").Str[:5], "Marina")

	app.Patch("/agents/"+app.AgentID+"/draft", object{"tools": []object{}})
	path := startRun(app, object{"draft": true})
	run := endOfRun(app, path)
	wantJSON(t, run, "[state,draft,results.0.failures.#.turn]", `["failed",true,[1,1,2,2,3]]`)
	wantJSON(t, run, "results.0.failures.1.[expected,got]", `["says \"55,00\"",["Re: how much?"]]`)
	wantJSON(t, app.Get(path+"/results/"+test.Get("id").Str), "traces.0.[draft,prompt.tools.#.name]", `[true,["hand_over"]]`)
	wantEqual(t, "rows, sends and calls", counts(), before)

	app.Delete("/contacts/" + app.Customer.Conversation().Get("contact.id").Str)
	wantEqual(t, "left after the erasure", app.Count("agent_tests")+app.Count("test_results"), 0)
}

func TestErasingAConversationErasesItsTests(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Customer.Asks("one")
	app.Customer.Asks("two")
	wantJSON(t, app.Post(app.Customer.Path()+"/tests", object{"last_turns": 1}), "turns.#.messages", `[[{"text":"two"}]]`)
	writeTest(app, object{})
	app.Delete(app.Customer.Path())
	wantJSON(t, app.Get("/agents/"+app.AgentID+"/tests"), "items.#.name", `["By hand"]`)
}

func TestNoToolRunsInATestAndACallWithNoResultIsReported(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"toolkit": []string{"memory"}}))
	writeTest(app, object{"notes": "She likes rye.", "results": []object{{"tool": "lookup", "arguments": object{"item": "b"}, "result": "second"}, {"tool": "lookup", "result": "any"}},
		"expect": []object{{"kind": "does_not_call", "tool": "charge"}, {"kind": "does_not_say", "text": "PÃO"}, {"kind": "does_not_call", "tool": "lookup", "arguments": object{"item": "c"}}}})
	app.Model.Next(calls("lookup", `{"item":"a"}`).And("lookup", `{"item":"b"}`).And("charge", `{}`).And("remember_fact", `{"topic":"bread","text":"Rye"}`), says("Um pao."))
	result := runTests(app).Get("results.0")
	wantJSON(t, result, "failures.#.[expected,got]", `[["does not call charge",["charge {}"]],["does not say \"PÃO\"",["Um pao."]]]`)
	wantJSON(t, result, "unrecorded.#", "2")
	prompt := lastPrompt(app.Model)
	const missing = "The tool failed: this is a test, and it has no recorded result for this call"
	wantEqual(t, "results", prompt.Texts(models.ToolResult), []string{"any", "second", missing, missing})
	wantIn(t, prompt.Last(models.System), "She likes rye.")
	app.MCP.Tool("charge").Want(0)
}

func TestApprovalsAreRecordedAndPlayedAgain(t *testing.T) {
	t.Parallel()
	for _, approver := range []string{"attendant", "customer"} {
		app := apptest.New(t, apptest.Agent(object{"permission_mode": "ask_writes", "approver": approver}))
		app.Model.Next(chargeCake)
		simulation := simulate(t, app, object{})
		if asked := simulation.says("a cake"); approver == "customer" {
			simulation.taps(asked.Get("messages|@reverse|0"), "buttons.0")
		}
		simulation.decides("allow", "")
		test := app.Post(simulation.path+"/tests", object{"name": approver})
		wantJSON(t, test, "turns.1.[results.#.tool,expect.0.tool]", `[["charge"],"charge"]`)
		app.Model.Next(chargeCake)
		wantJSON(t, runTests(app), "results.#.[state,failures,unrecorded]", `[["passed"]]`)
		app.MCP.Tool("charge").Want(1)
	}
}

func TestResultThatTheTraceCutKeepsItsKeys(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.MCP.Tool("charge").Next(returns(fmt.Sprintf(`{"log":%q,"atalia":{"send":%s,"final":true}}`, strings.Repeat("x", 70_000), pix)))
	app.Model.Next(chargeCake, chargeCake)
	app.Customer.Asks("a cake")
	app.Post(app.Customer.Path()+"/tests", nil)
	wantJSON(t, runTests(app), "results.#.[state,failures]", `[["passed"]]`)
}

func TestRunOutlivesAWorkerIsBoundedAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	var held []*apptest.Held[apptest.Prompt, apptest.Reply]
	for i := range 6 {
		if writeTest(app, object{}); i < 4 {
			held = append(held, app.Model.Hold())
		}
	}
	path, worker := startRun(app, object{}), app.StartProcess()
	for _, request := range held {
		request.WaitStarted()
	}
	wantJSON(t, app.Get(path), "[state,done,results.#.state]", `["running",0,["running","running","running","running","queued","queued"]]`)
	worker.Kill()
	app.StartWorker()
	wantJSON(t, endOfRun(app, path), "[state,passed]", `["passed",6]`)

	request := app.Model.Hold()
	path = startRun(app, object{"test_ids": []string{app.Get(path).Get("results.0.test_id").Str}})
	request.WaitStarted()
	wantJSON(t, app.Post(path+"/cancel", nil), "[state,total]", `["cancelled",1]`)
	request.WaitAbandoned()
}

func TestBadTestsAndRunsAreRefused(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	agent := "/agents/" + app.AgentID
	wantRefused(t, app.Client, "POST", agent+"/test-runs", nil, 409, "no tests")
	wantRefused(t, app.Client, "POST", simulate(t, app, object{}).path+"/tests", nil, 409, "nothing to test")
	test := writeTest(app, object{})
	wantRefused(t, app.Client, "POST", agent+"/test-runs", object{"test_ids": []string{app.ID}}, 422, "test_ids")
	for field, turn := range map[string]object{
		"expect[0].tool":       {"expect": []object{{"kind": "calls"}}},
		"expect[0].element":    {"expect": []object{{"kind": "sends", "element": "pix"}}},
		"expect[0].text":       {"expect": []object{{"kind": "says", "text": " "}}},
		"results[0].arguments": {"results": []object{{"tool": "lookup", "arguments": 1, "result": "x"}}},
	} {
		turn["messages"] = []object{{"text": "hello"}}
		wantRefused(t, app.Client, "PATCH", test, object{"turns": []object{turn}}, 422, "turns[0]."+field)
	}
	app.Model.Always(apptest.Fails(401, "bad key"))
	result := runTests(app).Get("results.0")
	wantIn(t, result.Get("state").Str+result.Get("error").Str, "errored", "model_down")
}
