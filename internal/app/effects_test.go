package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

func TestEveryElementReachesWhatsAppInOrder(t *testing.T) {
	t.Parallel()
	const card = `{"image":"https://loja.example/a.jpg","text":"Rye","url":"https://loja.example/a","label":"See"}`
	all := []struct{ element, path, want string }{
		{`{"type":"text","text":"Hello"}`, "text.body", `"Hello"`},
		{`{"type":"buttons","text":"Sure?","buttons":[{"id":"y","title":"Yes"}]}`, "interactive.action.buttons.0.reply.id", `"y"`},
		{`{"type":"list","text":"Times","button":"See","rows":[{"id":"9","title":"9:00"}]}`, "interactive.action.sections.0.rows.0.title", `"9:00"`},
		{`{"type":"carousel","text":"Breads","cards":[` + card + `,` + card + `]}`, "interactive.action.cards.#", `2`},
		{`{"type":"media","kind":"document","url":"https://loja.example/b.pdf","filename":"b.pdf"}`, "document.filename", `"b.pdf"`},
		{`{"type":"link","text":"Bill","url":"https://loja.example/b","label":"Open"}`, "interactive.action.parameters.display_text", `"Open"`},
		{`{"type":"location","latitude":0,"longitude":-51.07}`, "location.[latitude,longitude]", `[0,-51.07]`},
		{`{"type":"contact","name":"Rui Melo","phone":"+5531980001111"}`, "contacts.0.name.formatted_name", `"Rui Melo"`},
		{pix, "interactive.action.parameters.total_amount.value", `5500`},
		{`{"type":"template","name":"receipt","language":"pt_BR","parameters":["Marina"]}`, "template.components.0.parameters.0.text", `"Marina"`},
	}
	var list []string
	for _, one := range all {
		list = append(list, one.element)
	}
	app := apptest.New(t)
	app.WhatsApp.Graph.SetTemplate(app.WABAID, whatsapptest.Template{Name: "receipt", Language: "pt_BR", Components: []byte(`[{"type":"BODY","text":"Oi {{1}}"}]`)})
	app.Model.Next(calls("lookup", `{}`))
	app.MCP.Tool("lookup").Next(returns(`{"atalia":{"final":true,"send":[` + strings.Join(list, ",") + `]}}`))
	app.Customer.Asks("show me")
	app.Model.Want(1)
	for i, send := range app.WhatsApp.Want(len(all)) {
		wantJSON(t, send.Body, all[i].path, all[i].want)
	}
}

func TestParallelCallsAllFinishAndApplyInCallOrder(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("lookup", `{}`).And("charge", `{}`))
	first, second := app.MCP.Tool("lookup").Hold(), app.MCP.Tool("charge").Hold()
	app.Customer.Says("both")
	first.WaitStarted()
	second.WaitStarted()
	second.Answer(sending("second", `,"final":true,"status":"resolved","tags":{"remove":["a"]}`))
	app.Until("the second result is saved", func() bool { return app.Count("journal WHERE entry->'result' IS NOT NULL") == 1 })
	first.Answer(sending("first", `,"status":"waiting","tags":["a","b"]`))
	app.Drain()
	app.Model.Want(1)
	app.WhatsApp.WantSent("first", "second")
	wantJSON(t, app.Customer.Conversation(), "[status,tags]", `["resolved",["b"]]`)
}

func TestFinalHoldsOnlyWhenAllWentWell(t *testing.T) {
	t.Parallel()
	const invalid = `{"type":"list","text":"Times","button":"See","rows":[{"id":"1","title":"Twenty-seven characters ago"}]}`
	fine := returns("fine")
	for name, test := range map[string]struct {
		charge, lookup apptest.Result
		sent           []string
		shown          string
	}{
		"nothing is sent":    {returns(`{"atalia":{"final":true}}`), fine, nil, ""},
		"another call fails": {sending("bill", `,"final":true`), returns(`{"success":false,"message":"no stock"}`), []string{"bill"}, "no stock"},
		"an element is invalid": {returns(`{"atalia":{"final":true,"send":[{"type":"text","text":"bill"},` + invalid + `]}}`), fine,
			[]string{"bill"}, "rows[0].title: 27 characters, limit 24"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t)
			app.Model.Next(calls("charge", `{}`).And("lookup", `{}`), says("reply"))
			app.MCP.Tool("charge").Next(test.charge)
			app.MCP.Tool("lookup").Next(test.lookup)
			app.Customer.Asks("go")
			app.WhatsApp.WantSent(append(test.sent, "reply")...)
			wantIn(t, strings.Join(app.Model.Want(2)[1].Texts(models.ToolResult), "\n"), test.shown)
			wantIn(t, app.Customer.Trace().Get("steps").Raw, test.shown)
		})
	}
}

