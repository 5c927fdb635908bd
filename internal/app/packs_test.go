package app_test

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/sandbox/shop"
)

func installation(tenant *apptest.Tenant, content string, servers ...object) object {
	return object{"content": content, "provider_id": tenant.ProviderID, "model": "their-model", "servers": append([]object{}, servers...)}
}

func wantPackTestsPass(t *testing.T, app *apptest.App, tenant *apptest.Tenant, agent gjson.Result, script ...apptest.Reply) {
	t.Helper()
	tenant.Model.Next(script...)
	path := "/test-runs/" + tenant.Post("/agents/"+agent.Get("id").Str+"/test-runs", nil).Get("id").Str
	app.Until("the run ends", func() bool { return tenant.Get(path).Get("state").Str != "running" })
	wantJSON(t, tenant.Get(path), "[state,results.#.unrecorded]", `["passed",[]]`)
}

func TestExportedPackInstallsInAnotherTenantAndItsTestsPassThere(t *testing.T) {
	t.Parallel()
	byPhone := apptest.Lookup
	byPhone.Binding = object{"fixed": object{"item": object{"$context": "contact.phone"}}}
	app := apptest.New(t, apptest.Tools(byPhone, apptest.Charge), apptest.Agent(object{"instructions": "Sell cakes. 🎂 \nBe kind.", "toolkit": []string{"knowledge"}}))
	script := []apptest.Reply{calls("lookup", `{}`), calls("charge", `{"item":"cake"}`)}
	app.Model.Next(script...)
	app.MCP.Tool("charge").Next(returns(`{"atalia":{"send":` + pix + `,"final":true}}`))
	app.Customer.Asks("a cake, please")
	app.Post(app.Customer.Path()+"/tests", nil)

	path := "/agents/" + app.AgentID
	helper := app.Post("/agents", object{"name": "Attendant", "instructions": "Count.", "provider_id": app.ProviderID, "model": "small",
		"permission_mode": "ask_writes", "temperature": 0, "tools": app.Bindings(apptest.Charge)}).Get("id").Str
	app.Patch(path, object{"sub_agents": []object{{"agent_id": helper, "name": "count", "description": "Counts."}}})
	app.Patch("/mcp-servers/"+app.ServerID, object{"url": app.MCP.URL + "/secret-path?key=secret-query",
		"auth": object{"type": "api_key", "token": "secret-token"}, "headers": object{"X-Branch": "secret-header"}})

	export := app.Get(path + "/pack")
	content := export.Get("content").Str
	wantJSON(t, export, "[filename,customer_tests]", `["attendant-pack.yaml",1]`)
	wantIn(t, content, "instructions: |-\n      Sell cakes. 🎂 \n      Be kind.\n", "a cake, please")
	wantNotIn(t, content, "secret-", "the-model-key", app.ID, app.AgentID, app.ServerID, app.ProviderID, helper)
	wantNotIn(t, app.Get(path+"/pack?tests=false").Raw, "a cake, please")

	other := app.NewTenant()
	review := other.Post("/packs/review", object{"content": content})
	wantJSON(t, review, "servers.#.[name,wants_own,auth,header_names]", `[["Shop",true,"api_key",["X-Branch"]]]`)
	wantJSON(t, review, "agents.#.[name,tools.#.[name,writes,permission,customer_data]]", `[
		["Attendant",[["lookup",false,"allow",["contact.phone"]],["charge",true,"allow",[]],["search_knowledge",false,"allow",[]]]],
		["Attendant (2)",[["charge",true,"ask",[]]]]]`)
	agent := other.Post("/packs/install", installation(other, content, object{"name": "Shop", "url": other.MCP.URL, "own": true}))
	wantJSON(t, other.Get("/agents"), "items.#.[name,model,pack,temperature]", `[["Attendant","main-model"],["Attendant (2)","their-model","Attendant",0],["Attendant","their-model","Attendant"]]`)
	wantJSON(t, other.Get("/mcp-servers"), "items.#.[third_party,pack]", `[[false],[false,"Attendant"]]`)
	installed := "/agents/" + agent.Get("id").Str
	wantJSON(t, other.Get(installed+"/tests"), "items.#.[pack,conversation_id]", `[["Attendant"]]`)
	wantJSON(t, other.Get(installed+"/pack"), "agents.#.[instructions,tools,sub_agents,tests]", review.Get("agents.#.[instructions,tools,sub_agents,tests]").Raw)
	wantPackTestsPass(t, app, other, agent, script...)
	wantJSON(t, other.Patch(installed, object{"name": "Mine"}), "pack", `"Attendant"`)
}

