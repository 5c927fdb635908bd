package httpapi_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/mcpservers/mcptest"
)

const sealedAccess = `"auth":{"type":"bearer","token":"secret-token"},"headers":{"X-Shop":"secret-header"}`

func serverBody(address string, fields ...string) string {
	return fmt.Sprintf(`{%s}`, strings.Join(append(fields, `"name":"Loja"`, fmt.Sprintf(`"url":%q`, address)), ","))
}

func wantHeaders(t *testing.T, remote *mcptest.Server, want map[string]string) {
	t.Helper()
	for name, value := range want {
		if got := remote.Last().Header.Get(name); got != value {
			t.Errorf("the server got %s: %q, want %q", name, got, value)
		}
	}
}

func TestMCPServerLifeCycle(t *testing.T) {
	t.Parallel()
	in := install(t)
	shop, other := in.shop, in.other
	const schema = `{"type":"object","properties":{"zona":{"type":"string","description":"<a> & b"},"ano":{"type":"integer","maximum":9007199254740993}},"required":["zona"]}`
	remote := mcptest.New(t, `{"name":"buscar","annotations":{"readOnlyHint":true},"inputSchema":`+schema+`}`)

	created := shop.post("/mcp-servers", serverBody(remote.URL+"?key=secret-query", sealedAccess)).is(201).
		has("auth", `{"type":"bearer"}`).has("header_names", `["X-Shop"]`).has("url", remote.URL+"?key=***").
		has("third_party", "false").has("enabled", "true").has("timeout_ms", "30000")
	wantHeaders(t, remote, map[string]string{"Authorization": "Bearer secret-token", "X-Shop": "secret-header"})
	path := "/mcp-servers/" + created.at("id")
	shop.get(path).is(200).has("tools.0.input_schema", schema).has("tools.0.annotations.read_only", "true").
		has("tools.0.parameters.#.name", `["zona","ano"]`).has("tools.0.parameters.#.required", "[true,false]")

	shop.patch(path, fmt.Sprintf(`{"name":"Nova","third_party":true,"url":%q}`, created.at("url"))).is(200).
		has("name", "Nova").has("third_party", "true").has("tools.#", "1")
	shop.post(path+"/sync", "").is(200).has("changes", `{"added":[],"removed":[],"changed":[],"agents":[]}`)
	wantHeaders(t, remote, map[string]string{"Authorization": "Bearer secret-token", "X-Shop": "secret-header"})
	if query := remote.Last().URL.RawQuery; query != "key=secret-query" {
		t.Errorf("after the URL was sent back, the query is %q", query)
	}

	second := shop.post("/mcp-servers", serverBody(remote.URL)).is(201).has("auth.type", "none").at("id")
	page := shop.get("/mcp-servers?limit=1").is(200).has("items.#.name", `["Nova"]`).has("items.0.tool_count", "1")
	shop.get("/mcp-servers?cursor="+page.at("next_cursor")).has("items.0.id", second).has("items.#", "1")

	other.get("/mcp-servers").has("items", "[]")
	other.get(path).is(404)
	other.patch(path, `{"name":"Minha"}`).is(404)
	other.post(path+"/sync", "").is(404)
	other.delete(path).is(404)

	shop.delete(path).is(204)
	shop.get(path).is(404)
}

func TestMCPServerCredentialsChange(t *testing.T) {
	t.Parallel()
	shop := install(t).shop
	remote, elsewhere := mcptest.New(t), mcptest.New(t)
	path := "/mcp-servers/" + shop.post("/mcp-servers", serverBody(remote.URL+"?key=secret-query", sealedAccess)).is(201).at("id")
	change := func(body string, at *mcptest.Server, want map[string]string) {
		t.Helper()
		shop.patch(path, body).is(200)
		shop.post(path+"/sync", "").is(200)
		wantHeaders(t, at, want)
	}
	change(`{"auth":{"type":"api_key"},"headers":{"x-shop":"","X-New":"secret-new"}}`, remote,
		map[string]string{"X-API-Key": "secret-token", "Authorization": "", "X-Shop": "secret-header", "X-New": "secret-new"})
	change(`{"auth":{"type":"api_key","header":"X-Token","token":"secret-2"}}`, remote,
		map[string]string{"X-Token": "secret-2", "X-API-Key": "", "X-New": "secret-new"})

	const token = `"auth":{"type":"bearer","token":"Bearer secret-3"}`
	shop.patch(path, serverBody(elsewhere.URL)).refuses("auth.token", "another origin")
	shop.patch(path, serverBody(elsewhere.URL, token)).refuses("headers.X-New", "another origin")
	shop.patch(path, serverBody(elsewhere.URL, token, `"headers":{"X-Shop":""}`)).refuses("headers.X-Shop", "another origin")
	shop.patch(path, serverBody(elsewhere.URL+"?key=***", token, `"headers":{}`)).refuses("url", "real values")
	change(serverBody(elsewhere.URL, token, `"headers":{}`), elsewhere, map[string]string{"Authorization": "Bearer secret-3", "X-Shop": "", "X-Token": ""})

	change(`{"auth":{"type":"none"}}`, elsewhere, map[string]string{"Authorization": ""})
	shop.patch(path, `{"auth":{"type":"bearer"}}`).refuses("auth.token", "required")
}

