package app_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

// inAPIMode has a channel with no agent, and a customer who has just written.
func inAPIMode(t *testing.T) *apptest.App {
	t.Helper()
	app := apptest.New(t, apptest.Channel(object{"agent_id": nil}))
	app.Customer.Asks("hello")
	return app
}

func textTo(customer *apptest.Customer, text string) object {
	return object{"phone": customer.Phone, "text": text}
}

func templateTo(phone, name string, parameters ...string) object {
	return object{"phone": phone, "element": object{"type": "template", "name": name, "language": "pt_BR", "parameters": parameters}}
}

func messagePath(receipt gjson.Result) string { return "/messages/" + receipt.Get("messages.0.id").Str }

// addTemplates adds "shipped", which takes one parameter, and the marketing "offer".
func addTemplates(app *apptest.App) {
	app.Until("the first sync is over", func() bool {
		return app.Count("river_job WHERE kind = 'sync_templates' AND finalized_at IS NULL") == 0
	})
	app.WhatsApp.Graph.SetTemplate(app.WABAID, whatsapptest.Template{Name: "shipped", Language: "pt_BR", Components: []byte(`[{"type":"BODY","text":"Saiu: {{1}}"}]`)})
	app.WhatsApp.Graph.SetTemplate(app.WABAID, whatsapptest.Template{Name: "offer", Language: "pt_BR", Category: "MARKETING", Components: []byte(`[{"type":"BODY","text":"Oferta"}]`)})
	app.Post("/channels/"+app.ChannelID+"/templates/sync", nil)
}

// postAtOnce makes the same request n times at once. Each reply is {status, body}.
func postAtOnce(t *testing.T, app *apptest.App, n int, path, key string, body object) []gjson.Result {
	t.Helper()
	encoded, _ := json.Marshal(body)
	replies := make([]gjson.Result, n)
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() {
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, app.URL+"/api/v1"+path, bytes.NewReader(encoded))
			request.Header = http.Header{"Authorization": {"Bearer " + app.Key}, "Content-Type": {"application/json"}, "Idempotency-Key": {key}}
			request.Close = true
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Error(err)
				return
			}
			defer response.Body.Close()
			text, _ := io.ReadAll(response.Body)
			replies[i] = gjson.Parse(fmt.Sprintf(`{"status":%d,"body":%s}`, response.StatusCode, text))
		})
	}
	all.Wait()
	return replies
}

func wantOneFirst(t *testing.T, replies []gjson.Result) {
	t.Helper()
	if firsts := slices.DeleteFunc(slices.Clone(replies), func(r gjson.Result) bool { return r.Get("body.repeated").Bool() }); len(firsts) != 1 {
		t.Errorf("want all but one repeated, got %v", replies)
	}
}

func TestOnlyTheAPISpeaksOnAChannelWithNoAgent(t *testing.T) {
	t.Parallel()
	app := inAPIMode(t)
	app.WhatsApp.WantSent()
	receipt := app.Post("/messages", object{"conversation_id": app.Customer.Conversation().Get("id").Str, "text": "**as it is**",
		"elements": []any{json.RawMessage(pix), object{"type": "text", "text": "last"}}})
	app.Drain()
	app.WhatsApp.WantSent("**as it is**", "<order_details>", "last")
	wantJSON(t, app.Get(messagePath(receipt)), "[author,state]", `["api","delivered"]`)
	app.Model.Want(0)

	wantRefused(t, app.Client, "POST", "/messages", object{"phone": app.Customer.Phone}, 422, "give text")
	wantRefused(t, app.Client, "POST", "/messages", object{"text": "to whom?"}, 422, "conversation_id")
	wantRefused(t, app.Client, "POST", "/messages", object{"phone": "11 98000-0001", "text": "hi"}, 422, "country code")
	wantRefused(t, app.Client, "POST", "/messages", object{"phone": app.Customer.Phone, "text": "hi", "elements": []object{{"type": "buttons"}}}, 422, "elements[0]")
	wantRefused(t, app.NewTenant().Client, "POST", "/messages", object{"conversation_id": receipt.Get("conversation_id").Str, "text": "hi"}, 404, "conversation")
	wantEqual(t, "messages", app.Count("messages"), 4)
}

