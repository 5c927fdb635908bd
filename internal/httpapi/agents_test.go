package httpapi_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpservers/mcptest"
)

const orderTool = `{"name":"pedir","inputSchema":{"type":"object","properties":{
	"filial":{"enum":["centro","norte"]},"telefone":{"type":"string"},"quantidade":{"type":"integer"},"extra":{},"nota":{"type":["string","null"]}}}}`

func agentBody(provider string, fields ...string) string {
	return fmt.Sprintf(`{%s}`, strings.Join(append(fields, `"name":"Atendente","instructions":"Atenda.","model":"m"`, `"provider_id":"`+provider+`"`), ","))
}

func bindings(server string, names ...string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = fmt.Sprintf(`{"server_id":%q,"name":%q}`, server, name)
	}
	return `"tools":[` + strings.Join(list, ",") + `]`
}

func fixing(server, fixed string) string {
	return fmt.Sprintf(`"tools":[{"server_id":%q,"name":"pedir","fixed":%s}]`, server, fixed)
}

func TestAgentLifeCycle(t *testing.T) {
	t.Parallel()
	in := install(t)
	shop, other := in.shop, in.other
	provider, spare := shop.provider(), shop.provider()
	server := shop.post("/mcp-servers", serverBody(mcptest.New(t, orderTool).URL)).is(201).at("id")

	path := "/agents/" + shop.post("/agents", agentBody(provider)).is(201).has("tools", "[]").
		has("[burst_window_ms,max_steps,timeout_ms,history_chars]", "[2000,8,120000,60000]").at("id")
	fallback := `{"provider_id":"` + spare + `","model":"reserva"}`
	tools := `[{"server_id":"` + server + `","name":"pedir","fixed":{"extra":{"$context":"contact.fields.cpf"},"filial":"centro",` +
		`"nota":null,"quantidade":9007199254740993,"telefone":{"$context":"contact.phone"}},"read_only":false,"result_keys":false}]`
	shop.patch(path, `{"burst_window_ms":0,"temperature":0,"reasoning_effort":"low","fallback":`+fallback+`,"tools":`+tools+`}`).is(200)
	shop.patch(path, `{"name":"Nova"}`).is(200)
	shop.get(path).is(200).has("name", "Nova").has("instructions", "Atenda.").has("burst_window_ms", "0").
		has("temperature", "0").has("reasoning_effort", "low").has("fallback", fallback).has("tools", tools)

	shop.delete("/model-providers/" + spare).is(409)
	shop.patch(path, `{"temperature":null,"fallback":null,"reasoning_effort":""}`).is(200).
		has("temperature", "").has("fallback", "").has("reasoning_effort", "")
	shop.delete("/model-providers/" + spare).is(204)

	second := shop.post("/agents", agentBody(provider)).is(201).at("id")
	page := shop.get("/agents?limit=1").is(200).has("items.#.name", `["Nova"]`)
	shop.get("/agents?cursor="+page.at("next_cursor")).has("items.0.id", second).has("items.#", "1")

	other.get("/agents").has("items", "[]")
	other.get(path).is(404)
	other.patch(path, `{"name":"Minha"}`).is(404)
	other.delete(path).is(404)

	shop.delete(path).is(204)
	shop.get(path).is(404)
}

func TestAgentRefusals(t *testing.T) {
	t.Parallel()
	in := install(t)
	shop, other := in.shop, in.other
	remote := mcptest.New(t, orderTool)
	provider, foreignProvider := shop.provider(), other.provider()
	server := shop.post("/mcp-servers", serverBody(remote.URL)).is(201).at("id")
	foreignServer := other.post("/mcp-servers", serverBody(remote.URL)).is(201).at("id")
	created := shop.post("/agents", agentBody(provider, bindings(server, "pedir"))).is(201)
	path := "/agents/" + created.at("id")

	for _, c := range []struct{ fields, field, cause string }{
		{`"fallback":{"provider_id":"` + foreignProvider + `","model":"m"}`, "fallback.provider_id", "no such"},
		{`"fallback":{"provider_id":"` + provider + `","model":""}`, "fallback.model", "characters"},
		{bindings(foreignServer, "pedir"), "tools[0].server_id", "no such"},
		{bindings(id.New[id.Server]().String(), "pedir"), "tools[0].server_id", "no such"},
		{bindings(server, "pedir", "sumiu"), "tools[1].name", "no tool"},
		{bindings(server, "pedir", "pedir"), "tools[1].name", "tools[0]"},
		{bindings(server, make([]string, 1001)...), "tools", "limit 1000"},
		{fixing(server, `{"loja":"a"}`), "tools[0].fixed.loja", "no parameter"},
		{fixing(server, `{"filial":"sul"}`), "tools[0].fixed.filial", "centro"},
		{fixing(server, `{"telefone":null}`), "tools[0].fixed.telefone", "string"},
		{fixing(server, `{"telefone":{"$context":"contact.email"}}`), "tools[0].fixed.telefone", "contact.phone"},
		{fixing(server, `{"telefone":{"$context":"contact.fields."}}`), "tools[0].fixed.telefone", "contact.fields.<name>"},
		{fixing(server, `{"quantidade":{"$context":"contact.phone"}}`), "tools[0].fixed.quantidade", "integer"},
		{fixing(server, `{"extra":{"a":{"$context":"contact.phone"}}}`), "tools[0].fixed.extra", "whole value"},
		{fixing(server, `{"extra":{"$context":"mode","or":"x"}}`), "tools[0].fixed.extra", "whole value"},
		{fixing(server, `{"extra":"`+strings.Repeat("a", 70_000)+`"}`), "tools[0].fixed.extra", "limit"},
		{`"burst_window_ms":60001`, "burst_window_ms", "60000"},
		{`"max_steps":0`, "max_steps", "1 to"},
		{`"timeout_ms":5`, "timeout_ms", "1000"},
		{`"history_chars":-1`, "history_chars", "1000"},
		{`"temperature":3`, "temperature", "0 to 2"},
		{`"reasoning_effort":"lots"`, "reasoning_effort", "medium"},
		{`"colour":"blue"`, "colour", "unexpected"},
	} {
		shop.post("/agents", agentBody(provider, c.fields)).refuses(c.field, c.cause)
		shop.patch(path, "{"+c.fields+"}").refuses(c.field, c.cause)
	}
	shop.post("/agents", agentBody(foreignProvider)).refuses("provider_id", "no such")
	shop.patch(path, `{"provider_id":"`+foreignProvider+`"}`).refuses("provider_id", "no such")
	shop.patch(path, `{"name":""}`).refuses("name", "characters")
	shop.patch(path, `{"instructions":"`+strings.Repeat("a", 200_001)+`"}`).refuses("instructions", "limit")
	shop.get("/agents").has("items.#", "1").has("items.0", created.at("@ugly"))
}