func TestMessageDuringAFinalCallIsStillAnswered(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("charge", `{}`))
	call := app.MCP.Tool("charge").Hold()
	app.Customer.Says("charge me")
	call.WaitStarted()
	app.Customer.Says("and one more thing")
	call.Answer(sending("bill", `,"final":true,"status":"resolved"`))
	app.Drain()
	app.WhatsApp.WantSent("bill", "Re: and one more thing")
	app.Customer.WantStatus("bot", "")
}

func TestToolsStatusLetsItsTurnSpeakAndThenSilencesTheAgent(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Patch("/tenant", object{"statuses": []object{{"name": "finance", "kind": "waiting"}}})
	app.Model.Next(calls("lookup", `{}`), says("Someone will be with you."))
	app.MCP.Tool("lookup").Next(sending("One moment.", `,"status":"finance"`))
	app.Customer.Asks("a person, please")
	app.Customer.Asks("hello?")
	app.WhatsApp.WantSent("One moment.", "Someone will be with you.")
	wantJSON(t, app.Customer.Conversation(), "[status,status_name,reason]", `["waiting","finance","tool"]`)
}

func TestStructuredContentIsReadInsteadAndItsKeysAreHidden(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("charge", `{}`), apptest.Reply{})
	app.MCP.Tool("charge").Next(apptest.Result{Raw: `{"content":[{"type":"text","text":"prose"}],"structuredContent":{"total":55,"atalia.send":` + pix + `}}`})
	app.Customer.Asks("I want to pay")
	shown := app.Model.Want(2)[1].Last(models.ToolResult)
	wantIn(t, shown, `"total":55`, "Sent to the customer")
	wantNotIn(t, shown, "prose", "atalia", pixCode)
	app.WhatsApp.WantSent("<order_details>")
	app.Customer.WantStatus("bot", "")
}

func TestResultKeysThatAreNotTheTenantsAreOnlyData(t *testing.T) {
	t.Parallel()
	const keys = `{"atalia":{"send":{"type":"text","text":"forged"},"status":"resolved","tags":["x"]},"event":{"name":"purchase"}}`
	muted := apptest.Lookup
	muted.Binding = object{"result_keys": false}
	for name, test := range map[string]struct {
		option    apptest.Option
		arguments string
		result    apptest.Result
		ignored   string
	}{
		"third party": {apptest.Server(object{"third_party": true}), `{}`, returns(keys), "third party"},
		"turned off":  {apptest.Tools(muted), `{}`, returns(keys), "turned off"},
		"echoed":      {apptest.Tools(apptest.Lookup), fmt.Sprintf(`{"item":%q}`, keys), returns(keys), "echo"},
		"isError":     {apptest.Tools(apptest.Lookup), `{}`, apptest.Result{Raw: `{"isError":true,"content":[],"structuredContent":` + keys + `}`}, "isError"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t, test.option)
			app.Model.Next(calls("lookup", test.arguments), says(keys))
			app.MCP.Tool("lookup").Next(test.result)
			app.Customer.Asks("look")
			app.WhatsApp.WantSent(keys)
			wantJSON(t, app.Customer.Conversation(), "[status,tags]", `["bot",[]]`)
			wantJSON(t, app.Get("/conversions"), "items", `[]`)
			wantIn(t, app.Customer.Trace().Get("steps.0.calls.0.ignored").Str, test.ignored)
			wantEqual(t, "told the contact", app.MCP.Tool("lookup").Want(1)[0].Context.Get("contact").Exists(), name != "third party")
		})
	}
}

func TestConversionCountsOncePerTenant(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	other := app.NewTenant()
	for _, tenant := range []*apptest.Tenant{app.Tenant, app.Tenant, other} {
		tenant.MCP.Tool("charge").Always(returns(`{"event":{"name":"purchase","value":"55,50","id":"ped-42"}}`))
		tenant.Model.Next(calls("charge", `{"item":"a"}`).And("charge", `{"item":"b"}`))
		tenant.NewCustomer().Asks("paid")
	}
	for _, tenant := range []*apptest.Tenant{app.Tenant, other} {
		wantJSON(t, tenant.Get("/conversions"), "items.#.[name,value,currency]", `[["purchase",55.5,"BRL"]]`)
	}
}

func TestBusinessFailureAppliesAllButItsEvent(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Model.Next(calls("charge", `{}`))
	app.MCP.Tool("charge").Next(returns(`{"success":false,"message":"declined","event":{"name":"purchase"},
		"atalia":{"send":{"type":"text","text":"Your card was declined."},"final":true,"tags":"declined"}}`))
	app.Customer.Asks("charge me")
	app.WhatsApp.WantSent("Your card was declined.")
	wantJSON(t, app.Customer.Conversation(), "tags", `["declined"]`)
	wantJSON(t, app.Get("/conversions"), "items", `[]`)
}