func TestPhoneIsFoundWithOrWithoutTheNinthDigit(t *testing.T) {
	t.Parallel()
	app := inAPIMode(t)
	old := app.NewCustomer()
	old.Phone = "553188887777"
	old.Asks("hello")
	app.Post("/messages", object{"phone": "+55 (31) 98888-7777", "text": "with"})
	app.Drain()
	app.Post("/messages", object{"phone": "5531" + app.Customer.Phone[5:], "text": "without"})
	app.Drain()
	sends := app.WhatsApp.WantSent("with", "without")
	wantEqual(t, "recipients", []string{sends[0].To, sends[1].To}, []string{old.Phone, app.Customer.Phone})
	wantEqual(t, "conversations", app.Count("conversations"), 2)
}

func TestIdempotencyKeySendsOnce(t *testing.T) {
	t.Parallel()
	app := inAPIMode(t)
	replies := postAtOnce(t, app, 8, "/messages", "order-1", textTo(app.Customer, "once"))
	wantOneFirst(t, replies)
	app.Drain()
	app.Elapse(25 * time.Hour)
	for _, reply := range append(replies, postAtOnce(t, app, 1, "/messages", "order-1", textTo(app.Customer, "once"))...) {
		wantJSON(t, reply, "[status,body.messages.#.id]", "[202,["+replies[0].Get("body.messages.0.id").Raw+"]]")
	}
	reused := postAtOnce(t, app, 1, "/messages", "order-1", textTo(app.Customer, "another"))[0]
	wantJSON(t, reused, "[status,body.errors.0.location]", `[422,"header.Idempotency-Key"]`)
	app.WhatsApp.WantSent("once")
}

func TestOnlyAWellFilledTemplatePassesAClosedWindow(t *testing.T) {
	t.Parallel()
	app := inAPIMode(t)
	addTemplates(app)
	wantJSON(t, app.Get("/channels/"+app.ChannelID+"/templates"), "items.#.name", `["offer","shipped"]`)
	app.Elapse(25 * time.Hour)
	wantRefused(t, app.Client, "POST", "/messages", textTo(app.Customer, "late"), 409, "template")
	wantRefused(t, app.Client, "POST", "/messages", templateTo(app.Customer.Phone, "shipped"), 422, "takes 1")
	app.Post("/messages", templateTo(app.Customer.Phone, "shipped", "42"))
	app.Drain()
	app.Post("/messages", templateTo("+55 21 97777-0000", "shipped", "43"))
	app.Drain()
	sends := app.WhatsApp.WantSent("<template>", "<template>")
	wantJSON(t, sends[0].Body, "template.components.0.parameters.0.text", `"42"`)
	wantEqual(t, "the new contact", sends[1].To, "5521977770000")
}

