package httpapi_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/httpapi"
	"github.com/prosahq/prosa/internal/id"
)

func TestBadBodiesAreNamedAndNeverQuoted(t *testing.T) {
	t.Parallel()
	shop := install(t).shop
	for _, c := range []struct {
		path, body      string
		status          int
		location, cause string
	}{
		{"/api-keys", `{"name":"a","api_key":"secret-1"}`, 422, "body.api_key", "unexpected"},
		{"/api-keys", `{"name":"a","NAME":"secret-1"}`, 422, "body.NAME", "unexpected"},
		{"/api-keys", `{"name":["secret-1"]}`, 422, "body.name", "string"},
		{"/api-keys", `{"name":"` + strings.Repeat("secret-", 40) + `"}`, 422, "body.name", "200"},
		{"/api-keys", `{"name":"secret-\u0000"}`, 422, "body.name", "NUL"},
		{"/api-keys", "{\"name\":\"secret-\xff\"}", 422, "body.name", "UTF-8"},
		{"/api-keys", `{"name":"secret-\ud800"}`, 422, "body.name", "UTF-8"},
		{"/api-keys", `{"name":"secret-1","name":"b"}`, 400, "body.name", "twice"},
		{"/api-keys", `{"name":secret-1}`, 400, "body", "not valid JSON"},
		{"/api-keys", `null`, 422, "body", "object"},
		{"/api-keys", ``, 400, "", "required"},
		{"/api-keys", `{"name":"` + strings.Repeat("a", 1<<20) + `"}`, 413, "", "1048576 bytes"},
		{"/model-providers", `{"api_key":"secret-1"}`, 422, "body", "required property name"},
		{"/channels", numberBody("31", `"agent_id":"secret-1"`), 422, "body.agent_id", "not an id"},
		{"/agents", `{"name":"a","instructions":"b","model":"c","provider_id":"secret-1"}`, 422, "body.provider_id", "not an id"},
		{"/agents", agentBody(id.New[id.Provider]().String(), fixing(id.New[id.Server]().String(), `{"a":`+strings.Repeat("[", 70)+strings.Repeat("]", 70)+`}`)), 422, "body", "64 deep"},
	} {
		shop.post(c.path, c.body).is(c.status).has("status", fmt.Sprint(c.status)).has("errors.0.location", c.location).says(c.cause)
	}
	shop.patch("/tenant", `{"statuses":[`+strings.Repeat("1,", 50)+`1]}`).is(422).has("errors.#", "20")
	shop.get("/api-keys?cursor=secret-1").is(422).has("errors.0.location", "query.cursor")
	shop.get("/api-keys?limit=0").is(422).has("errors.0.location", "query.limit")

	form := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/api/v1/api-keys", strings.NewReader("name=a"))
	form.Header = http.Header{"Authorization": {"bearer " + shop.key}, "Content-Type": {"application/x-www-form-urlencoded"}}
	reply := httptest.NewRecorder()
	shop.handler.ServeHTTP(reply, form)
	if reply.Code != 415 || reply.Header().Get("Content-Type") != "application/problem+json" {
		t.Errorf("a form got %d %v", reply.Code, reply.Header())
	}
}

func TestOurOwnFaultsTellTheCallerNothing(t *testing.T) {
	t.Parallel()
	site := install(t)
	const bare = `{"title":"Internal Server Error","status":500}` + "\n"
	site.shop.sql(`ALTER TABLE providers RENAME TO hidden`)
	site.shop.get("/model-providers").is(500).has("@this", bare)

	site.shop.sql(`CREATE FUNCTION shut_down() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE admin_shutdown; END $$;
		CREATE TRIGGER down BEFORE INSERT ON api_keys EXECUTE FUNCTION shut_down()`)
	site.shop.post("/api-keys", `{"name":"a"}`).is(503).says("try again")

	site.services.Webhook = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("a bug") })
	reply, _ := visit(t, httpapi.New(site.services), http.MethodPost, "/webhooks/whatsapp/1")
	reply.is(500).has("@this", bare)
}

func TestPagesOutsideTheAPI(t *testing.T) {
	t.Parallel()
	ready := errors.New("password refused")
	handler := httpapi.New(httpapi.Services{
		Ready:   func(context.Context) error { return ready },
		Webhook: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Method, " ", r.PathValue("channel")) }),
	})
	get := func(path string) shopReply {
		reply, _ := visit(t, handler, http.MethodGet, path)
		return reply
	}
	get("/healthz").is(200)
	get("/readyz").is(503).has("detail", "not ready; the log says why")
	ready = nil
	get("/readyz").is(200)
	get("/webhooks/whatsapp/abc").is(200).says("GET abc")
	get("/nowhere").is(404).says("/docs")
	reply, _ := visit(t, handler, http.MethodPut, "/api/v1/channels")
	reply.is(405).says("GET, POST")
	shopAdmin{t: t, handler: handler}.post("/tenants", `{"name":"a"}`).is(401) // no operator token is set

	page, header := visit(t, handler, http.MethodGet, "/docs")
	if policy := header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'self';") {
		t.Errorf("the reference has the policy %q", policy)
	}
	for _, link := range regexp.MustCompile(`(?:src|href)="([^#"]+)"`).FindAllStringSubmatch(page.is(200).body, -1) {
		get("/" + link[1]).is(200)
	}

	spec := get("/api/v1/openapi.json").is(200).has("openapi", "3.1.0").
		has("components.schemas.ChannelPatch.properties.agent_id.type", `["string","null"]`).
		has("components.schemas.ChannelList.properties.items.items.$ref", "#/components/schemas/Channel").
		has("components.schemas.ProviderPatch.properties.api.enum", `["chat","responses",null]`).
		has("components.schemas.TenantInput.required", `["name"]`).
		has("components.schemas.ChannelInput.properties.access_token.writeOnly", "true")
	if strings.Contains(spec.body, `"$schema"`) {
		t.Error("bodies have $schema links")
	}
}