func TestMCPServerRefusals(t *testing.T) {
	t.Parallel()
	shop := install(t).shop
	remote := mcptest.New(t)
	for _, c := range []struct{ fields, field, cause string }{
		{`"auth":{"type":"bearer"}`, "auth.token", "required"},
		{`"auth":{"type":"none","token":"secret-a"}`, "auth.token", "would not be sent"},
		{`"auth":{"type":"basic","token":"secret-a"}`, "auth.type", "bearer"},
		{`"auth":{"type":"bearer","token":"secret-a\nb"}`, "auth.token", "line break"},
		{`"auth":{"type":"bearer","token":"secret-a","header":"X-A"}`, "auth.header", "api_key"},
		{`"auth":{"type":"api_key","token":"secret-a","header":"Host"}`, "auth.header", "Host itself"},
		{`"auth":{"type":"bearer","token":"secret-a"},"headers":{"authorization":"secret-b"}`, "headers.authorization", "auth"},
		{`"headers":{"mcp-session-id":"1"}`, "headers", "protocol"},
		{`"headers":{"X-Key: secret-a":""}`, "headers", "colon"},
		{`"headers":{"X-A":"1","x-a":"2"}`, "headers.x-a", "twice"},
		{`"headers":{"X-A":"` + strings.Repeat("a", 20_000) + `"}`, "headers.X-A", "limit"},
		{`"timeout_ms":0`, "timeout_ms", "100"},
		{`"max_result_bytes":5`, "max_result_bytes", "1024"},
		{`"max_concurrent_calls":-1`, "max_concurrent_calls", "1000"},
		{`"auth":{"type":"oauth","token":"secret-a"}`, "auth.token", "signing in"},
		{`"auth":{"type":"oauth","client_secret":"secret-a"}`, "auth.client_id", "required"},
		{`"auth":{"type":"oauth","scopes":["a b"]}`, "auth.scopes[0]", "one scope"},
		{`"auth":{"type":"oauth"},"headers":{"Authorization":"secret-a"}`, "headers.Authorization", "auth"},
		{`"auth":{"type":"none","client_id":"a"}`, "auth.type", "oauth"},
		{`"stdio":"browser"`, "stdio", "no url"},
		{`"command":"server"`, "command", "unexpected"},
	} {
		shop.post("/mcp-servers", serverBody(remote.URL, c.fields)).refuses(c.field, c.cause)
	}
	shop.post("/mcp-servers", fmt.Sprintf(`{"name":" ","url":%q}`, remote.URL)).refuses("name", "characters")
	shop.post("/mcp-servers", serverBody("")).refuses("url", "https")
	shop.post("/mcp-servers", serverBody(strings.Replace(remote.URL, "//", "//ana:secret-a@", 1))).refuses("url", "password")
	shop.get("/mcp-servers/stdio").is(200).has("items", "[]")
	shop.post("/mcp-servers", `{"name":"Local","stdio":"browser"}`).refuses("stdio", "does not offer")
	shop.post("/mcp-servers/test", `{"stdio":"browser"}`).is(200).has("ok", "false").says("does not offer")
	if remote.Last() != nil {
		t.Error("the server was contacted for a refused request")
	}
}

