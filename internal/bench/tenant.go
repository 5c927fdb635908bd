package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const appSecret = "the-app-secret"

type object = map[string]any

// profile is how a tenant is set up, and how its model and server behave.
type profile struct {
	tools       int
	resultBytes int
	burstWindow time.Duration
	thinking    time.Duration
	// hung, if set, holds the server's calls until it is closed.
	hung     chan struct{}
	statuses bool
	// member has the tenant's messages indexed for search, and endpoint has its events posted.
	member, endpoint bool
}

// tenant is a business with one agent on one number.
type tenant struct {
	ID, Key, AgentID, ChannelID, Number, WebhookPath string

	profile
	// returning has the phones of seeded customers who have yet to write.
	returning  chan string
	modelCalls atomic.Int64
}

// usual is the profile that the options ask for.
func (s *stack) usual() profile {
	return profile{tools: 1, thinking: s.Model, statuses: s.Statuses, member: s.Desk, endpoint: s.Desk}
}

func (s *stack) newTenants(ctx context.Context, n int, p profile) ([]*tenant, error) {
	tenants := make([]*tenant, n)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for i := range tenants {
		tenants[i] = &tenant{Number: strconv.FormatInt(s.serial.Add(1), 10), profile: p}
		group.Go(func() error { return s.setUp(ctx, tenants[i]) })
	}
	return tenants, group.Wait()
}

func (s *stack) setUp(ctx context.Context, t *tenant) (err error) {
	s.tenants.Store(t.Number, t)
	key := s.operator
	post := func(path string, body object) (reply gjson.Result) {
		if err == nil {
			reply, err = s.call(ctx, key, http.MethodPost, path, body)
		}
		return reply
	}
	created := post("/tenants", object{"name": "Loja " + t.Number})
	key = created.Get("api_key").Str
	provider := post("/model-providers", object{"name": "Model", "base_url": s.worldURL("model/" + t.Number), "api_key": "the-model-key"})
	server := post("/mcp-servers", object{"name": "Shop", "url": s.worldURL("mcp/" + t.Number)})
	tools := make([]object, t.tools)
	for n := range tools {
		tools[n] = object{"server_id": server.Get("id").Str, "name": toolName(n)}
	}
	agent := post("/agents", object{"name": "Atendente", "instructions": "You answer a shop's customers. Look an order up before you speak of it.",
		"provider_id": provider.Get("id").Str, "model": "bench", "burst_window_ms": t.burstWindow.Milliseconds(), "tools": tools})
	channel := post("/channels", object{"name": "Loja", "phone_number_id": t.Number, "waba_id": t.Number,
		"access_token": "the-access-token", "app_secret": appSecret, "verify_token": "the-verify-token", "agent_id": agent.Get("id").Str})
	t.ID, t.Key, t.AgentID, t.ChannelID = created.Get("id").Str, key, agent.Get("id").Str, channel.Get("id").Str
	t.WebhookPath = strings.TrimPrefix(channel.Get("webhook_url").Str, "http://"+s.meta.addr)
	if t.endpoint {
		post("/webhook-endpoints", object{"url": s.worldURL("events/" + t.Number)})
	}
	if t.member && err == nil {
		_, err = s.db.Exec(ctx, sqlMember, t.ID)
	}
	return err
}

// Through the API each member would cost a password's hash, and sign-ups are throttled. The member's id is the tenant's.
const sqlMember = `
WITH made AS (INSERT INTO users (id, email, name, locale, password, verified) VALUES ($1::uuid, $1::uuid || '@bench.example', 'Ana', 'pt-BR', '', true))
INSERT INTO memberships (tenant_id, user_id, role) VALUES ($1, $1, 'attendant')`

// call asks the API, and takes anything but success as an error.
func (s *stack) call(ctx context.Context, key, method, path string, body object) (reply gjson.Result, err error) {
	var text []byte
	if body != nil {
		if text, err = json.Marshal(body); err != nil {
			return reply, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://"+s.meta.addr+"/api/v1"+path, bytes.NewReader(text))
	if err != nil {
		return reply, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if text, err = io.ReadAll(response.Body); err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s: %s", method, path, response.Status, text)
	}
	return gjson.ParseBytes(text), err
}
