package httpapi_test

import (
	"strings"
	"testing"
)

func TestOperatorManagesTenants(t *testing.T) {
	t.Parallel()
	site := install(t)
	operator := site.operator
	created := operator.post("/tenants", `{"name":"Aurora","locale":"en"}`).is(201).
		has("time_zone", "America/Sao_Paulo").has("locale", "en").has("statuses", "[]")
	path, shop := "/tenants/"+created.at("id"), operator.with(created.at("api_key"))
	operator.patch(path, `{"name":"Padaria Aurora"}`).is(200).has("locale", "en")
	operator.get(path).is(200).has("name", "Padaria Aurora").has("api_key", "")
	operator.post("/tenants", `{"name":"a","time_zone":"Brasília"}`).refuses("time_zone", "IANA")

	first := operator.get("/tenants?limit=2").is(200).has("items.#.name", `["Loja","Outra"]`)
	operator.get("/tenants?limit=2&cursor="+first.at("next_cursor")).is(200).
		has("items.#.name", `["Padaria Aurora"]`).says(`"next_cursor":null`)

	agent := shop.post("/agents", agentBody(shop.provider())).is(201).at("id")
	shop.post("/channels", numberBody("31", `"agent_id":"`+agent+`"`)).is(201)
	operator.delete(path).is(204)
	shop.get("/tenant").is(401)
	operator.get(path).is(404)
	operator.delete(path).is(404)
	operator.post(path+"/api-keys", `{"name":"a"}`).is(404)
	site.other.post("/channels", numberBody("31")).is(201)
}

func TestTenantChangesItsSettings(t *testing.T) {
	t.Parallel()
	site := install(t)
	shop := site.shop
	shop.patch("/tenant", `{"time_zone":"America/Manaus","statuses":[{"name":"pago","kind":"resolved"}]}`).is(200)
	shop.patch("/tenant", `{"locale":"en"}`).is(200).has("name", "Loja").has("time_zone", "America/Manaus").has("statuses.0.name", "pago")
	site.other.get("/tenant").is(200).has("locale", "pt-BR").has("statuses", "[]")
	shop.patch("/tenant", `{"statuses":[]}`).is(200).has("statuses", "[]")

	for _, zone := range []string{"", "Local", "America", "../UTC"} {
		shop.patch("/tenant", `{"time_zone":"`+zone+`"}`).refuses("time_zone", "IANA")
	}
	shop.patch("/tenant", `{"locale":"es"}`).refuses("locale", "pt-BR")
	shop.patch("/tenant", `{"name":""}`).refuses("name", "length")
	shop.patch("/tenant", `{"statuses":[{"name":"Bot","kind":"human"}]}`).refuses("statuses[0].name", "built-in")
	shop.patch("/tenant", `{"statuses":[{"name":"a","kind":"bot"},{"name":"A","kind":"bot"}]}`).refuses("statuses[1].name", "earlier")
	shop.patch("/tenant", `{"statuses":[{"name":"a","kind":"paid"}]}`).refuses("statuses[0].kind", "waiting")
}

func TestAPIKeys(t *testing.T) {
	t.Parallel()
	site := install(t)
	shop := site.shop
	created := shop.post("/api-keys", `{"name":"Deploy"}`).is(201)
	key, path := created.at("api_key"), "/api-keys/"+created.at("id")
	tenant := shop.with(key).get("/tenant").is(200).has("name", "Loja").at("id")
	listed := shop.get("/api-keys").is(200).has("items.#", "2").has("items.1.hint", key[len(key)-4:])
	if strings.Contains(listed.body, key) || shop.sql(`SELECT FROM api_keys k WHERE k::text LIKE '%`+key[8:]+`%'`) > 0 {
		t.Error("the key can be read back")
	}
	site.other.delete(path).is(404)
	shop.delete(path).is(204)
	shop.with(key).get("/tenant").is(401)

	shop.delete("/api-keys/" + listed.at("items.0.id")).is(204)
	shop = shop.with(site.operator.post("/tenants/"+tenant+"/api-keys", `{"name":"Nova"}`).is(201).at("api_key"))
	shop.sql(`INSERT INTO api_keys (id, tenant_id, name, hash, hint)
		SELECT gen_random_uuid(), '` + tenant + `', 'a', int4send(n), '' FROM generate_series(1, 198) n`)
	shop.post("/api-keys", `{"name":"Last"}`).is(201)
	shop.post("/api-keys", `{"name":"Over"}`).is(409).says("200 API keys")
}