func TestBrokenBindingIsFlaggedAndKept(t *testing.T) {
	t.Parallel()
	shop := install(t).shop
	remote := mcptest.New(t, orderTool)
	server := shop.post("/mcp-servers", serverBody(remote.URL)).is(201).at("id")
	const fixed = `{"filial":"centro"}`
	path := "/agents/" + shop.post("/agents", agentBody(shop.provider(), fixing(server, fixed))).is(201).at("id")
	sync := func(tool string) {
		remote.SetTools(tool)
		shop.post("/mcp-servers/"+server+"/sync", "").is(200).has("changes.agents.0.tools", `["pedir"]`)
	}

	var flagged string
	for _, c := range []struct{ tool, problem string }{
		{strings.Replace(orderTool, "centro", "sul", 1), "fixed.filial"},
		{mcptest.Tool("pedir", "loja"), "no parameter"},
		{`{"name":"pedir","inputSchema":{"type":"string"}}`, "cannot be used"},
		{mcptest.Tool("outra"), "no tool"},
	} {
		sync(c.tool)
		flagged = shop.get(path).says(c.problem).has("tools.0.fixed", fixed).at("tools")
		shop.get("/agents").has("items.0.tools", flagged)
		shop.patch(path, `{"name":"Nova"}`).is(200).has("tools", flagged)
		shop.patch(path, `{"tools":`+flagged+`}`).is(422).says(c.problem)
	}

	sync(orderTool)
	shop.get(path).has("tools.0.problem", "")
	shop.patch(path, `{"tools":`+flagged+`}`).is(200).has("tools.0.problem", "")
}

func TestAgentWithAThousandToolsIsOneRevision(t *testing.T) {
	t.Parallel()
	shop := install(t).shop
	names, tools := make([]string, 1000), make([]string, 1000)
	for i := range names {
		names[i] = fmt.Sprint("t", i)
		tools[i] = mcptest.Tool(names[i], "a")
	}
	server, provider := shop.post("/mcp-servers", serverBody(mcptest.New(t, tools...).URL)).is(201).at("id"), shop.provider()
	shop.sql("UPDATE tenants SET name = revision + 1")
	shop.post("/agents", agentBody(provider, bindings(server, names...))).is(201).has("tools.999.name", "t999")
	if bumped := shop.sql("SELECT FROM tenants WHERE revision = name::bigint + 1"); bumped != 1 {
		t.Error("the revision did not grow by one")
	}
	if deleted := shop.sql("DELETE FROM tenants"); deleted != 2 {
		t.Errorf("%d tenants were deleted", deleted)
	}
}

func TestAgentOfAChannelIsNotDeleted(t *testing.T) {
	t.Parallel()
	shop := install(t).shop
	path := "/agents/" + shop.post("/agents", agentBody(shop.provider())).is(201).at("id")
	shop.sql(`INSERT INTO channels (id, tenant_id, name, phone_number_id, waba_id, secrets, agent_id)
		SELECT gen_random_uuid(), tenant_id, 'Vendas', '1', '2', '', id FROM agents`)
	shop.delete(path).is(409).says("Vendas")
	shop.sql("UPDATE channels SET disconnected_at = now()")
	shop.delete(path).is(204)
}

func TestBindingAServerRacesWithDeletingIt(t *testing.T) {
	t.Parallel()
	shop := install(t).shop
	remote, provider := mcptest.New(t, orderTool), shop.provider()
	for round := range 20 {
		server := shop.post("/mcp-servers", serverBody(remote.URL)).is(201).at("id")
		bound := make(chan int)
		go func() { bound <- shop.post("/agents", agentBody(provider, bindings(server, "pedir"))).status }()
		time.Sleep(time.Duration(round) * 200 * time.Microsecond) // sweeps the deletion across the other request
		outcome := [2]int{shop.delete("/mcp-servers/" + server).status, <-bound}
		if outcome != [2]int{204, 422} && outcome != [2]int{409, 201} {
			t.Errorf("deleting and binding answered %v", outcome)
		}
	}
}
