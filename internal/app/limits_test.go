package app_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func setTenantLimits(app *apptest.App, limits object) {
	app.Operator.Patch("/tenants/"+app.ID+"/limits", limits)
}

func enforceLimits(app *apptest.App) { runJobs(app, 2, "enforce_limits", "{}") }

func wantAlertKinds(t *testing.T, app *apptest.App, kinds string) {
	t.Helper()
	wantJSON(t, app.Get("/alerts"), "items.#.kind", kinds)
}

func TestRunawayKeyIsThrottledAlone(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	attendant, other := app.NewMember("attendant", "ana@aurora.example"), app.NewTenant()
	assistant := app.Post("/api-keys", object{"name": "Assistant", "assistant": true}).Get("api_key").Str
	setTenantLimits(app, object{"requests_per_minute": 60})
	// The allowance refills as the test runs, so each caller goes on until it is refused.
	exhaust := func(path, key, body string) (admitted int) {
		for ; admitted < 1000; admitted++ {
			got := transferFile(t, app.URL+path, key, body)
			if got.status != http.StatusTooManyRequests {
				continue
			}
			wantEqual(t, "the wait and the type", []string{got.header.Get("Retry-After"), got.header.Get("Content-Type")}, []string{"1", "application/problem+json"})
			wantIn(t, gjson.Get(got.body, "detail").Str, "60 requests a minute")
			return admitted
		}
		t.Fatalf("%s was never refused", path)
		return 0
	}
	wantEqual(t, "a minute's requests at once", exhaust("/api/v1/tenant", app.Key, "") >= 60, true)
	exhaust("/mcp", assistant, "{}")

	for range 30 {
		attendant.Want(http.StatusOK, http.MethodGet, "/tenant", nil)
	}
	for range 100 {
		other.Get("/tenant")
		app.Operator.Get("/tenants/" + app.ID)
	}
	app.Customer.Asks("hello")
	app.WhatsApp.WantSent("Re: hello")
	app.Until("a session is refused too", func() bool {
		status, _ := attendant.Try(http.MethodGet, "/tenant", nil)
		return status == http.StatusTooManyRequests
	})
	setTenantLimits(app, object{"requests_per_minute": 600})
	app.Get("/tenant")
}

func TestFullStorageRefusesUploadsAndStillAnswers(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	setTenantLimits(app, object{"storage_mb": 1})
	upload := func(size int) transfer {
		return transferFile(t, app.URL+"/api/v1/uploads", app.Key, strings.Repeat("a", size), "Content-Type", "text/plain")
	}
	source := app.Post("/knowledge/files", []byte("From six.")).Get("id").Str
	app.Until("the source is read", func() bool { return app.Get("/limits").Get("use.knowledge_bytes").Int() == 9 })
	big := gjson.Get(upload(900_000).body, "id").Str
	enforceLimits(app)
	wantAlertKinds(t, app, `["storage_near"]`)
	refused := upload(200_000)
	wantEqual(t, "status", refused.status, http.StatusConflict)
	wantIn(t, refused.body, "no room for this file: 0.9 of 1 MB")

	app.Customer.Sends(fileMessage(app, "image", "image/png", pngStart+strings.Repeat("a", 200_000-len(pngStart))))
	waitFiles(app, 2)
	app.Drain()
	enforceLimits(app)
	wantAlertKinds(t, app, `["storage_full"]`)
	wantJSON(t, app.Get("/limits"), "use.[file_bytes,knowledge_bytes]", `[1100000,9]`)
	wantEqual(t, "rows after folding", app.Count("stored_bytes"), 2)
	wantRefused(t, app.Client, http.MethodPost, "/knowledge/files", []byte("Until ten."), http.StatusConflict, "no room")

	app.Customer.Sends(fileMessage(app, "image", "image/png", pngStart))
	app.Drain()
	app.WhatsApp.Want(2)
	wantJSON(t, app.Customer.Messages(), "2.content.media.not_kept", "true")
	wantIn(t, transferFile(t, mediaURL(app, 2), app.Key, "").body, "storage was full")

	app.Delete("/uploads/" + big)
	app.Delete("/knowledge/sources/" + source)
	app.Delete(app.Customer.Path())
	wantJSON(t, app.Get("/limits"), "use.[file_bytes,knowledge_bytes]", `[0,0]`)
	wantEqual(t, "status", upload(200_000).status, http.StatusCreated)
	enforceLimits(app)
	wantAlertKinds(t, app, `[]`)
	app.Operator.Delete("/tenants/" + app.ID)
	wantEqual(t, "rows of an erased tenant", app.Count("stored_bytes")+app.Count("meters"), 0)
}

