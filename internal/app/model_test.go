package app_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func TestModelThatCannotAnswerSendsTheConversationToAPerson(t *testing.T) {
	t.Parallel()
	overloaded := apptest.Fails(http.StatusServiceUnavailable, "overloaded")
	overloaded.RetryAfter = "3600"
	for name, test := range map[string]struct {
		reply          apptest.Reply
		reason, detail string
		requests       int
	}{
		"down":      {overloaded, "model_down", "overloaded", 1},
		"wrong key": {apptest.Fails(http.StatusUnauthorized, "the-model-key is wrong"), "model_down", "is wrong", 1},
		"refuses":   {apptest.Reply{Refusal: "I will not."}, "model_refused", "I will not.", 1},
		"loops":     {calls("lookup", `{}`), "model_loop", "still calling tools", 3},
		"empty":     {says(" \n"), "model_empty", "no text", 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t, apptest.Agent(object{"max_steps": 3}))
			app.Model.Always(test.reply)
			app.Customer.Asks("hello")
			app.WhatsApp.WantSent()
			app.Model.Want(test.requests)
			app.Customer.WantStatus("waiting", test.reason)
			trace := app.Customer.Trace()
			wantJSON(t, trace, "[outcome,reason]", fmt.Sprintf(`["failed",%q]`, test.reason))
			wantIn(t, app.Customer.Conversation().Get("reason_detail").Str, test.detail)
			wantNotIn(t, trace.Raw, "the-model-key")

			app.Model.Always(says("Sorry for the wait."))
			app.Customer.SetStatus("bot")
			app.Drain()
			app.WhatsApp.WantSent("Sorry for the wait.")
		})
	}
}

func TestSlowModelRunsOutOfTime(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"timeout_ms": 1000}))
	app.Model.Hold()
	app.Customer.Asks("hello")
	app.Customer.WantStatus("waiting", "timeout")
}

func TestModelFailingAfterAToolStillSendsItsElements(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("charge", `{}`), apptest.Fails(http.StatusUnauthorized, "revoked"))
	app.MCP.Tool("charge").Next(sending("Here is the bill.", `,"status":"resolved"`))
	app.Customer.Asks("charge me")
	app.WhatsApp.WantSent("Here is the bill.")
	app.Customer.WantStatus("waiting", "model_down")
}

func TestRetryAfterIsHonoured(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	limited, retry := app.Model.Hold(), app.Model.Hold()
	app.Customer.Says("hello")
	limited.WaitStarted()
	reply := apptest.Fails(http.StatusTooManyRequests, "slow down")
	reply.RetryAfter = "1"
	asked := time.Now()
	limited.Answer(reply)
	retry.WaitStarted()
	if waited := time.Since(asked); waited < time.Second {
		t.Errorf("asked again after %s", waited)
	}
	retry.Answer(says("Hi."))
	app.Drain()
	app.WhatsApp.WantSent("Hi.")
	wantJSON(t, app.Customer.Trace(), "steps.#.attempts", `[2]`)
}

func TestFallbackModelAnswersUnlessTheFirstRefused(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	spare := app.NewModel()
	provider := app.Post("/model-providers", object{"name": "Spare", "base_url": spare.URL, "api_key": "k", "api": "responses"})
	app.Patch("/agents/"+app.AgentID, object{"fallback": object{"provider_id": provider.Get("id").Str, "model": "spare-model"}})

	app.Model.Next(calls("lookup", `{}`), apptest.Fails(http.StatusUnauthorized, "revoked"))
	app.Customer.Asks("one")
	wantIn(t, spare.Want(1)[0].Last(models.ToolResult), "success")
	wantJSON(t, app.Customer.Trace(), "steps.#.model", `["main-model","main-model","spare-model"]`)

	app.Model.Next(apptest.Reply{Refusal: "No."})
	app.Customer.Asks("two")
	spare.Want(1)
	app.WhatsApp.WantSent("Re: one")
	app.Customer.WantStatus("waiting", "model_refused")
}

func TestHistoryShrinksForASmallContext(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"history_chars": 2000}))
	app.Customer.Asks(fmt.Sprintf("%0600d", 1))
	app.Model.Next(apptest.Reply{Status: http.StatusBadRequest, Raw: `{"error":{"code":"context_length_exceeded","message":"Too long."}}`})
	app.Customer.Asks("short")
	prompts := app.Model.Want(3)
	wantEqual(t, "at first", len(prompts[1].Texts(models.User)), 2)
	wantEqual(t, "then", prompts[2].Texts(models.User), []string{"short"})
	app.Customer.WantStatus("bot", "")
}

func TestWhatAModelRefusedOutlivesTheAgentsReload(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"temperature": 0.5}))
	app.Model.Next(apptest.Fails(http.StatusBadRequest, "Unsupported parameter: 'temperature'"))
	app.Customer.Asks("hello")
	app.Patch("/agents/"+app.AgentID, object{"instructions": "Be brief."})
	app.Customer.Asks("again")
	var sent []bool
	for _, prompt := range app.Model.Want(3) {
		sent = append(sent, prompt.Body.Get("temperature").Exists())
	}
	wantEqual(t, "temperature sent", sent, []bool{true, false, false})
}
