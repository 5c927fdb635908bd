package httpapi_test

import (
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

func numberBody(number string, fields ...string) string {
	return `{` + strings.Join(append(fields, `"name":"Vendas","phone_number_id":"`+number+`","waba_id":"40",
		"access_token":"secret-good","app_secret":"secret-app","verify_token":"secret-verify"`), ",") + `}`
}

func TestChannelLifeCycle(t *testing.T) {
	t.Parallel()
	site := install(t)
	shop, other := site.shop, site.other
	agent := shop.post("/agents", agentBody(shop.provider())).is(201).at("id")
	created := shop.post("/channels", numberBody("31", `"agent_id":"`+agent+`"`, `"pix":{"key":"pix@aurora.example"}`)).is(201).
		has("display_number", "+55 31 3000-0031").has("warnings", "")
	channel := created.at("id")
	path := "/channels/" + channel
	created.has("webhook_url", "https://prosa.example/webhooks/whatsapp/"+channel)
	shop.post(path+"/check", "").is(200).has("warnings", "")
	if got := site.meta.subscriptions.Load(); got != 1 {
		t.Errorf("subscribed %d times, want once", got)
	}
	if shop.sql(`SELECT FROM channels WHERE position('secret-'::bytea IN secrets) > 0`) > 0 {
		t.Error("secrets are stored in the clear")
	}

	calls := site.meta.calls.Load()
	shop.patch(path, `{"name":"Suporte"}`).is(200).has("agent_id", agent).has("pix.key", "pix@aurora.example")
	shop.patch(path, `{"agent_id":null}`).is(200).has("agent_id", "").has("name", "Suporte")
	shop.patch(path, `{"pix":{"key":"nothing"}}`).refuses("pix.key", "Pix key")
	if site.meta.calls.Load() != calls {
		t.Error("Meta was asked about a change that does not concern it")
	}
	shop.patch(path, `{"agent_id":"`+agent+`"}`).is(200)

	other.get("/channels").is(200).has("items", "[]")
	other.get(path).is(404)
	other.patch(path, `{"name":"a"}`).is(404)
	other.post(path+"/check", "").is(404)
	other.delete(path).is(404)
	other.post("/channels", numberBody("32", `"agent_id":"`+agent+`"`)).refuses("agent_id", "no such agent")
	taken := shop.post("/channels", numberBody("31")).is(409)
	other.post("/channels", numberBody("31")).is(409).has("detail", taken.at("detail"))

	shop.delete(path).is(204)
	shop.get(path).is(404)
	shop.patch(path, `{"name":"a"}`).is(404)
	shop.delete(path).is(404)
	shop.get("/channels").is(200).has("items", "[]")
	shop.delete("/agents/" + agent).is(204)
	if shop.sql(`SELECT FROM channels WHERE secrets IS NOT NULL`) > 0 {
		t.Error("a disconnected channel kept its secrets")
	}

	moved := other.post("/channels", numberBody("31")).is(201).at("id")
	shop.post("/channels", numberBody("31")).is(409)
	other.delete("/channels/" + moved).is(204)
	shop.post("/channels", numberBody("31")).is(201).has("id", channel).has("name", "Vendas").has("pix", "{}")
}

func TestMetaMustConfirmTheNumber(t *testing.T) {
	t.Parallel()
	site := install(t)
	shop := site.shop
	shop.post("/channels", strings.Replace(numberBody("31"), "secret-good", "secret-stale", 1)).is(422).says("token")
	shop.post("/channels", numberBody("33")).is(422).says("33 is not in")
	site.meta.down.Store(true)
	shop.post("/channels", numberBody("31")).is(502).says("try again")
	site.meta.down.Store(false)
	shop.get("/channels").is(200).has("items", "[]")

	site.meta.refusesToSubscribe.Store(true)
	path := "/channels/" + shop.post("/channels", numberBody("31")).is(201).says("until the app is subscribed").at("id")
	site.meta.refusesToSubscribe.Store(false)
	shop.patch(path, `{"access_token":"secret-stale"}`).is(422)
	shop.patch(path, `{"waba_id":"41"}`).is(422).says("check waba_id")
	shop.post(path+"/check", "").is(200).has("warnings", "").has("waba_id", "40")
	site.meta.overridden.Store(true)
	shop.post(path+"/check", "").is(200).says("https://old.example/hook")

	shop.post("/channels", numberBody("32")).is(201).says("PENDING")
	shop.delete(path).is(204)
	shop.sql(`INSERT INTO channels (id, tenant_id, name, phone_number_id, waba_id)
		SELECT gen_random_uuid(), tenant_id, name, n, waba_id FROM channels, generate_series(1001, 1999) n WHERE phone_number_id = '32'`)
	shop.post("/channels", numberBody("31")).is(409).says("1000 channels")
}

func TestChannelsAreRoutedWithTheirSecrets(t *testing.T) {
	t.Parallel()
	site := install(t)
	store := site.services.Channels
	channel, _ := id.Parse[id.Channel](site.shop.post("/channels", numberBody("31")).is(201).at("id"))
	site.other.post("/channels", numberBody("32")).is(201)
	before, err := store.Route(t.Context(), channel)
	if err != nil {
		t.Fatal(err)
	}
	site.shop.patch("/channels/"+channel.String(), `{"access_token":" secret-good-2\n"}`).is(200)
	live, err := store.Live(t.Context(), before.Tenant, channel)
	if err != nil || live.Revision <= before.Revision || live.Number.Token != "secret-good-2" ||
		live.AppSecret != "secret-app" || live.VerifyToken != "secret-verify" {
		t.Fatalf("after a new token: %+v, %v", live, err)
	}
	if both, err := store.RouteNumbers(t.Context(), []string{"31", "32", "33"}); len(both) != 2 {
		t.Errorf("routed %d numbers, %v", len(both), err)
	}

	site.shop.delete("/channels/" + channel.String()).is(204)
	if _, err := store.Route(t.Context(), channel); !fault.Is(err, fault.KindNotFound) {
		t.Errorf("a disconnected channel is routed: %v", err)
	}
	rest, err := store.RouteNumbers(t.Context(), []string{"31", "32"})
	if len(rest) != 1 || rest[0].Number.ID != "32" {
		t.Fatalf("routed %+v, %v", rest, err)
	}
	if live, err := store.Live(t.Context(), before.Tenant, channel); err != nil || !live.Disconnected || live.Number.Token != "" {
		t.Errorf("once disconnected: %+v, %v", live, err)
	}
	if _, err := store.Live(t.Context(), rest[0].Tenant, channel); !fault.Is(err, fault.KindNotFound) {
		t.Errorf("another tenant read the channel: %v", err)
	}
}
