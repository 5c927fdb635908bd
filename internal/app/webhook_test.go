package app_test

import (
	"bytes"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/whatsapp"
)

func TestRedeliveredMessageIsAnsweredOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	message := app.Customer.Text("hello")
	hook := app.Webhook(app.Customer.Change(message, message))
	var racing sync.WaitGroup
	for range 12 {
		racing.Go(func() { app.Deliver(hook) })
	}
	racing.Wait()
	app.Drain()
	app.Deliver(hook)
	app.Drain()
	wantJSON(t, app.Customer.Messages(), "#.author", `["customer","agent"]`)

	app.Delete(app.Customer.Path())
	app.Deliver(hook)
	app.Drain()
	app.Customer.Asks("again")
	app.WhatsApp.WantSent("Re: hello", "Re: again")
}

func TestBadWebhooksAreRefusedAndStoreNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	other := app.NewTenant()
	hook := app.Webhook(app.Customer.Change(app.Customer.Text("hello")))
	for name, test := range map[string]struct {
		body   []byte
		secret string
		status int
		cause  string
	}{
		"wrong secret":            {hook, "guess", http.StatusUnauthorized, whatsapp.SignatureHeader},
		"empty secret":            {hook, "", http.StatusUnauthorized, whatsapp.SignatureHeader},
		"another tenant's secret": {hook, other.AppSecret, http.StatusUnauthorized, whatsapp.SignatureHeader},
		"not JSON":                {hook[:40], app.AppSecret, http.StatusBadRequest, "not JSON"},
		"oversized":               {append(bytes.Repeat([]byte(" "), whatsapp.MaxWebhookBytes), hook...), app.AppSecret, http.StatusRequestEntityTooLarge, "4 MiB"},
	} {
		status, reply := app.TryDeliver(test.body, test.secret)
		wantEqual(t, name, status, test.status)
		wantIn(t, reply, test.cause)
	}
	other.Deliver(hook) // well signed, but not its number
	wantEqual(t, "stored", app.Count("messages")+app.Count("contacts"), 0)
}

func TestOneCallbackServesEveryNumberOfItsMetaApp(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	sibling, stranger := app.NewTenant(apptest.Channel(object{"app_secret": app.AppSecret})), app.NewTenant()
	var changes []object
	for _, tenant := range []*apptest.Tenant{app.Tenant, sibling, stranger} {
		changes = append(changes, tenant.Customer.Change(tenant.Customer.Text("hello")))
	}
	app.Deliver(app.Webhook(changes...))
	app.Drain()
	app.Model.Want(1)
	sibling.Model.Want(1)
	wantJSON(t, stranger.Get("/conversations"), "items", `[]`)
}

func TestMalformedItemsNeverBlockTheirBatch(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	nameless := app.Customer.Text("no id")
	delete(nameless, "id")
	statuses := []any{nil, object{"id": "wamid.other", "status": "read"},
		object{"id": "wamid.other", "status": "read", "biz_opaque_callback_data": app.ID + "/1/0/1"}}
	app.Deliver(app.Webhook(object{"field": "messages", "value": 7}, app.Change(object{"statuses": statuses}),
		app.Customer.Change(42, nameless, object{"id": "wamid.nobody"}, app.Customer.Text("hello"))))
	app.Drain()
	app.WhatsApp.WantSent("Re: hello")
	wantEqual(t, "kept", app.Count("malformed_items"), 5)
}

func TestNULAndInvalidUTF8AreSurvivedFromEverySide(t *testing.T) {
	t.Parallel()
	for name, junk := range map[string]string{"NUL": `\u0000`, "invalid UTF-8": "\xff\xc3", "lone surrogate": `\ud800`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			spoil := func(text string) string { return strings.ReplaceAll(text, "~", junk) }
			app.Model.Next(
				apptest.Reply{Raw: spoil(`{"choices":[{"message":{"content":"~","tool_calls":[{"id":"c~","function":{"name":"no~","arguments":"{~"}},` +
					`{"id":"d","function":{"name":"lookup","arguments":"{\"item\":\"~\"}"}},{"id":"e","function":{"name":"charge","arguments":"{}"}}]}}]}`)},
				apptest.Reply{Raw: spoil(`{"choices":[{"message":{"content":"reply~"}}]}`)})
			app.MCP.Tool("charge").Next(apptest.Result{Raw: spoil(`{"content":[],"structuredContent":{"k~":"~","atalia":{"tags":["t~"],` +
				`"send":{"type":"text","text":"bill~"}},"event":{"name":"n~","id":"~","properties":{"~":"~"}}}}`)})
			app.Customer.Name = "Ma~"
			message := app.Customer.Text("hello~")
			message["id"] = "wamid.~"
			app.Deliver([]byte(spoil(string(app.Webhook(app.Customer.Change(message, "~"))))))
			app.Drain()
			app.Customer.Asks("next")

			app.MCP.Tool("charge").Want(1)
			wantIn(t, app.Model.Want(3)[0].Last(models.User), "hello")
			sent := app.WhatsApp.Requests()
			wantIn(t, sent[len(sent)-2].Text, "reply")
			app.Customer.WantStatus("bot", "")
			for _, turn := range app.Get(app.Customer.Path() + "/turns").Get("items.#.id").Array() {
				wantJSON(t, app.Get("/turns/"+turn.Str), "outcome", `"answered"`)
			}
			wantIn(t, app.Customer.Messages().Raw, "hello", "reply")
			app.Get("/conversions")
		})
	}
}