func TestMCPServerThatCannotBeListed(t *testing.T) {
	t.Parallel()
	shop := install(t).shop
	remote := mcptest.New(t, mcptest.Tool("buscar", "termo"))
	body := serverBody(remote.URL+"?key=secret-query", sealedAccess)
	shop.post("/mcp-servers/test", body).is(200).has("ok", "true").has("error", "").has("tools.0.parameters.0.name", "termo")
	shop.get("/mcp-servers").has("items", "[]")
	path := "/mcp-servers/" + shop.post("/mcp-servers", body).is(201).at("id")

	remote.Fail(http.StatusUnauthorized)
	shop.post("/mcp-servers/test", body).is(200).has("ok", "false").has("step", "auth").has("tools", "[]").says("401")
	shop.post("/mcp-servers", body).refuses("auth", "401")
	remote.Fail(http.StatusInternalServerError)
	shop.post(path+"/sync", "").refuses("url", "500")
	shop.patch(path, `{"enabled":false}`).is(200).has("enabled", "false").has("tools.0.name", "buscar")
	shop.get("/mcp-servers").has("items.#", "1")

	release := make(chan struct{})
	silent := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release }))
	defer silent.Close()
	defer close(release)
	shop.post("/mcp-servers/test", fmt.Sprintf(`{"url":%q,"timeout_ms":100}`, silent.URL)).is(200).has("ok", "false").says("timed out")
}

func TestBadToolsDoNotBreakTheOthers(t *testing.T) {
	t.Parallel()
	shop := install(t).shop
	file := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(file, []byte(`{"type":"string","description":"secret-file"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	reference := url.URL{Scheme: "file", Path: filepath.ToSlash(file)}
	remote := mcptest.New(t,
		`{"name":"boa","description":"nul \u0000, half \ud83d, latin `+"\xe7"+`","inputSchema":{"type":"object","title":"\u0000 `+"\xe7"+`"}}`,
		fmt.Sprintf(`{"name":"arquivo","inputSchema":{"type":"object","properties":{"a":{"$ref":%q}}}}`, reference.String()),
		mcptest.Tool("enorme", strings.Repeat("a", 1<<20)),
		`{"name":"nul\u0000"}`,
		`{"name":"torta","inputSchema":7}`,
		mcptest.Tool("boa", "repetida"))
	server := shop.post("/mcp-servers", serverBody(remote.URL)).is(201).has("tools.0.problem", "").has("tools.#.problem|#", "5").at("id")
	shop.post("/mcp-servers/"+server+"/sync", "").is(200).has("changes.changed", "[]")

	provider := shop.provider()
	shop.post("/agents", agentBody(provider, bindings(server, "boa"))).is(201)
	for _, name := range []string{"arquivo", "enorme", "torta"} {
		shop.post("/agents", agentBody(provider, bindings(server, "boa", name))).refuses("tools[1].name", "cannot be used")
	}
}

func TestSyncSaysWhatChangedAndForWhom(t *testing.T) {
	t.Parallel()
	shop := install(t).shop
	remote := mcptest.New(t, mcptest.Tool("fica", "a", "b"), mcptest.Tool("muda", "a"), mcptest.Tool("sai"))
	server, provider := shop.post("/mcp-servers", serverBody(remote.URL)).is(201).at("id"), shop.provider()
	path := "/mcp-servers/" + server
	touched := shop.post("/agents", agentBody(provider, bindings(server, "fica", "muda", "sai"))).is(201).at("id")
	untouched := shop.post("/agents", agentBody(provider, bindings(server, "fica"))).is(201).at("id")

	remote.SetTools(mcptest.Tool("entra"), mcptest.Tool("fica", "b", "a"), mcptest.Tool("muda", "b"))
	shop.get(path).has("tools.#.name", `["fica","muda","sai"]`)
	shop.post(path+"/sync", "").is(200).has("id", server).has("tools.#.name", `["entra","fica","muda"]`).
		has("changes", `{"added":["entra"],"removed":["sai"],"changed":["muda"],"agents":[{"id":"`+touched+`","name":"Atendente","tools":["muda","sai"]}]}`)

	shop.patch("/agents/"+untouched, `{"name":"Cobrador"}`).is(200)
	shop.delete(path).is(409).says("Atendente").says("Cobrador")
	shop.patch("/agents/"+touched, `{"tools":[]}`).is(200)
	shop.delete("/agents/" + untouched).is(204)
	shop.delete(path).is(204)
}
