package app_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/id"
)

// publicCalls need no credential.
var publicCalls = []string{"get-sign-in-status", "sign-in", "forgot-password", "inspect-link", "redeem-link"}

// sampleBodies are for the calls whose schema alone does not give a body that reaches the object.
var sampleBodies = map[string]object{
	"assign-conversation": {"user_id": id.New[id.User]()},
	"snooze-conversation": {"until": time.Now().Add(time.Hour)},
}

// realObjects gives the first tenant one of everything, by the path that leads to its parameter.
func realObjects(t *testing.T, app *apptest.App) map[string]string {
	t.Helper()
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	endpoint := app.Post("/webhook-endpoints", object{"url": receiver.URL}).Get("id").Str

	app.Model.Next(calls("charge", `{}`))
	app.MCP.Tool("charge").Next(returns(`{"event":{"name":"purchase"}}`))
	app.Customer.Sends(fileMessage(app, "image", "image/png", pngStart))
	waitFiles(app, 1)
	app.Drain()
	chat, turn := app.Customer.Conversation(), app.Customer.Trace().Get("id").Str
	deliveries := "/webhook-endpoints/" + endpoint + "/deliveries"
	app.Until("an event is queued", func() bool { return app.Get(deliveries).Get("items.#").Int() > 0 })

	app.Model.Next(calls("charge", `{}`))
	simulation := app.Post("/simulations", object{"agent_id": app.AgentID}).Get("id").Str
	app.Post("/simulations/"+simulation+"/messages", object{"text": "Charge me"})
	var simulated gjson.Result
	app.Until("the simulation asks for approval", func() bool {
		simulated = app.Get("/simulations/" + simulation)
		return simulated.Get("state").Str != "running"
	})

	row := id.New[id.Alert]().String()
	app.Exec(`INSERT INTO alerts (id, tenant_id, kind, channel_id, message) VALUES ($1, $2, 'token', $3, '')`, row, app.ID, app.ChannelID)
	app.Exec(`INSERT INTO mcp_accounts (id, tenant_id, server_id, name, problem) VALUES ($1, $2, $3, 'Shop', '')`, row, app.ID, app.ServerID)
	app.Exec(`INSERT INTO approvals (id, tenant_id, conversation_id, turn_id, request, expires_at) VALUES ($1, $2, $3, $4, '{}', 'epoch')`,
		row, app.ID, chat.Get("id").Str, turn)
	consent := newAssistant(t, app, object{}).ask("send_message", object{"conversation_id": chat.Get("id").Str, "text": "Hello"}).Get("consent_id").Str
	suggestion := app.Post(app.Customer.Path()+"/suggestions", object{}).Get("id").Str
	app.Exec(`UPDATE suggestions SET drafts = '[{"type":"text","text":"A draft"}]'`)
	app.Exec(`UPDATE mcp_servers SET auth = '{"type":"oauth"}'`) // only such a server shows accounts
	upload := transferFile(t, app.URL+"/api/v1/uploads", app.Key, pngStart, "Content-Type", "image/png")

	app.Exec(`INSERT INTO pages (id, tenant_id, conversation_id, call_key, token, title, html, expires_at) VALUES ($1, $2, $3, '', '', '', '', now())`,
		row, app.ID, chat.Get("id").Str)

	service := app.Post("/agenda/services", object{"name": "Tasting"}).Get("id").Str
	start, end := "2030-01-01T12:00:00Z", "2030-01-01T13:00:00Z"

	test := app.Post("/agents/"+app.AgentID+"/tests", object{"name": "Hello", "turns": []object{{"messages": []object{{"text": "Hello"}}}}}).Get("id").Str

	return map[string]string{
		"/agents/{id}/versions":              "1",
		"/tests":                             test,
		"/test-runs":                         app.Post("/agents/"+app.AgentID+"/test-runs", nil).Get("id").Str,
		"/test-runs/{id}/results":            test,
		"/products":                          app.Post("/products", object{"name": "Rye"}).Get("id").Str,
		"/agenda/services":                   service,
		"/agenda/staff":                      app.Post("/agenda/staff", object{"name": "Joana"}).Get("id").Str,
		"/agenda/bookings":                   app.Post("/agenda/bookings", object{"service_id": service, "starts_at": start, "customer_name": "Rui"}).Get("id").Str,
		"/agenda/time-off":                   app.Post("/agenda/time-off", object{"starts_at": start, "ends_at": end}).Get("id").Str,
		"/pages":                             row,
		"/facts":                             app.Post("/contacts/"+chat.Get("contact.id").Str+"/facts", object{"topic": "bread", "text": "Rye"}).Get("id").Str,
		"/tenants":                           app.ID,
		"/operators":                         row,
		"/api-keys":                          app.Post("/api-keys", object{"name": "Spare"}).Get("id").Str,
		"/members":                           app.NewMember("attendant", "spare@aurora.example").User.Get("id").Str,
		"/invitations":                       app.Post("/invitations", object{"email": "later@aurora.example", "role": "attendant"}).Get("id").Str,
		"/model-providers":                   app.ProviderID,
		"/mcp-servers":                       app.ServerID,
		"/mcp-servers/{id}/accounts":         row,
		"/agents":                            app.AgentID,
		"/channels":                          app.ChannelID,
		"/conversations":                     chat.Get("id").Str,
		"/conversations/{id}/switches":       app.Get(app.Customer.Path()).Get("switches.0.name").Str,
		"/quick-replies":                     app.Post("/quick-replies", object{"shortcut": "hours", "text": "From six."}).Get("id").Str,
		"/contacts":                          chat.Get("contact.id").Str,
		"/messages":                          app.Customer.Messages().Get("0.id").Str,
		"/uploads":                           gjson.Get(upload.body, "id").Str,
		"/knowledge/sources":                 app.Post("/knowledge/files", []byte("From six.")).Get("id").Str,
		"/turns":                             turn,
		"/conversions":                       app.Get("/conversions").Get("items.0.id").Str,
		"/alerts":                            row,
		"/consents":                          consent,
		"/approvals":                         row,
		"/suggestions":                       suggestion,
		"/suggestions/{id}/drafts":           "0",
		"/simulations":                       simulation,
		"/simulations/{id}/turns":            simulated.Get("trace.id").Str,
		"/simulations/{id}/approvals":        simulated.Get("approvals.0.id").Str,
		"/webhook-endpoints":                 endpoint,
		"/webhook-endpoints/{id}/deliveries": app.Get(deliveries).Get("items.0.event_id").Str,
	}
}