func TestOneCustomerUnderSeveralIdentities(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for _, identity := range [][2]string{{"553188887777", ""}, {"5531988887777", "BR.77"}, {"", "BR.77"}} {
		app.Customer.Phone, app.Customer.UserID = identity[0], identity[1]
		app.Customer.Asks("hello")
	}
	wantJSON(t, app.Get("/conversations"), "items.#", "1")
	wantEqual(t, "history", len(app.Model.Want(3)[2].Texts(models.User)), 3)
}

func TestReactionsEditsAndDeletionsAmendAndGetNoAnswer(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	customer := app.Customer
	typo, regret := customer.Text("order 1024"), customer.Text("my password")
	customer.Sends(typo, regret)
	app.Drain()
	reply := app.WhatsApp.Want(1)[0]
	customer.Sends(
		customer.Message("reaction", object{"message_id": reply.Wamid, "emoji": "👍"}),
		customer.Message("edit", object{"original_message_id": typo["id"], "message": object{"type": "text", "text": object{"body": "order 1042"}}}),
		customer.Message("revoke", object{"original_message_id": regret["id"]}))
	app.Drain()
	wantJSON(t, customer.Messages(), "[0.edited,1.state,2.reaction]", `[true,"deleted","👍"]`)

	quoting := customer.Text("this one")
	quoting["context"] = object{"id": typo["id"]}
	customer.Sends(quoting)
	app.Drain()
	wantEqual(t, "asked", app.Model.Want(2)[1].Texts(models.User), []string{"order 1042", "[In reply to: order 1042]\nthis one"})
}

func TestChannelWithNoAgentAnswersNothing(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Channel(object{"agent_id": nil}))
	app.Customer.Asks("hello")
	app.Customer.WantStatus("waiting", "no_agent")
	app.Model.Want(0)

	app.Patch("/channels/"+app.ChannelID, object{"agent_id": app.AgentID})
	app.Customer.Asks("anyone?")
	app.WhatsApp.WantSent("Re: anyone?")
}

func TestWithheldContentIsAnsweredWhenItComes(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	content, withheld := app.Customer.Text("hello"), app.Customer.Message("unsupported", object{})
	withheld["id"] = content["id"]
	for _, message := range []object{withheld, content, withheld, content} {
		app.Customer.Sends(message)
	}
	app.StartWorker()
	app.Drain()
	app.WhatsApp.WantSent("Re: hello")
	wantJSON(t, app.Customer.Messages(), "#", "3")
}

func TestHandshakeNeedsTheVerifyToken(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	for token, want := range map[string]int{"the-verify-token": http.StatusOK, "guess": http.StatusForbidden, "": http.StatusForbidden} {
		response, err := http.Get(app.WebhookURL + "?hub.mode=subscribe&hub.challenge=4711&hub.verify_token=" + token)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		wantEqual(t, "token "+token, response.StatusCode, want)
		wantEqual(t, "challenge returned", string(body) == "4711", want == http.StatusOK)
	}
}

func TestMessageDeletedBeforeTheTurnGetsNoAnswer(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	regret := app.Customer.Text("wrong chat")
	app.Customer.Sends(regret)
	app.Customer.Sends(app.Customer.Message("revoke", object{"original_message_id": regret["id"]}))
	app.StartWorker()
	app.Drain()
	app.WhatsApp.WantSent()
	app.Customer.WantStatus("bot", "")
}

func TestItemsThatCannotBeStoredAsGivenFailNoWebhook(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	nobody := app.NewCustomer()
	nobody.Phone = "unknown"
	nobody.Says("hello")
	app.Deliver(app.Webhook(app.Change(object{"user_preferences": []object{{"wa_id": "unknown", "category": "marketing_messages", "value": "stop"}}})))
	wantEqual(t, "kept as malformed", app.Count("malformed_items"), 2)

	app.WhatsApp.Always(apptest.Fate{})
	app.Customer.Asks("hello")
	app.WhatsApp.Want(1)[0].Fail(math.MaxInt)
	app.Customer.WantStatus("waiting", "undeliverable")
}

func TestFloodInOneWebhookIsStoredInOrder(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Channel(object{"agent_id": nil}))
	var flood []any
	for i := range 120 {
		flood = append(flood, app.Customer.Text(strconv.Itoa(i+1)))
	}
	app.Customer.Sends(flood...)
	app.Customer.Sends(flood...)
	wantEqual(t, "messages", app.Count("messages"), 120)
	wantEqual(t, "in their places", app.Count("messages WHERE content->>'text' = seq::text"), 120)
}

func TestChannelWhoseSecretsWillNotOpenHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	other := app.NewTenant(apptest.Channel(object{"app_secret": app.AppSecret}))
	app.Exec(`UPDATE channels SET secrets = 'damaged' WHERE id = $1`, app.ChannelID)
	wantIn(t, app.Get("/channels").Get("items.0.warnings.0").Str, "cannot be read")

	app.Deliver(app.Webhook(other.Customer.Change(other.Customer.Text("alone"))))
	app.Drain()
	both := app.Webhook(app.Customer.Change(app.Customer.Text("held")), other.Customer.Change(other.Customer.Text("beside")))
	for _, secret := range []string{app.AppSecret, ""} {
		status, _ := app.TryDeliver(both, secret)
		wantEqual(t, "status", status, 503)
	}
	app.Drain()
	app.WhatsApp.WantSent("Re: alone", "Re: beside")

	path := "/channels/" + app.ChannelID
	wantRefused(t, app.Client, "PATCH", path, object{"app_secret": app.AppSecret}, 409, "together")
	mended := app.Patch(path, object{"access_token": "the-access-token", "app_secret": app.AppSecret, "verify_token": "again"})
	wantNotIn(t, mended.Raw, "cannot be read")
	app.Deliver(both)
	app.Drain()
	app.WhatsApp.WantSent("Re: alone", "Re: beside", "Re: held")
}
