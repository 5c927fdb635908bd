package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/prosahq/prosa/internal/sandbox/shop"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

// tenantName tells the demo's tenant from a real one.
const tenantName = shop.Name + " (Prosa demo)"

const needsOwnDatabase = "and the demo needs one of its own; unset DATABASE_URL or name an empty database"

// resource is the little that the set-up reads of any object.
type resource struct {
	ID, Name   string
	APIKey     string `json:"api_key"`
	WebhookURL string `json:"webhook_url"`
	Tools      []struct{ Name string }
}

// setUp makes the calls with which any business starts. Each run repeats them,
// because ports change and the model may.
func (s *Sandbox) setUp(ctx context.Context, kept *state, mcpURL string, model Model) error {
	provider, err := s.api.put(ctx, "/model-providers", object{"name": "Demo", "base_url": model.BaseURL, "api_key": model.APIKey}, nil)
	if err != nil {
		return err
	}
	server, err := s.api.put(ctx, "/mcp-servers", object{
		"name": shop.Name, "url": mcpURL, "auth": object{"type": "bearer", "token": kept.ShopToken},
	}, nil)
	if err != nil {
		return err
	}
	if err := s.api.call(ctx, http.MethodPost, "/mcp-servers/"+server.ID+"/sync", nil, &server); err != nil {
		return err
	}
	var tools []object
	for _, tool := range server.Tools {
		tools = append(tools, object{"server_id": server.ID, "name": tool.Name})
	}
	agent, err := s.api.put(ctx, "/agents",
		object{"name": "Assistente Ipê", "provider_id": provider.ID, "model": model.Name, "tools": tools},
		object{"instructions": shop.Instructions, "burst_window_ms": 0})
	if err != nil {
		return err
	}
	s.agentID = agent.ID
	return s.connect(ctx, kept)
}

// connect gives the agent a number.
func (s *Sandbox) connect(ctx context.Context, kept *state) error {
	number := whatsapptest.Number{
		ID: kept.NumberID, WABAID: "200000000000001", Token: kept.AccessToken, AppSecret: kept.AppSecret,
		DisplayNumber: "+55 41 90000-0100", VerifiedName: shop.Name,
	}
	s.graph.SetNumber(number)
	channel, err := s.api.put(ctx, "/channels", object{"name": "WhatsApp", "agent_id": s.agentID}, object{
		"phone_number_id": number.ID, "waba_id": number.WABAID,
		"access_token": number.Token, "app_secret": number.AppSecret, "verify_token": rand.Text(),
	})
	if err != nil {
		return err
	}
	number.WebhookURL = channel.WebhookURL
	s.graph.SetNumber(number)
	s.number, s.channelID = number, channel.ID
	return nil
}

// signIn keeps the last run's tenant if its key still works, and otherwise starts afresh.
func (s *Sandbox) signIn(ctx context.Context, kept *state) error {
	s.operator = client{origin: s.URL, key: kept.OperatorToken}
	tenants, err := list[resource](ctx, s.operator, "/tenants")
	if err != nil {
		return err
	}
	s.api = client{origin: s.URL, key: kept.APIKey}
	var tenant resource
	defer func() { s.tenantID = tenant.ID }()
	err = s.api.call(ctx, http.MethodGet, "/tenant", nil, &tenant)
	if refused, ok := errors.AsType[*refusal](err); !ok || refused.Status != http.StatusUnauthorized {
		return err
	}
	// The demo's worker would take a real tenant's messages and could answer none.
	if i := slices.IndexFunc(tenants, func(t resource) bool { return t.Name != tenantName }); i >= 0 {
		return fmt.Errorf("the database has the tenant %q, %s", tenants[i].Name, needsOwnDatabase)
	}
	if err := s.operator.call(ctx, http.MethodPost, "/tenants", object{"name": tenantName}, &tenant); err != nil {
		return err
	}
	// The inbox names the key beside all that it does.
	s.api.key = tenant.APIKey
	var key resource
	if err := s.api.call(ctx, http.MethodPost, "/api-keys", object{"name": "Sistema da loja", "role": owner.role}, &key); err != nil {
		return err
	}
	kept.APIKey, s.api.key, kept.Seeded = key.APIKey, key.APIKey, false
	// A demo tenant whose key was lost keeps its number, so each has another.
	kept.NumberID = strconv.FormatInt(time.Now().UnixMicro(), 10)
	return kept.save()
}

// put updates the object that has fields' name, or creates it with initial too.
// So what a user changed of initial, such as the instructions, stays changed.
func (c client) put(ctx context.Context, path string, fields, initial object) (saved resource, err error) {
	existing, err := list[resource](ctx, c, path+"?limit=200")
	if err != nil {
		return saved, err
	}
	if i := slices.IndexFunc(existing, func(r resource) bool { return r.Name == fields["name"] }); i >= 0 {
		err = c.call(ctx, http.MethodPatch, path+"/"+existing[i].ID, fields, &saved)
		return saved, err
	}
	maps.Copy(fields, initial)
	err = c.call(ctx, http.MethodPost, path, fields, &saved)
	return saved, err
}