// credential is one kind of caller. Its role is "operator" for an operator, and its scope is empty for a user.
type credential struct {
	*apptest.Browser
	role, scope string
}

func (v credential) may(call gjson.Result) bool {
	ladder := []string{"attendant", "admin", "owner"}
	switch least := call.Get("x-role").Str; least {
	case "user":
		return v.scope == ""
	case "operator":
		return v.role == least
	default:
		return slices.Index(ladder, v.role) >= slices.Index(ladder, least) &&
			(v.scope == "" || call.Get(`x-scopes.#(=="`+v.scope+`")`).Exists())
	}
}

func bearer(app *apptest.App, key string) *apptest.Browser {
	return app.NewBrowser().With("Authorization", "Bearer "+key)
}

var pathParameter = regexp.MustCompile(`/\{\w+\}`)

func TestEveryCallRefusesWhoMayNotMakeIt(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	objects, other := realObjects(t, app), app.NewTenant()
	owner, stranger := app.NewMember("owner", "owner@aurora.example"), other.NewMember("owner", "owner@other.example")
	credentials := []credential{
		{app.NewMember("attendant", "attendant@aurora.example"), "attendant", ""},
		{app.NewMember("admin", "admin@aurora.example"), "admin", ""},
		{owner, "owner", ""},
		{stranger.In(app.ID), "stranger", ""},
		{newOperator(app, "operator@prosa.example").In(app.ID), "operator", ""},
		{bearer(app, app.Operator.Key), "operator", "token"},
	}
	for _, scope := range []string{"read", "send", "inbox", "setup", "full"} {
		credentials = append(credentials, credential{bearer(app, app.Post("/api-keys", object{"name": scope, "scopes": []string{scope}}).Get("api_key").Str), "admin", scope})
	}
	assistant := bearer(app, app.Post("/api-keys", object{"name": "Assistant", "assistant": true}).Get("api_key").Str)
	unknown := []*apptest.Browser{app.NewBrowser(), bearer(app, "unknown"), app.NewBrowser().In(app.ID).With("Cookie", "prosa_session=unknown")}

	spec, names := app.Get("/openapi.json"), map[string]bool{}
	for template, item := range spec.Get("paths").ForEach {
		for method, call := range item.ForEach {
			method, template := strings.ToUpper(method.Str), strings.TrimPrefix(template.Str, "/api/v1")
			name, least := call.Get("operationId").Str, call.Get("x-role").Str
			if names[name] {
				t.Errorf("two calls are named %s", name)
			}
			names[name] = true
			if least == "" || (least == "public") != slices.Contains(publicCalls, name) {
				t.Errorf("%s has the role %q: register it on a resource, and list it in publicCalls only if anyone may call it", name, least)
			}
			path, known := fillPath(template, objects)
			if !known {
				t.Errorf("%s: add to realObjects an object of the first tenant for each parameter of %s", name, template)
			}
			if least == "public" || !known {
				continue
			}
			body := sampleBody(spec, call)
			want := func(who string, caller *apptest.Browser, path string, status int) {
				if got, reply := caller.Try(method, path, body); got != status {
					t.Errorf("%s %s by %s: got %d, want %d: %.300s\n(if the body is at fault, add one for %s to sampleBodies)", method, path, who, got, status, reply.Raw, name)
				}
			}
			for _, caller := range unknown {
				want("an unknown caller", caller, path, http.StatusUnauthorized)
			}
			want("an assistant's full key", assistant, path, http.StatusForbidden)
			for _, v := range credentials {
				if !v.may(call) {
					want(fmt.Sprintf("role %q, scope %q", v.role, v.scope), v.Browser, path, http.StatusForbidden)
				}
			}
			if method != http.MethodGet {
				want("another site", owner.With("Sec-Fetch-Site", "cross-site"), path, http.StatusForbidden)
			}
			switch {
			case least == "user" || least == "operator":
			case path != template:
				if call.Get("x-scopes").Exists() {
					want("another tenant's key", bearer(app, other.Key), path, http.StatusNotFound)
				}
				want("another tenant's owner", stranger, path, http.StatusNotFound)
				want("the owner", owner, pathParameter.ReplaceAllString(template, "/42"), http.StatusNotFound)
				// The same call finds the object for its own tenant. Deleting it would spoil the calls that follow.
				if method != http.MethodDelete {
					if got, reply := owner.Try(method, path, body); got == http.StatusNotFound || got == http.StatusForbidden {
						t.Errorf("%s %s by the owner: %d %s", method, path, got, reply.Raw)
					}
				}
			case method == http.MethodGet:
				_, reply := stranger.Try(method, path, nil)
				for kind, object := range objects {
					if len(object) > 1 && strings.Contains(reply.Raw, object) {
						t.Errorf("GET %s shows another tenant one of %s", path, kind)
					}
				}
			}
		}
	}
	if !names["create-channel"] || !names["delete-tenant"] {
		t.Errorf("the document lacks calls: %v", names)
	}
}

