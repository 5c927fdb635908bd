package apptest

import (
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/prosahq/prosa/internal/whatsapp"
)

// serial makes numbers and message ids that differ.
var serial atomic.Int64

// Tenant is a business with a provider, a server, an agent and a channel. Its Client has its key.
type Tenant struct {
	Client
	ID, ProviderID, ServerID, AgentID, ChannelID string
	NumberID, WABAID, AppSecret, WebhookURL      string

	Model *Model
	MCP   *MCP
	// Customer has yet to write.
	Customer *Customer
}

// NewTenant sets up a tenant through the API, with a model and a server of its own.
func (a *App) NewTenant(options ...Option) *Tenant {
	a.t.Helper()
	chosen := choose(options)
	created := a.Operator.Post("/tenants", JSON{"name": "Padaria Aurora"})
	tenant := &Tenant{app: a, Key: created.Get("api_key").Str, ID: created.Get("id").Str,
		Model: a.NewModel(), MCP: a.NewMCP(chosen.tools...)}
	create := func(path string, defaults, fields JSON) string {
		a.t.Helper()
		return tenant.Post(path, with(defaults, fields)).Get("id").Str
	}
	tenant.ProviderID = create("/model-providers", JSON{"name": "Stand-in", "base_url": tenant.Model.URL, "api_key": "the-model-key"}, chosen.provider)
	tenant.ServerID = create("/mcp-servers", JSON{"name": "Shop", "url": tenant.MCP.URL}, chosen.server)
	tenant.AgentID = create("/agents", JSON{"name": "Attendant", "instructions": "You work at a bakery.", "provider_id": tenant.ProviderID,
		"model": "main-model", "burst_window_ms": 0, "tools": tenant.Bindings(chosen.tools...)}, chosen.agent)

	n := serial.Add(1)
	channel := with(JSON{"name": "Counter", "phone_number_id": fmt.Sprint(100_000 + n), "waba_id": fmt.Sprint(900_000 + n),
		"access_token": "the-access-token", "app_secret": fmt.Sprint("the-app-secret-", n), "verify_token": "the-verify-token",
		"agent_id": tenant.AgentID}, chosen.channel)
	tenant.NumberID, tenant.WABAID, tenant.AppSecret = fmt.Sprint(channel["phone_number_id"]), fmt.Sprint(channel["waba_id"]), fmt.Sprint(channel["app_secret"])
	a.WhatsApp.SetToken(tenant, fmt.Sprint(channel["access_token"]))
	connected := tenant.Post("/channels", channel)
	tenant.ChannelID, tenant.WebhookURL = connected.Get("id").Str, connected.Get("webhook_url").Str
	tenant.Customer = tenant.NewCustomer()
	return tenant
}

// Bindings gives an agent's tools field for tools of the tenant's server.
func (t *Tenant) Bindings(tools ...Tool) []JSON {
	bindings := make([]JSON, len(tools))
	for i, tool := range tools {
		bindings[i] = with(JSON{"server_id": t.ServerID, "name": tool.Name}, tool.Binding)
	}
	return bindings
}

// Change is one change of a webhook for the tenant's number. value has its messages or statuses.
func (t *Tenant) Change(value JSON) JSON {
	return JSON{"field": "messages", "value": with(JSON{"messaging_product": "whatsapp", "metadata": JSON{"phone_number_id": t.NumberID}}, value)}
}

// Webhook is the body that delivers changes.
func (t *Tenant) Webhook(changes ...JSON) []byte {
	return encode(JSON{"object": "whatsapp_business_account", "entry": []JSON{{"id": t.WABAID, "changes": changes}}})
}

// TryDeliver posts a webhook signed with secret. Any goroutine may call it. The status is 0 if nothing answered.
func (t *Tenant) TryDeliver(body []byte, secret string) (status int, reply string) {
	status, reply, err := t.app.request(http.MethodPost, t.WebhookURL, body, whatsapp.SignatureHeader, whatsapp.Sign(body, secret))
	if err != nil {
		return 0, err.Error()
	}
	return status, reply
}

// Deliver posts a webhook as Meta would, and wants it acknowledged. Any goroutine may call it.
func (t *Tenant) Deliver(body []byte) {
	t.app.t.Helper()
	if status, reply := t.TryDeliver(body, t.AppSecret); status != http.StatusOK {
		t.app.t.Errorf("the webhook got %d: %s", status, reply)
	}
}