func TestPackInstallsAsReviewedOrNotAtAll(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	const file = `prosa_pack: 1
name: Bakery
servers: [{name: S, own: true}]
agents:
  - {name: A, instructions: Reviewed., permission_mode: ask_writes, tools: [{server: S, name: lookup, writes: true}]}
`
	var fetches atomic.Int32
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/page":
			_, _ = io.WriteString(w, "<!DOCTYPE html><title>pack.yaml</title>")
		case r.URL.Path == "/large":
			_, _ = w.Write(make([]byte, 3<<20))
		case r.URL.Path != "/a/b/-/raw/main/pack.yaml":
			http.NotFound(w, r)
		case fetches.Add(1) == 1:
			_, _ = io.WriteString(w, file)
		default:
			_, _ = io.WriteString(w, strings.Replace(file, "Reviewed.", "Swapped.", 1))
		}
	}))
	t.Cleanup(host.Close)
	for path, cause := range map[string]string{"/page": "Raw button", "/large": "2 MiB", "/gone": "answered 404"} {
		wantRefused(t, app.Client, "POST", "/packs/review", object{"url": host.URL + path}, 422, cause)
	}
	content := app.Post("/packs/review", object{"url": host.URL + "/a/b/-/blob/main/pack.yaml"}).Get("content").Str

	fresh := object{"name": "S", "url": app.MCP.URL}
	with := func(old, replacement string) object {
		return object{"content": strings.Replace(content, old, replacement, 1)}
	}
	for cause, changes := range map[string]object{
		`the pack needs the server "S"`:             {"servers": []object{}},
		"servers[0].url: cannot list":               {"servers": []object{{"name": "S", "url": host.URL}}},
		"servers[0].server_id: no such":             {"servers": []object{{"name": "S", "server_id": app.NewTenant().ServerID}}},
		"is left as it is":                          {"servers": []object{{"name": "S", "server_id": app.ServerID, "own": true}}},
		"sign in to it first":                       {"servers": []object{{"name": "S", "url": app.MCP.URL, "auth": object{"type": "oauth"}}}},
		"provider_id: no such":                      {"provider_id": app.ID}, // found only after the server has been written
		`servers[0].url: the server has no tool "x`: with("lookup", "x"),
		`says that "charge" only reads`:             with("lookup, writes: true", "charge, read_only: true"),
		"content: agents[0].tools[0].fixed.size":    with("writes: true", "fixed: {size: 1}"),
	} {
		body := installation(app.Tenant, content, fresh)
		maps.Copy(body, changes)
		wantRefused(t, app.Client, "POST", "/packs/install", body, 422, cause)
	}
	wantEqual(t, "rows left by refusals", app.Count("mcp_servers WHERE pack <> ''")+app.Count("agents WHERE pack <> ''"), 0)

	agent := app.Post("/packs/install", installation(app.Tenant, content+strings.Repeat("#", 1<<20), fresh))
	wantJSON(t, agent, "[instructions,tools.0.read_only]", `["Reviewed.",false]`)
	wantJSON(t, app.Get("/mcp-servers/"+agent.Get("tools.0.server_id").Str), "third_party", "true")
	agent = app.Post("/packs/install", installation(app.Tenant, content, object{"name": "S", "server_id": app.ServerID}))
	wantEqual(t, "the server", agent.Get("tools.0.server_id").Str, app.ServerID)
	wantEqual(t, "fetches", fetches.Load(), 1)
}

// A run plays tests side by side, and the stand-in model answers in order, so each is run alone.
func TestShippedPacksInstallAndTheirTestsCanPass(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	server := httptest.NewServer(shop.Handler("https://shop.example", "token"))
	t.Cleanup(server.Close)
	for name, want := range map[string]struct {
		servers []object
		scripts [][]apptest.Reply
	}{
		"shop": {[]object{{"name": "Sistema da loja", "url": server.URL + shop.MCPPath, "auth": object{"type": "bearer", "token": "token"}, "own": true}}, [][]apptest.Reply{
			{calls("consultar_pedido", `{"numero":"1042"}`), says("Ficou R$ 149,90.")},
			{calls("gerar_cobranca", `{"numero":"1041"}`), says("Ele já está pago.")},
			{calls("chamar_atendente", `{}`)},
		}},
		"clinic": {nil, [][]apptest.Reply{
			{calls("find_slots", `{"date":"2027-03-02"}`)},
			{calls("search_knowledge", `{"query":"jejum"}`), says("São 8 horas.")},
			{says("Ligue já para o 192.")},
		}},
	} {
		content := app.Get("/packs").Get(`items.#(name=="` + name + `").content`).Str
		path := "/agents/" + app.Post("/packs/install", installation(app.Tenant, content, want.servers...)).Get("id").Str
		tests := app.Get(path + "/tests").Get("items.#.id").Array()
		wantEqual(t, "tests of "+name, len(tests), len(want.scripts))
		for i, test := range tests {
			app.Model.Next(want.scripts[i]...)
			run := app.Post(path+"/test-runs", object{"test_ids": []string{test.Str}})
			wantJSON(t, endOfRun(app, "/test-runs/"+run.Get("id").Str), "[state,results.0.unrecorded]", `["passed"]`)
		}
	}
}

func TestExportTakesADeepResultAndRefusesWhatIsTooLarge(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("lookup", `{}`))
	app.MCP.Tool("lookup").Next(returns(strings.Repeat(`{"a":`, 70) + "1" + strings.Repeat("}", 70)))
	app.Customer.Asks("a cake")
	app.Post(app.Customer.Path()+"/tests", nil)
	path := "/agents/" + app.AgentID + "/pack"
	wantJSON(t, app.Get(path), "customer_tests", "1")

	for range 8 {
		writeTest(app, object{"notes": strings.Repeat("x", 850<<10)})
	}
	wantRefused(t, app.Client, "GET", path, nil, 409, "2 MiB")
	wantJSON(t, app.Get(path+"?tests=false"), "customer_tests", "0")
}
