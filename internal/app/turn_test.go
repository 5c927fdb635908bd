package app_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func TestAgentAnswersWithAToolAndTheTraceExplainsIt(t *testing.T) {
	t.Parallel()
	for _, api := range []string{"chat", "responses"} {
		t.Run(api, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t, apptest.Provider(object{"api": api}),
				apptest.Server(object{"auth": object{"type": "bearer", "token": "the-shop-token"}, "headers": object{"X-Store": "downtown"}}))
			app.Model.Next(calls("lookup", `{"item":"1041"}`), says("Delivered."), calls("lookup", `{"item":"1042"}`), says("It is **on its way**."))
			streamed := returns(`{"status":"shipped","atalia":{"tags":["asked"]}}`)
			streamed.Stream = true
			app.MCP.Tool("lookup").Next(returns("delivered"), streamed)
			app.Customer.Asks("And order 1041?")
			app.Customer.Asks("And 1042?")

			sent := app.WhatsApp.WantSent("Delivered.", "It is *on its way*.")
			wantEqual(t, "recipient", sent[1].To, app.Customer.Phone)
			app.Customer.WantStatus("bot", "")
			call := app.MCP.Tool("lookup").Want(2)[1]
			wantEqual(t, "headers", []string{call.Header.Get("Authorization"), call.Header.Get("X-Store")}, []string{"Bearer the-shop-token", "downtown"})

			last := app.Model.Want(4)[3]
			wantEqual(t, "wire format", last.Body.Get("input").Exists(), api == "responses")
			wantEqual(t, "an earlier turn's result", last.Texts(models.ToolResult)[0], "delivered")
			trace := app.Customer.Trace()
			wantJSON(t, trace, "[outcome,input_tokens,cached_tokens,output_tokens]", `["answered",200,80,20]`)
			wantJSON(t, trace, "steps.0.calls.0.[tool,status,arguments,effects.add_tags,idempotency_key]",
				fmt.Sprintf(`["lookup","ok",{"item":"1042"},["asked"],%q]`, call.Key))
			wantJSON(t, trace, "messages.#.state", `["delivered"]`)
			wantEqual(t, "timed", trace.Get("steps.0.duration_ms").Num > 0 && trace.Get("steps.0.calls.0.duration_ms").Num > 0, true)
			wantNotIn(t, trace.Raw, "the-shop-token", "the-model-key")
			wantPromptRebuilt(t, app, last)
		})
	}
}

// wantPromptRebuilt checks that the newest trace shows the request that the model got.
func wantPromptRebuilt(t *testing.T, app *apptest.App, got apptest.Prompt) {
	t.Helper()
	prompt := app.Customer.Trace().Get("prompt")
	var rebuilt []models.Message
	if err := json.Unmarshal([]byte(prompt.Get("messages").Raw), &rebuilt); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "the trace's prompt", append([]models.Message{{Role: models.System, Text: prompt.Get("instructions").Str}}, rebuilt...), got.Messages)
	const tools = "#.[name,description,parameters]"
	wantJSON(t, prompt, "tools."+tools, cmp.Or(got.Tools.Get(tools).Raw, "[]"))
}

func TestMessageDuringTheModelDropsItsReply(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	turn := app.Model.Hold()
	app.Customer.Says("two loaves")
	turn.WaitStarted()
	app.Customer.Says("no, three")
	turn.Answer(says("Two it is."))
	app.Drain()

	app.WhatsApp.WantSent("Re: no, three")
	last := app.Model.Want(2)[1]
	wantNotIn(t, last.Body.Raw, "Two it is.")
	wantJSON(t, app.Customer.Trace(), "steps.#.dropped", `[true]`)
	wantPromptRebuilt(t, app, last)
}

func TestMessageDuringTheModelStopsItsCalls(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	turn := app.Model.Hold()
	app.Customer.Says("charge me")
	turn.WaitStarted()
	app.Customer.Says("wait!")
	turn.Answer(calls("charge", `{}`))
	app.Drain()
	app.MCP.Tool("charge").Want(0)
	app.WhatsApp.WantSent("Re: wait!")
}

