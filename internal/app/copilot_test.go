package app_test

import (
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

// withAttendant gives a conversation that a person has, with a message to answer.
func withAttendant(t *testing.T, options ...apptest.Option) *apptest.App {
	t.Helper()
	app := apptest.New(t, options...)
	app.Customer.Asks("hi")
	app.Customer.SetStatus("human")
	app.Customer.Asks("my cake?")
	return app
}

func suggest(app *apptest.App, body object) (suggestion gjson.Result, path string) {
	suggestion = app.Post(app.Customer.Path()+"/suggestions", body)
	return suggestion, "/suggestions/" + suggestion.Get("id").Str
}

func lastPrompt(model *apptest.Model) apptest.Prompt {
	prompts := model.Requests()
	return prompts[len(prompts)-1]
}

// statusesOfRace posts each body at the same moment, and gives the statuses in the same order.
func statusesOfRace(app *apptest.App, path string, bodies ...object) []int {
	statuses := make([]int, len(bodies))
	var all sync.WaitGroup
	for i, body := range bodies {
		all.Go(func() { statuses[i], _ = app.Try(http.MethodPost, path, body) })
	}
	all.Wait()
	return statuses
}

const everyEffect = `{"atalia":{"send":{"type":"text","text":"Your receipt"},"final":true,"status":"resolved","tags":["paid"]},"event":{"name":"purchase"}}`

func TestCopilotUsesToolsAndChangesNothing(t *testing.T) {
	t.Parallel()
	app := withAttendant(t, apptest.Agent(object{"ask_colleague": true}),
		apptest.Tools(apptest.Lookup, apptest.Charge, apptest.Book.With(object{"permission": "ask"})))
	before := app.Customer.Conversation().Raw
	app.Model.Next(calls("charge", `{"item":"cake"}`).And("lookup", `{}`), says("It is **ready**."))
	app.MCP.Tool("charge").Next(returns(everyEffect))
	app.MCP.Tool("lookup").Next(returns(`{"success":false}`))
	suggestion, path := suggest(app, object{})
	app.Drain()

	wantJSON(t, suggestion, `[text,state,ahead,tools.#(name=="charge").failed,tools.#(name=="lookup").failed,drafts.#.element.text]`,
		`["It is *ready*.","open",false,false,true,["Your receipt"]]`)
	wantEqual(t, "the conversation", app.Customer.Conversation().Raw, before)
	wantEqual(t, "conversions", app.Count("conversions"), 0)
	app.WhatsApp.WantSent("Re: hi")
	wantJSON(t, app.MCP.Tool("charge").Want(1)[0].Context, "mode", `"copilot"`)
	prompt := lastPrompt(app.Model)
	wantJSON(t, prompt.Tools, "#.name", `["lookup","charge"]`)
	wantIn(t, prompt.Messages[0].Text, "You send nothing and change nothing")
	wantIn(t, prompt.Texts(models.ToolResult)[0], "draft")
	wantJSON(t, app.Customer.Trace(), "[mode,outcome,steps.#]", `["copilot","answered",2]`)

	app.Post(path+"/accept", nil)
	app.Drain()
	app.WhatsApp.WantSent("Re: hi", "It is *ready*.")
	wantPromptRebuilt(t, app, prompt)
	statusesOfRace(app, path+"/drafts/0/send", object{}, object{}, object{})
	wantRefused(t, app.Client, "POST", path+"/drafts/1/send", nil, 404, "draft")
	app.Drain()
	app.WhatsApp.WantSent("Re: hi", "It is *ready*.", "Your receipt")
	wantJSON(t, app.Get(path), "[state,drafts.0.sent]", `["accepted",true]`)
	app.Customer.WantStatus("human", "")

	app.Customer.SetStatus("bot")
	app.Customer.Asks("thanks")
	wantEqual(t, "Copilot's results in the agent's history", len(lastPrompt(app.Model).Texts(models.ToolResult)), 0)
}

func TestSuggestionIsSteeredEditedOrDismissed(t *testing.T) {
	t.Parallel()
	app := withAttendant(t)
	app.Model.Next(says("A long answer."), says("Short."))
	_, long := suggest(app, object{})
	_, short := suggest(app, object{"instruction": "shorter"})
	wantIn(t, lastPrompt(app.Model).Last(models.User), "A long answer.", "shorter")

	wantJSON(t, app.Post(long+"/dismiss", nil), "state", `"dismissed"`)
	wantRefused(t, app.Client, "POST", long+"/accept", nil, 409, "dismissed")
	wantRefused(t, app.Client, "POST", short+"/accept", object{"text": " "}, 422, "empty")
	app.Post(short+"/accept", object{"text": "Short!"})
	wantRefused(t, app.Client, "POST", short+"/dismiss", nil, 409, "sent")
	app.Drain()
	app.WhatsApp.WantSent("Re: hi", "Short!")
	wantJSON(t, app.Get(app.Customer.Path()+"/suggestions"), "items.#.[state,instruction,sent_text]", `[["edited","shorter","Short!"],["dismissed"]]`)
	wantEqual(t, "named", app.Get(short).Get("decided_by").Str != "", true)
}

func TestSuggestionGoesStaleWhenTheCustomerWrites(t *testing.T) {
	t.Parallel()
	app := withAttendant(t)
	_, before := suggest(app, object{})
	drafting, made := app.Model.Hold(), make(chan string, 1)
	go func() {
		_, path := suggest(app, object{})
		made <- path
	}()
	drafting.WaitStarted()
	app.Customer.Says("never mind")
	drafting.Answer(says("Too late."))
	for _, path := range []string{before, <-made} {
		wantJSON(t, app.Get(path), "state", `"stale"`)
		wantRefused(t, app.Client, "POST", path+"/accept", nil, 409, "has written since")
	}
	app.Drain()
	app.WhatsApp.WantSent("Re: hi")
}

func TestConcurrentAcceptsSendOnceAndTakeOver(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Customer.Asks("hi")
	app.Model.Next(says("Anything else?"))
	_, path := suggest(app, object{})
	app.Customer.WantStatus("bot", "")
	wantEqual(t, "statuses", slices.Compact(statusesOfRace(app, path+"/accept", slices.Repeat([]object{{}}, 6)...)), []int{200})
	app.Drain()
	app.WhatsApp.WantSent("Re: hi", "Anything else?")
	app.Customer.WantStatus("human", "")
}

func TestSuggestionAheadOfTimeHasOnlyReadOnlyTools(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Channel(object{"copilot_ahead": true}))
	_, clerk := app.NewSubAgent(app.AgentID, "clerk", nil, apptest.Lookup, apptest.Charge)
	app.Customer.Asks("hi")
	app.Customer.SetStatus("human")
	app.Model.Next(calls("charge", `{}`).And("clerk", `{"task":"look"}`), says("Ready."))
	clerk.Next(calls("charge", `{}`).And("lookup", `{}`))
	app.Customer.Sends(app.Customer.Text("my"), app.Customer.Text("cake?"))
	app.Until("there is a suggestion", func() bool { return app.Count("suggestions") > 0 })

	wantJSON(t, app.Get(app.Customer.Path()+"/suggestions"), "items.#.[text,ahead,state]", `[["Ready.",true,"open"]]`)
	wantJSON(t, app.Model.Want(3)[1].Tools, "#.name", `["clerk","lookup"]`)
	wantJSON(t, clerk.Want(2)[0].Tools, "#.name", `["lookup"]`)
	app.MCP.Tool("charge").Want(0)
	app.MCP.Tool("lookup").Want(1)
	app.WhatsApp.WantSent("Re: hi")
}

