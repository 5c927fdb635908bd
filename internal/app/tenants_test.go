package app_test

import (
	"net/http"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
)

func TestTenantsCannotReachEachOther(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]apptest.Option{"owner": nil, "superuser": {apptest.Superuser()}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t, options...)
			app.Model.Next(calls("charge", `{}`))
			app.MCP.Tool("charge").Next(returns(`{"event":{"name":"purchase"}}`))
			app.WhatsApp.Next(apptest.Fate{})
			app.Customer.Asks("my secret")
			other := app.NewTenant()

			chat := app.Customer.Path()
			conversion := "/conversions/" + app.Get("/conversions").Get("items.0.id").Str
			for method, paths := range map[string][]string{
				http.MethodGet:    {chat, chat + "/messages", chat + "/turns", "/turns/" + app.Customer.Trace().Get("id").Str, conversion},
				http.MethodDelete: {chat, conversion},
			} {
				for _, path := range paths {
					status, _ := other.Try(method, path, nil)
					wantEqual(t, method+" "+path, status, http.StatusNotFound)
				}
			}
			status, _ := other.Try(http.MethodPatch, chat, object{"status": "human"})
			wantEqual(t, "a takeover", status, http.StatusNotFound)
			wantJSON(t, other.Get("/conversations"), "items", `[]`)
			wantJSON(t, other.Get("/conversions"), "items", `[]`)

			// Its own signed status cannot touch the first tenant's message.
			other.Deliver(other.Webhook(other.Change(object{"statuses": []object{{"id": "wamid.x", "status": "read",
				"biz_opaque_callback_data": app.WhatsApp.Want(1)[0].Body.Get("biz_opaque_callback_data").Str}}})))
			wantJSON(t, app.Customer.Messages(), "1.state", `"sent"`)

			other.Customer.Phone = app.Customer.Phone
			other.Customer.Asks("hello")
			wantNotIn(t, other.Model.Want(1)[0].Body.Raw, "my secret")
		})
	}
}

// takeNumber has a new tenant connect the first one's number through the same Meta app.
func takeNumber(app *apptest.App) *apptest.Tenant {
	return app.NewTenant(apptest.Channel(object{"phone_number_id": app.NumberID, "app_secret": app.AppSecret}))
}

func TestNumberMovesToAnotherTenant(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Customer.Asks("old")
	app.Delete("/channels/" + app.ChannelID)
	heir := takeNumber(app)
	heir.Customer.Asks("new")
	heir.Model.Want(1)
	wantEqual(t, "the old tenant's contacts", app.Count("contacts WHERE tenant_id = $1", app.ID), 1)
}

func TestNumberOfDeletedTenantIsConnectedAgain(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("charge", `{}`))
	app.MCP.Tool("charge").Next(returns(`{"event":{"name":"purchase"}}`))
	app.Customer.Asks("old")
	app.Operator.Delete("/tenants/" + app.ID)
	heir := takeNumber(app)
	heir.Customer.Asks("new")
	app.WhatsApp.WantSent("Re: old", "Re: new")
}

func TestReplacedAppSecretStopsWorkingAtOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Customer.Asks("hello")
	app.Patch("/channels/"+app.ChannelID, object{"app_secret": "the-new-secret"})
	stranger := app.NewCustomer()
	hook := app.Webhook(stranger.Change(stranger.Text("hello")))
	status, _ := app.TryDeliver(hook, app.AppSecret)
	wantEqual(t, "the old secret", status, http.StatusUnauthorized)
	wantEqual(t, "contacts", app.Count("contacts"), 1)
	status, _ = app.TryDeliver(hook, "the-new-secret")
	wantEqual(t, "the new secret", status, http.StatusOK)
}

func TestConversationErasedDuringATurn(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	turn := app.Model.Hold()
	app.Customer.Says("forget me")
	turn.WaitStarted()
	app.Delete(app.Customer.Path())
	turn.Answer(calls("charge", `{}`))
	app.Customer.Asks("hello")
	app.Worker.Stop()
	app.MCP.Tool("charge").Want(0)
	app.WhatsApp.WantSent("Re: hello")
}

func TestChannelChangedDuringATurnGoesToAPerson(t *testing.T) {
	t.Parallel()
	t.Run("agent removed", func(t *testing.T) {
		t.Parallel()
		app := apptest.New(t)
		turn := app.Model.Hold()
		app.Customer.Says("charge me")
		turn.WaitStarted()
		app.Patch("/channels/"+app.ChannelID, object{"agent_id": nil})
		turn.Answer(calls("charge", `{}`))
		app.Drain()
		app.MCP.Tool("charge").Want(0)
		app.Customer.WantStatus("waiting", "no_agent")
	})
	t.Run("number disconnected", func(t *testing.T) {
		t.Parallel()
		app := apptest.New(t)
		turn := app.Model.Hold()
		app.Customer.Says("hello")
		turn.WaitStarted()
		app.Delete("/channels/" + app.ChannelID)
		turn.Answer(says("Hi."))
		app.Drain()
		app.WhatsApp.WantSent()
		wantJSON(t, app.Customer.Conversation(), "status", `"waiting"`)
	})
}