func TestMessageDuringAToolKeepsItsResultAndEffects(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("charge", `{}`))
	call := app.MCP.Tool("charge").Hold()
	app.Customer.Says("charge me")
	call.WaitStarted()
	app.Customer.Says("to my card")
	call.Answer(sending("Here is the bill.", `,"tags":"billed"`))
	app.Drain()

	app.MCP.Tool("charge").Want(1)
	app.WhatsApp.WantSent("Here is the bill.", "Re: to my card")
	wantJSON(t, app.Customer.Conversation(), "tags", `["billed"]`)
	prompts := app.Model.Requests()
	wantIn(t, prompts[len(prompts)-1].Last(models.ToolResult), "Here is the bill.")
	wantPromptRebuilt(t, app, prompts[len(prompts)-1])
}

func TestSomeoneWhoKeepsTypingIsStillAnswered(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	turn := app.Model.Hold()
	app.Customer.Says("0")
	for i := range 4 {
		turn.WaitStarted()
		app.Customer.Says(fmt.Sprint(i + 1))
		next := app.Model.Hold()
		turn.Answer(says(fmt.Sprint("Up to ", i)))
		turn = next
	}
	// The message that the answer missed comes after it, and gets its own.
	messages := turn.WaitStarted().Messages
	wantEqual(t, "the last message", messages[len(messages)-1].Text, "4")
	turn.Answer(says("And 4"))
	app.Drain()
	app.WhatsApp.WantSent("Up to 3", "And 4")
}

func TestAgentKnowsTheTimeInTheTenantsZone(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for i, name := range []string{"America/Sao_Paulo", "Pacific/Kiritimati"} {
		if i > 0 {
			app.Patch("/tenant", object{"time_zone": name})
		}
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		clock := func() string { return time.Now().In(zone).Format("Monday, 2006-01-02 15:04") }
		before := clock()
		app.Customer.Asks("Are you open?")
		if note := app.Model.Want(i + 1)[i].Last(models.System); !strings.Contains(note, before) {
			wantIn(t, note, clock())
		}
	}
}

func TestHistoryKeepsToItsBudget(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"history_chars": 1000}))
	app.MCP.Tool("lookup").Always(returns(strings.Repeat("r", 200)))
	for i := range 6 {
		app.Model.Next(calls("lookup", `{}`).And("lookup", `{"item":"b"}`), says("Done."))
		app.Customer.Asks(fmt.Sprint("question ", i))
	}
	last, size := app.Model.Want(12)[11], 0
	for _, m := range last.Messages {
		if m.Role != models.System {
			size += len(m.Text)
		}
	}
	wantEqual(t, "within the budget", size <= 1000, true)
	wantEqual(t, "asked", last.Texts(models.User), []string{"question 4", "question 5"})
	wantPromptRebuilt(t, app, last)
}

func TestLongConversationIsReadThroughAWindow(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("lookup", `{}`))
	app.Customer.Asks("the first")
	var flood []any
	for i := range 1000 {
		flood = append(flood, app.Customer.Text(fmt.Sprint("line ", i)))
	}
	app.Customer.SetStatus("waiting") // or a turn may begin before the whole flood is stored
	app.Customer.Sends(flood...)
	app.Customer.SetStatus("bot")
	app.Drain()
	app.Customer.Asks("the last")

	app.WhatsApp.WantSent("Re: the first", "Re: line 999", "Re: the last")
	prompts := app.Model.Want(4)
	for i, most := range map[int]int{2: 310, 3: 90} {
		if n := len(prompts[i].Messages); n < 60 || n > most {
			t.Errorf("request %d has %d messages", i, n)
		}
	}
	wantPromptRebuilt(t, app, prompts[3])
}

func TestLongReplyIsSplitInOrder(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	first, second := strings.Repeat("a", 3000), strings.Repeat("b", 3000)
	app.Model.Next(says(first + "\n\n" + second))
	app.Customer.Asks("Tell me everything.")
	app.WhatsApp.WantSent(first, second)
}

func TestUnreadableHistoryGoesToAPerson(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("lookup", `{}`))
	app.Customer.Asks("one")
	app.Exec(`UPDATE journal SET entry = '{"model":7}'`)
	app.Customer.Asks("two")
	app.Customer.WantStatus("waiting", "internal")
}
