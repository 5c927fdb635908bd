package httpapi_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tidwall/gjson"
)

// modelService wants the given key and X-Project header. Only its model "able" calls tools.
func modelService(t *testing.T, key, project string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		switch {
		case r.Header.Get("Authorization") != "Bearer "+key || r.Header.Get("X-Project") != project:
			w.WriteHeader(http.StatusUnauthorized)
			fmt.Fprintf(w, `{"error":{"message":"Wrong key %s"}}`, r.Header.Get("Authorization"))
		case r.URL.Path == "/v1/models":
			fmt.Fprint(w, `{"data":[{"id":"able"},{"id":"chatty"}]}`)
		case gjson.GetBytes(body, "model").Str == "able":
			fmt.Fprintf(w, `{"choices":[{"finish_reason":"tool_calls","message":{"role":"assistant","tool_calls":[
				{"id":"c1","type":"function","function":{"name":%s,"arguments":"{}"}}]}}]}`, gjson.GetBytes(body, "tools.0.function.name").Raw)
		default:
			fmt.Fprint(w, `{"choices":[{"finish_reason":"stop","message":{"role":"assistant","content":"Hello"}}]}`)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func TestProviderLifeCycle(t *testing.T) {
	t.Parallel()
	site := install(t)
	shop, other := site.shop, site.other
	provider := shop.post("/model-providers", `{"name":"Modelo","base_url":"`+modelService(t, "secret-key", "secret-project")+`",
		"api_key":"secret-key\n","headers":{"X-Project":"secret-project"}}`).is(201).
		has("api", "chat").has("header_names", `["X-Project"]`).says(`"dialect":null`).at("id")
	path := "/model-providers/" + provider
	if shop.sql(`SELECT FROM providers WHERE position('secret-'::bytea IN secrets) > 0`) > 0 {
		t.Error("secrets are stored in the clear")
	}

	shop.post(path+"/test", "").is(200).has("ok", "true").has("models", `["able","chatty"]`)
	shop.post(path+"/test", `{"model":"able"}`).is(200).has("ok", "true").says(`"error":null`)
	shop.post(path+"/test", `{"model":"chatty"}`).is(200).has("ok", "false").says("without calling the tool")
	shop.patch(path, `{"api_key":"secret-stale"}`).is(200)
	shop.post(path+"/test", `{}`).is(200).has("ok", "false").has("models", "[]").says("401")
	shop.patch(path, `{"api_key":"secret-key"}`).is(200)
	shop.post(path+"/test", `{}`).is(200).has("ok", "true") // the header was kept

	shop.patch(path, `{"api":"responses","dialect":"groq"}`).is(200).has("name", "Modelo")
	shop.patch(path, `{"name":"Groq"}`).is(200).has("api", "responses").has("dialect", "groq")
	shop.patch(path, `{"api":null,"dialect":null}`).is(200).has("api", "chat").says(`"dialect":null`)
	shop.patch(path, `{"api":"soap"}`).refuses("api", "responses")
	shop.get("/model-providers").is(200).has("items.#.name", `["Groq"]`)

	other.get("/model-providers").is(200).has("items", "[]")
	other.get(path).is(404)
	other.patch(path, `{"name":"a"}`).is(404)
	other.post(path+"/test", `{}`).is(404)
	other.delete(path).is(404)

	agent := shop.post("/agents", agentBody(provider)).is(201).at("id")
	shop.delete(path).is(409).says("an agent uses")
	shop.delete("/agents/" + agent).is(204)
	shop.delete(path).is(204)
	shop.get(path).is(404)
}

func TestProviderSecretsStayAtTheirOrigin(t *testing.T) {
	t.Parallel()
	shop := install(t).shop
	old, moved := modelService(t, "secret-key", "secret-project"), modelService(t, "secret-new", "")
	path := "/model-providers/" + shop.post("/model-providers",
		`{"name":"a","base_url":"`+old+`","api_key":"secret-key","headers":{"X-Project":"secret-project"}}`).is(201).at("id")
	shop.patch(path, `{"base_url":"`+old+`/beta"}`).is(200)
	shop.patch(path, `{"base_url":"`+moved+`"}`).refuses("api_key", "again")
	shop.patch(path, `{"base_url":"`+moved+`","api_key":"secret-new"}`).refuses("headers", "again")
	shop.patch(path, `{"base_url":"`+moved+`","api_key":"secret-new","headers":{}}`).is(200).has("header_names", "[]")
	shop.post(path+"/test", `{}`).is(200).has("ok", "true")
}

func TestProviderRefusals(t *testing.T) {
	t.Parallel()
	shop := install(t).shop
	address := modelService(t, "", "")
	add := func(baseURL, rest string) shopReply {
		return shop.post("/model-providers", `{"name":"a","base_url":"`+baseURL+`",`+rest+`}`)
	}
	add("not an address", `"api_key":""`).refuses("base_url", "https")
	add("http://me:secret-1@"+address[len("http://"):], `"api_key":""`).refuses("base_url", "password")
	add(address, `"api_key":"secret-1\nsecret-2"`).refuses("api_key", "line break")
	add(address, `"api_key":"","headers":{"Bearer secret-1":"a"}`).refuses("headers", "letters")
	add(address, `"api_key":"","headers":{"host":"a"}`).refuses("headers", "host itself")
	add(address, `"api_key":"","headers":{"X-A":"secret-1\r\nX-B: 2"}`).refuses("headers.X-A", "line break")

	add(address, `"api_key":""`).is(201)
	shop.sql(`INSERT INTO providers (id, tenant_id, name, base_url, secrets)
		SELECT gen_random_uuid(), tenant_id, name, base_url, secrets FROM providers, generate_series(1, 99)`)
	add(address, `"api_key":""`).is(409).says("100 model providers")
}