func fillPath(template string, objects map[string]string) (path string, known bool) {
	path = template
	for _, place := range slices.Backward(pathParameter.FindAllStringIndex(template, -1)) {
		object := objects[template[:place[0]]]
		if object == "" {
			return "", false
		}
		path = path[:place[0]] + "/" + object + path[place[1]:]
	}
	return path, true
}

func sampleBody(spec, call gjson.Result) any {
	if body, given := sampleBodies[call.Get("operationId").Str]; given {
		return body
	}
	if schema := call.Get("requestBody.content.application/json.schema"); schema.Exists() {
		return sampleValue(spec, schema)
	}
	return nil
}

// sampleValue is the least that fits a schema.
func sampleValue(spec, schema gjson.Result) any {
	if name, isRef := strings.CutPrefix(schema.Get("$ref").Str, "#/components/schemas/"); isRef {
		schema = spec.Get("components.schemas." + name)
	}
	switch kind := schema.Get("type").Array(); {
	case schema.Get("enum").Exists():
		return schema.Get("enum.0").Value()
	case schema.Get("format").Str == "date-time":
		return "2020-01-01T00:00:00Z"
	case len(kind) == 0 || kind[0].Str == "object":
		fields := object{}
		for _, name := range schema.Get("required").Array() {
			fields[name.Str] = sampleValue(spec, schema.Get("properties."+name.Str))
		}
		return fields
	default:
		return object{"string": "lookup", "boolean": false, "integer": 1, "number": 1, "array": []any{}}[kind[0].Str]
	}
}
