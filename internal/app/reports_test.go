package app_test

import (
	"io"
	"net/http"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/reports"
)

var mainModelPrice = object{"model": "main-model", "currency": "USD", "input": 10, "cached": 5, "output": 100}

// bill posts a status of a send with Meta's pricing.
func bill(app *apptest.App, send apptest.Send, status, category string) {
	app.Deliver(app.Webhook(app.Change(object{"statuses": []object{{"id": send.Wamid, "status": status, "recipient_id": send.To,
		"biz_opaque_callback_data": send.Body.Get("biz_opaque_callback_data").Str,
		"pricing":                  object{"billable": category != "", "category": category, "pricing_model": "PMP"}}}})))
}

func TestCostsAreUnknownUntilEveryPriceIsGiven(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.WhatsApp.Always(apptest.Fate{})
	app.Patch("/agents/"+app.AgentID, object{"fallback": object{"provider_id": app.ProviderID, "model": "spare"}})
	app.Model.Next(calls("lookup", `{}`), apptest.Fails(http.StatusUnauthorized, "no"), says("Yes."))
	app.Customer.Asks("any cake?")
	send := app.WhatsApp.Want(1)[0]
	bill(app, send, "sent", "service")
	wantJSON(t, app.Get("/reports"), "total.[billed_messages,meta_fees]", `[0,{}]`)
	bill(app, send, "delivered", "service")
	bill(app, send, "read", "service")

	const costs = "total.[tokens.input,billed_messages,model_cost,meta_fees,missing_prices]"
	wantJSON(t, app.Get("/reports"), costs, `[200,1,null,null,["meta: service","model: main-model","model: spare"]]`)
	spare := object{"model": "spare", "currency": "BRL", "input": 0, "output": 1000}
	prices := object{"models": []object{mainModelPrice, spare}, "meta": []object{{"category": "service", "currency": "USD", "price": 0.01}}}
	putJSON(t, app, "/prices", prices)
	wantJSON(t, app.Get("/reports"), costs, `[200,1,null,{"USD":0.01},["model: spare (cached)"]]`)
	spare["cached"] = 0
	putJSON(t, app, "/prices", prices)
	wantJSON(t, app.Get("/reports?by=agent"), "rows.#.[name,model_cost,meta_fees]", `[["Attendant",{"USD":0.0018,"BRL":0.01},{"USD":0.01}]]`)

	other := app.NewTenant()
	wantJSON(t, other.Get("/reports"), costs, `[0,0,{},{},[]]`)
	wantJSON(t, other.Get("/prices"), "@this", `{"models":[],"meta":[]}`)
	app.Operator.Delete("/tenants/" + app.ID)
	wantEqual(t, "usage of an erased tenant", app.Count("usage"), 0)
}

func TestReportDaysAreTheTenants(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Customer.Asks("hello")
	convert(app, object{"name": "sale", "value": 10.1})
	convert(app, object{"name": "sale", "value": 0.2})
	convert(app, object{"name": "sale", "value": 5, "currency": "USD"})
	app.Exec(`WITH e AS (UPDATE episodes SET started_at = $1), u AS (UPDATE usage SET at = $1) UPDATE conversions SET created_at = $1`, "2026-03-02T02:59:00Z")
	const path, figures = "/reports?from=2026-03-01&to=2026-03-02", "rows.#.[key,conversations,tokens.output,revenue]"
	wantJSON(t, app.Get(path), figures, `[["2026-03-01",1,10,{"BRL":10.3,"USD":5}],["2026-03-02",0,0,{}]]`)
	app.Patch("/tenant", object{"time_zone": "Europe/Lisbon"})
	wantJSON(t, app.Get(path), "rows.#.conversations", `[0,1]`)
	wantJSON(t, app.Get("/reports?to=2026-03-01"), "[rows.#,total.conversations]", `[30,0]`)

	for _, query := range []string{"from=2026-03-02&to=2026-03-01", "from=2020-01-01", "to=yesterday", "by=tool"} {
		status, _ := app.Try(http.MethodGet, "/reports?"+query, nil)
		wantEqual(t, query, status, http.StatusUnprocessableEntity)
	}
}

func TestReportExportsForABrazilianSpreadsheet(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	clickAd(app.Customer, "120210000000000001", `=2*3; "pão"`)
	convert(app, object{"name": "sale", "value": 1234.5})
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, app.URL+"/api/v1/reports.csv?by=ad", nil)
	request.Header.Set("Authorization", "Bearer "+app.Key)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	file, _ := io.ReadAll(response.Body)
	const figures = ";1;0;0;0;1;100;40;10;0;0;1234,5;desconhecido;0;model: main-model\r\n"
	wantEqual(t, "type", response.Header.Get("Content-Type"), "text/csv; charset=utf-8")
	wantIn(t, string(file), "\uFEFFAnúncio;Nome;Conversas;", ";Receita (BRL);Custo dos modelos;",
		`'120210000000000001;"'=2*3; ""pão"""`+figures+"Total;"+figures)
}

func TestClosingDaysChangesNoFigure(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	const fromAd = `INSERT INTO episodes (tenant_id, id, conversation_id, agent_id, ad_id, needed_person) SELECT tenant_id, id, id, $1, '42', false FROM conversations`
	app.Customer.Says("hello")
	app.Patch(app.Customer.Path(), object{"status": "human"})
	app.Exec(fromAd, app.AgentID)
	const spend = `
INSERT INTO usage (tenant_id, at, agent_id, episode_id, model, category, input, cached, output)
SELECT tenant_id, now() - n * interval '47 minutes', CASE WHEN n % 5 > 0 THEN agent_id END, id,
       (ARRAY['main-model', ''])[1 + n % 2], (ARRAY['', 'service'])[1 + n % 2], n * 3, n, 1
FROM episodes, generate_series(0, $1) n`
	app.Exec(spend, 200)
	figures := func() string {
		all := app.Operator.Get("/overview").Get("items.0.month").Raw
		for _, by := range []string{"day", "agent", "ad"} {
			all += app.Get("/reports?to=" + time.Now().AddDate(0, 0, 2).Format(time.DateOnly) + "&by=" + by).Raw
		}
		return all
	}
	database, err := db.Open(t.Context(), app.DB.Config().ConnString())
	if err != nil {
		t.Fatal(err)
	}
	defer database.Close()
	for _, zone := range []string{"America/Sao_Paulo", "Asia/Kathmandu"} {
		app.Patch("/tenant", object{"time_zone": zone})
		wantJSON(t, app.Get("/reports"), "total.tokens.output", `402`)
		before := figures()
		var closing errgroup.Group
		for range 3 {
			closing.Go(func() error { return reports.NewStore(database).CloseDays(t.Context()) })
		}
		wantEqual(t, "error", closing.Wait(), nil)
		wantEqual(t, "closed in this zone alone", app.Count("usage_days") > 5 && app.Count("usage_days WHERE time_zone <> $1", zone) == 0, true)
		wantEqual(t, "figures", figures(), before)
	}
	app.Exec(spend, 0)
	app.Exec(`DELETE FROM usage WHERE at < (SELECT max(until) FROM usage_days)`) // which reports no longer read
	wantJSON(t, app.Get("/reports"), "total.tokens.output", `404`)
}