func TestSubAgentUnderCopilotChangesNothing(t *testing.T) {
	t.Parallel()
	app := withAttendant(t)
	helper, model := app.NewAgent("helper", nil)
	app.Patch("/channels/"+app.ChannelID, object{"copilot_agent_id": helper})
	_, clerk := app.NewSubAgent(helper, "clerk", nil, apptest.Charge)
	model.Next(calls("clerk", `{"task":"charge"}`), says("Charged."))
	clerk.Next(calls("charge", `{}`).And("hand_over", `{"reason":"r","summary":"s"}`))
	app.MCP.Tool("charge").Next(returns(everyEffect))
	before := app.Customer.Conversation().Raw
	suggestion, _ := suggest(app, object{})
	app.Drain()

	wantJSON(t, suggestion, "[text,drafts.#.tool]", `["Charged.",["charge"]]`)
	wantIn(t, clerk.Want(2)[0].Messages[0].Text, "You send nothing")
	wantJSON(t, app.MCP.Tool("charge").Want(1)[0].Context, "mode", `"copilot"`)
	wantEqual(t, "the conversation", app.Customer.Conversation().Raw, before)
	wantEqual(t, "conversions", app.Count("conversions"), 0)
	app.WhatsApp.WantSent("Re: hi")
}

func TestCopilotThatFailsSaysWhyAndKeepsItsDrafts(t *testing.T) {
	t.Parallel()
	app := withAttendant(t)
	app.Model.Always(apptest.Fails(400, "no such model"))
	wantRefused(t, app.Client, "POST", app.Customer.Path()+"/suggestions", nil, 409, "no such model")
	app.Model.Next(calls("charge", `{}`))
	app.MCP.Tool("charge").Next(sending("Your receipt", ""))
	suggestion, _ := suggest(app, object{})
	wantJSON(t, suggestion, "[text,drafts.#]", `["",1]`)
	app.Customer.WantStatus("human", "")
}

func TestSuggestionsThatWaitOnAModelHoldUpNoOtherJob(t *testing.T) {
	t.Parallel()
	const customers = 110 // more than the workers of all other jobs
	app := apptest.New(t, apptest.NoWorker(), apptest.Channel(object{"copilot_ahead": true}))
	var first, second []object
	for range customers {
		app.Model.Hold()
		customer := app.NewCustomer()
		first, second = append(first, customer.Change(customer.Text("hello"))), append(second, customer.Change(customer.Text("anyone?")))
	}
	app.Deliver(app.Webhook(first...))
	app.Exec(`UPDATE conversations SET status = 'human'`)
	app.Deliver(app.Webhook(second...))
	app.StartWorker()
	app.Until("every suggestion waits on the model", func() bool { return len(app.Model.Requests()) == customers })
	wantEqual(t, "in the common queue", app.Count("river_job WHERE kind = 'suggest_ahead' AND queue = 'default'"), 0)
}