func TestContactTurnsAreTheTenantsLimit(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	setTenantLimits(app, object{"contact_turns": 5})
	for i := range 6 {
		app.Customer.Asks(strconv.Itoa(i))
	}
	app.WhatsApp.Want(5)
	app.Customer.WantStatus("waiting", "loop")
}

func TestSpentBudgetGoesToPeopleUntilItIsRaised(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	other, taken := app.NewTenant(), app.NewCustomer()
	setTenantLimits(app, object{"budget": object{"tokens": 130}})
	app.Customer.Asks("one")
	enforceLimits(app)
	wantAlertKinds(t, app, `["budget_near"]`)
	app.Delete("/alerts/" + app.Get("/alerts").Get("items.0.id").Str)
	app.Exec(`UPDATE usage SET at = greatest(at - interval '1 minute', (SELECT max(month) FROM meters))`) // so that it joins the running total
	enforceLimits(app)
	wantAlertKinds(t, app, `[]`)
	app.Customer.Asks("two")
	enforceLimits(app)
	wantAlertKinds(t, app, `["budget_spent"]`)
	wantJSON(t, app.Get("/limits"), "[halt,use.tokens,use.unpriced_models]", `["budget",220,["main-model"]]`)
	wantJSON(t, app.Operator.Get("/overview"), "items.#.trouble", `["budget","none"]`)

	app.Customer.Sends(fileMessage(app, "audio", voiceType, "OggS speech"))
	taken.Asks("three")
	waitFiles(app, 1)
	app.Customer.WantStatus("waiting", "budget")
	other.Customer.Asks("elsewhere")
	app.Post("/messages", object{"conversation_id": taken.Conversation().Get("id").Str, "text": "A person here"})
	taken.SetStatus("human")
	app.Drain()

	const because = "budget for models is used up"
	wantRefused(t, app.Client, http.MethodPost, taken.Path()+"/suggestions", object{}, http.StatusConflict, because)
	simulation := app.Post("/simulations", object{"agent_id": app.AgentID}).Get("id").Str
	wantRefused(t, app.Client, http.MethodPost, "/simulations/"+simulation+"/messages", object{"text": "Hi"}, http.StatusConflict, because)
	wantRefused(t, app.Client, http.MethodPut, "/knowledge/settings", object{"embeddings": object{"provider_id": app.ProviderID, "model": "e"}}, http.StatusUnprocessableEntity, because)
	app.Post("/agents/"+app.AgentID+"/tests", object{"name": "Hello", "turns": []object{{"messages": []object{{"text": "Hello"}}}}})
	run := "/test-runs/" + app.Post("/agents/"+app.AgentID+"/test-runs", nil).Get("id").Str
	app.Until("the test is refused", func() bool { return strings.Contains(app.Get(run).Raw, because) })
	app.Model.Want(2)

	app.Model.Next(heard, says("Two loaves it is."))
	setTenantLimits(app, object{"budget": object{"tokens": 10_000}})
	app.Drain()
	wantIn(t, app.Model.Want(4)[3].Last(models.User), "two loaves")
	app.WhatsApp.WantSent("Re: one", "Re: two", "Re: elsewhere", "A person here", "Two loaves it is.")
	taken.WantStatus("human", "")
	wantAlertKinds(t, app, `[]`)
}