func TestOptOutStopsOnlyMarketing(t *testing.T) {
	t.Parallel()
	prefer := func(app *apptest.App, value string, at time.Time) {
		change := app.Change(object{"user_preferences": []object{{"wa_id": app.Customer.Phone, "category": "marketing_messages", "value": value, "timestamp": at.Unix()}}})
		change["field"] = "user_preferences"
		app.Deliver(app.Webhook(change))
	}
	for name, optOut := range map[string]func(*apptest.App){
		"in WhatsApp": func(app *apptest.App) { prefer(app, "stop", time.Now()) },
		"in words":    func(app *apptest.App) { app.Customer.Says("Parar!") },
		"by an error": func(app *apptest.App) {
			app.WhatsApp.Next(apptest.Fate{Code: 131050})
			app.Post("/messages", templateTo(app.Customer.Phone, "offer"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := inAPIMode(t)
			addTemplates(app)
			optOut(app)
			app.Drain()
			prefer(app, "resume", time.Now().Add(-time.Hour)) // older, and delivered late
			wantRefused(t, app.Client, "POST", "/messages", templateTo(app.Customer.Phone, "offer"), 409, "opted out")
			app.Post("/messages", templateTo(app.Customer.Phone, "shipped", "42"))
			app.Post("/messages", textTo(app.Customer, "still served"))
			prefer(app, "resume", time.Now())
			app.Post("/messages", templateTo(app.Customer.Phone, "offer"))
			waitState(t, app, 3, "delivered")
		})
	}
}

func TestDeadTokenParksTheNumberUntilItIsReplaced(t *testing.T) {
	t.Parallel()
	app := inAPIMode(t)
	other := app.NewCustomer()
	other.Asks("hello")
	app.WhatsApp.SetToken(app.Tenant, "the-new-token")
	app.Post("/messages", textTo(app.Customer, "one"))
	waitState(t, app, 1, "parked")
	unwanted := messagePath(app.Post("/messages", textTo(app.Customer, "unwanted")))
	app.Post("/messages", textTo(app.Customer, "two"))
	app.Post("/messages", textTo(other, "other"))
	waitState(t, app, 4, "parked")
	wantJSON(t, app.Get("/alerts"), "items.#.kind", `["number_paused"]`)
	wantJSON(t, app.Post(unwanted+"/cancel", nil), "state", `"cancelled"`)

	app.Patch("/channels/"+app.ChannelID, object{"access_token": "the-new-token"})
	app.Drain()
	sends := slices.DeleteFunc(app.WhatsApp.Want(3), func(s apptest.Send) bool { return s.To == other.Phone })
	wantEqual(t, "the order", fmt.Sprint(sends), "[one two]")
	wantJSON(t, app.Get("/alerts"), "items", `[]`)
}

func TestFailedMessageIsResentOnce(t *testing.T) {
	t.Parallel()
	app := inAPIMode(t)
	app.WhatsApp.Next(apptest.Fate{Code: 131026})
	failed := messagePath(app.Post("/messages", textTo(app.Customer, "again")))
	app.Drain()
	wantJSON(t, app.Get(failed), "[state,error_code]", `["failed",131026]`)
	copied := messagePath(app.Post(failed+"/resend", nil))
	wantEqual(t, "the second copy", messagePath(app.Post(failed+"/resend", nil)), copied)
	app.Drain()
	app.WhatsApp.WantSent("again", "again")
	wantRefused(t, app.Client, "POST", copied+"/resend", nil, 409, "delivered")
	wantRefused(t, app.Client, "POST", copied+"/cancel", nil, 409, "delivered")
}

func TestRateLimitHoldsTheWholeNumberAndNoOther(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.WhatsApp.Next(apptest.Fate{Code: 80007})
	app.Customer.Says("one")
	waitState(t, app, 1, "parked")
	app.NewCustomer().Says("two")
	waitState(t, app, 2, "parked")
	app.NewTenant().Customer.Says("elsewhere")
	waitState(t, app, 1, "delivered")
	app.WhatsApp.WantSent("Re: one", "Re: elsewhere")
	app.Elapse(6 * time.Minute)
	waitState(t, app, 3, "delivered")
	app.Drain()
	wantEqual(t, "holds and alerts", app.Count("channel_holds")+app.Count("alerts"), 0)
}

func TestHoldIsLiftedWhenTheStatusOvertakesTheAnswer(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.WhatsApp.Next(apptest.Fate{Code: 190})
	app.Customer.Says("one")
	waitState(t, app, 1, "parked")
	wantJSON(t, app.Get("/alerts"), "items.#.kind", `["number_paused"]`)
	retry := app.WhatsApp.Hold()
	app.Elapse(6 * time.Minute)
	retry.WaitStarted().Report("delivered")
	retry.Answer(apptest.Fate{})
	app.Drain()
	wantEqual(t, "holds", app.Count("channel_holds"), 0)
	wantJSON(t, app.Get("/alerts"), "items", `[]`)
}

func TestSlowTurnShowsTyping(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	turn, question := app.Model.Hold(), app.Customer.Text("hello")
	app.Customer.Sends(question)
	app.Until("the indicator shows", func() bool { return len(app.WhatsApp.Graph.Receipts()) > 0 })
	turn.Answer(says("Sorry for the wait."))
	app.Drain()
	wantEqual(t, "receipts", app.WhatsApp.Graph.Receipts(), []whatsapptest.Receipt{{MessageID: fmt.Sprint(question["id"]), Typing: true}})
}

func TestTwoBotsDoNotLoop(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for range 8 {
		app.Customer.Asks("We are closed now, and will answer soon.")
	}
	app.WhatsApp.Want(5)
	app.Customer.WantStatus("waiting", "loop")

	app.Customer.SetStatus("bot")
	app.Drain()
	app.Customer.Asks("It is me now, a person.")
	app.Customer.WantStatus("bot", "")
}

func TestPhoneIsLearntFromTheAnswerToASend(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	addTemplates(app)
	app.Customer.Phone = "553188887777"
	app.WhatsApp.Graph.Next(whatsapptest.Outcome{Phone: app.Customer.Phone})
	app.Post("/messages", templateTo("+55 31 98888-7777", "offer"))
	app.Drain()
	app.Post("/messages", templateTo("+55 31 98888-7777", "offer"))
	app.Drain()
	wantEqual(t, "recipient", app.WhatsApp.Want(1)[0].To, app.Customer.Phone)
	wantJSON(t, app.Customer.Messages(), "#", "2")
}