func TestOwnBudgetInMoneyLiftsWithTheMonth(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, nudging)
	setTenantLimits(app, object{"budget": object{"cost": 50, "currency": "USD"}})
	wantRefused(t, app.Client, http.MethodPut, "/limits/budget", object{"cost": 51, "currency": "USD"}, http.StatusUnprocessableEntity, "above the operator's budget of 50.00 USD")
	wantRefused(t, app.Client, http.MethodPut, "/limits/budget", object{"cost": 1}, http.StatusUnprocessableEntity, "currency")
	app.Put("/prices", object{"models": []object{{"model": "main-model", "currency": "USD", "input": 10_000, "output": 100_000}}})
	app.Patch("/tenant", object{"time_zone": "Asia/Tokyo"})
	app.Customer.Asks("one")
	standing := app.Put("/limits/budget", object{"cost": 2, "currency": "USD"})
	wantJSON(t, standing, "[halt,use.cost]", `["budget",{"USD":2}]`)
	wantIn(t, standing.Get("use.month_ends_at").Str, "-01T00:00:00+09:00")

	sweepAfter(app, 31*time.Minute)
	app.Customer.WantStatus("bot", "")
	app.Customer.Asks("two")
	app.Customer.WantStatus("waiting", "budget")

	app.Exec(`WITH u AS (UPDATE usage SET at = at - interval '32 days') UPDATE meters SET month = month - interval '1 month'`)
	enforceLimits(app)
	app.Drain()
	app.WhatsApp.WantSent("Re: one", "Re: two")
}

func TestEveryUseOfAModelIsCounted(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"toolkit": []string{"images"}}))
	wantUsed := func(model string, input, output int) {
		t.Helper()
		wantEqual(t, fmt.Sprint("rows of ", model), app.Count("usage WHERE model = $1 AND input = $2 AND output = $3", model, input, output), 1)
	}
	app.Model.Next(apptest.Reply{Raw: `{"text":"hello","usage":{"type":"duration","seconds":90}}`})
	app.Customer.Sends(fileMessage(app, "audio", voiceType, "OggS speech"))
	app.Drain()
	wantUsed("whisper-1", 1500, 0)

	app.Model.Next(apptest.Reply{Raw: `{"data":[{"embedding":[1,0]}],"usage":{"prompt_tokens":7}}`})
	app.Put("/knowledge/settings", object{"embeddings": object{"provider_id": app.ProviderID, "model": "embedder"}})
	wantUsed("embedder", 7, 0)

	app.Put("/image-settings", object{"model": "painter", "daily_limit": 1})
	simulation := "/simulations/" + app.Post("/simulations", object{"agent_id": app.AgentID}).Get("id").Str
	playSimulation(app, simulation, calls("generate_image", `{"prompt":"A cake"}`), drawn, says("Here."))
	wantUsed("painter", 0, 1000)
	wantUsed("main-model", 200, 20)

	wantJSON(t, app.Get("/limits"), "use.tokens", "2837")
	wantJSON(t, app.Get("/reports"), "total.tokens.[input,output]", "[1807,1030]")
}

func TestAChatModelThatReportsNoTokensIsEstimated(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(apptest.Reply{Raw: `{"choices":[{"message":{"content":"` + strings.Repeat("word", 50) + `"}}]}`})
	app.Customer.Asks(strings.Repeat("text", 500))
	wantEqual(t, "rows", app.Count("usage WHERE input > 500 AND output = 50"), 1)
	setTenantLimits(app, object{"budget": object{"tokens": 500}})
	wantJSON(t, app.Get("/limits"), "halt", `"budget"`)
}

func TestAnImagePastALimitIsRefusedAndCountsForNothing(t *testing.T) {
	t.Parallel()
	for because, limits := range map[string]object{"storage has no room": {"storage_mb": 1}, "budget for models is used up": {"budget": object{"tokens": 1}}} {
		t.Run(because, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t, apptest.Agent(object{"toolkit": []string{"images"}}))
			app.Put("/image-settings", object{"model": "painter", "daily_limit": 1})
			app.Customer.Asks("hello")
			thinking := app.Model.Hold()
			app.Customer.Says("draw a cake")
			thinking.WaitStarted()
			setTenantLimits(app, limits)
			app.Model.Next(says("Not now."))
			thinking.Answer(calls("generate_image", `{"prompt":"A cake"}`))
			app.Drain()
			wantIn(t, app.Model.Want(3)[2].Last(models.ToolResult), because)
			app.WhatsApp.WantSent("Re: hello", "Not now.")
			wantEqual(t, "images against the day's limit", app.Count("images"), 0)
		})
	}
}
