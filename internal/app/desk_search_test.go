package app_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
)

func (a attendant) search(text string) gjson.Result {
	return a.get("/inbox/search?q=" + url.QueryEscape(text))
}

func TestContactIsDescribedAndErased(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Tools(apptest.Lookup.With(object{"fixed": object{"item": object{"$context": "contact.fields.cpf"}}})))
	ana := hire(app.Tenant, "ana")
	fields := []object{{"key": "cpf", "label": "CPF"}}
	app.Patch("/inbox/settings", object{"contact_fields": fields})
	wantRefused(t, app.Client, "PATCH", "/inbox/settings", object{"contact_fields": append(fields, fields...)}, 422, "an earlier field")
	wantJSON(t, ana.get("/inbox/settings"), "contact_fields", `[{"key":"cpf","label":"CPF"}]`)
	app.Customer.Asks("Oi")
	path := "/contacts/" + app.Customer.Conversation().Get("contact.id").Str

	ana.ok("PATCH", path, object{"name": "Dona Marina", "fields": object{"cpf": "123", "bairro": "Centro"}, "opted_out": true})
	ana.ok("PATCH", path, object{"fields": object{"bairro": "", "plano": "ouro"}})
	ana.Want(http.StatusUnprocessableEntity, "PATCH", path, object{"fields": object{"a.b": "c"}})
	app.Customer.Name = "Mari 🌻"
	app.Model.Next(calls("lookup", `{}`))
	app.Customer.Asks("Meu pedido")
	wantJSON(t, app.MCP.Tool("lookup").Want(1)[0].Arguments, "item", `"123"`)
	wantJSON(t, ana.get(path), "[name,fields,opted_out]", `["Dona Marina",{"cpf":"123","plano":"ouro"},true]`)
	ana.ok("PATCH", path, object{"name": ""})
	app.Customer.Name = "Mari"
	app.Customer.Asks("Obrigada")
	wantJSON(t, ana.get("/contacts"), "items.#.[name,name_pinned]", `[["Mari",false]]`)
	wantJSON(t, ana.get(path+"/conversations"), "items.#", `1`)
	wantJSON(t, ana.search("pedido"), "items.#.author", `["agent","customer"]`)

	ana.Want(http.StatusForbidden, "DELETE", path, nil)
	app.Delete(path)
	ana.Want(http.StatusNotFound, "GET", path+"/conversations", nil)
	wantEqual(t, "rows left", app.Count("messages")+app.Count("conversations")+app.Count("search_entries"), 0)
	app.Customer.Asks("Sou nova aqui")
	wantJSON(t, ana.get("/contacts"), "items.#.fields", `[{}]`)
}

func TestSearchFindsContactsHoweverTheyAreTyped(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ana := hire(app.Tenant, "ana")
	for name, phone := range map[string]string{"João da Conceição": "5511987654321", "Érica 🌻": "553188881234"} {
		customer := app.NewCustomer()
		customer.Name, customer.Phone = name, phone
		customer.Asks("Oi")
	}
	for want, queries := range map[string][]string{
		`["João da Conceição"]`: {"joao", "CONCEIÇÃO joão", "concei", "+55 (11) 98765-4321", "11 8765-4321", "011 98765 4321", "4321"},
		`["Érica 🌻"]`:           {"erica", "E\u0301RICA", "🌻", "(31) 98888-1234", "553188881234", "8888-1234"},
		`[]`:                    {"%", "_", "jo%z", `\`, ".*", "joao erica", "9999", "d'Ávila"},
	} {
		for _, query := range queries {
			wantJSON(t, gjson.Parse(fmt.Sprintf(`{"q":%q,"found":%s}`, query, ana.search(query).Get("conversations.#.contact.name").Raw)), "found", want)
			wantJSON(t, ana.get("/contacts?q="+url.QueryEscape(query)), "items.#.name", want)
		}
	}
}

func TestSearchFindsMessagesAsTheyAreNow(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ana, other := hire(app.Tenant, "ana"), app.NewTenant()
	app.Model.Always(says("Certo"))
	other.Customer.Asks("pão de queijo")
	other.Get("/inbox/search?q=queijo")
	edited, deleted := app.Customer.Text("Quero PÃO de queijo, 100% mineiro"), app.Customer.Text("minha senha é girassol")
	app.Customer.Sends(edited, deleted)
	app.Drain()
	ana.Want(http.StatusCreated, "POST", app.Customer.Path()+"/notes", object{"text": "Gosta de queijos"})

	wantJSON(t, ana.search("pao queij"), "items.#.[seq,contact.name,snippet]",
		`[[1,"Marina",[{"text":"Quero "},{"text":"PÃO","match":true},{"text":" de "},{"text":"queijo","match":true},{"text":", 100% mineiro"}]]]`)
	first := ana.get("/inbox/search?q=queijo&limit=1")
	wantJSON(t, first, "items.#.state", `["note"]`)
	wantJSON(t, ana.get("/inbox/search?q=queijo&limit=1&cursor="+first.Get("next_cursor").Str), "[items.#.seq,next_cursor]", `[[1],null]`)
	wantJSON(t, ana.get("/inbox/search?q=certo&conversation_id="+app.Customer.Conversation().Get("id").Str), "items.#.author", `["agent"]`)
	wantJSON(t, ana.get("/inbox/search?q=queijo&conversation_id="+other.Customer.Conversation().Get("id").Str), "items", `[]`)
	for _, query := range []string{"%", "queijo | nada", "!queijo & nada", "q:*", `'\`, "qu_ijo"} {
		wantJSON(t, ana.search(query), "items", `[]`)
	}

	app.Customer.Sends(
		app.Customer.Message("edit", object{"original_message_id": edited["id"], "message": object{"type": "text", "text": object{"body": "Quero broa"}}}),
		app.Customer.Message("revoke", object{"original_message_id": deleted["id"]}))
	for query, want := range map[string]string{"mineiro": `[]`, "girassol": `[]`, "broa": `[1]`} {
		wantJSON(t, ana.search(query), "items.#.seq", want)
	}
	wantEqual(t, "old words in the index", app.Count("search_entries WHERE words::text ~ 'mineiro|girassol'"), 0)
}

func TestLongThreadIsIndexedInTheBackgroundAndPagedBothWays(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	ana := hire(app.Tenant, "ana")
	app.Customer.Says("Oi")
	path := app.Customer.Path()
	ana.ok("POST", path+"/claim", nil)
	app.Exec(`
INSERT INTO messages (conversation_id, tenant_id, id, seq, part, author, sender, content, quote, tool, seen_seq, follows, state, wamid, attempts, error_code, error, pricing)
SELECT conversation_id, tenant_id, gen_random_uuid(), n, 0, author, '', json_build_object('kind', 'text', 'text', 'recado n' || n || 'x'), '', '', 0, false, state, '', 0, 0, '', ''
FROM messages, generate_series(2, 2000) n;
UPDATE conversations SET last_seq = 2000`)
	wantJSON(t, ana.search("n1999x"), "[indexing,items]", `[true,[]]`)
	app.StartWorker()
	app.Until("everything is indexed", func() bool { return app.Count("search_entries") == 2000 })
	wantJSON(t, ana.search("n1999x"), "[indexing,items.#.seq]", `[false,[1999]]`)

	from := func(page gjson.Result, cursor string) gjson.Result {
		return ana.get(path + "/messages?limit=4&cursor=" + page.Get(cursor).Str)
	}
	page := ana.get(path + "/messages?limit=4&around=5")
	wantJSON(t, page, "[items.#.seq,activities]", `[[6,5,4,3],[]]`)
	wantJSON(t, from(page, "next_cursor"), "[items.#.seq,next_cursor,activities.#.kind]", `[[2,1],null,["claimed"]]`)
	wantJSON(t, from(page, "previous_cursor"), "items.#.seq", `[10,9,8,7]`)
	wantJSON(t, from(from(page, "previous_cursor"), "next_cursor"), "items.#.seq", `[6,5,4,3]`)
	wantJSON(t, ana.get(path+"/messages?after=1998"), "[items.#.seq,previous_cursor]", `[[2000,1999],null]`)
	wantJSON(t, ana.get(path+"/messages?after=2000"), "items", `[]`)
}

func TestSearchPagesThroughWordsOfAnyFrequency(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	ana := hire(app.Tenant, "ana")
	app.Customer.Says("Oi")
	const length = 12_000 // more than are read before the index is asked
	app.Exec(`
INSERT INTO messages (conversation_id, tenant_id, id, seq, part, author, sender, content, quote, tool, seen_seq, follows, state, wamid, attempts, error_code, error, pricing)
SELECT conversation_id, tenant_id, gen_random_uuid(), n, 0, author, '', json_build_object('kind', 'text', 'text', concat_ws(' ',
       CASE n % 2 WHEN 0 THEN 'pedidos' END, CASE n % 1001 WHEN 0 THEN 'atrasado' END)), '', '', 0, false, state, '', 0, 0, '', ''
FROM messages, generate_series(2, $1) n`, length)
	app.Exec(`UPDATE conversations SET last_seq = $1`, length)
	app.Until("everything is indexed", func() bool { return !ana.search("pedido").Get("indexing").Bool() })

	for query, step := range map[string]int{"atras": 1001, "pedido+atras": 2002} {
		for _, limit := range []int{2, 4, 10, 50} {
			var got, want []int
			for seq := length / step * step; seq > 0; seq -= step {
				want = append(want, seq)
			}
			for cursor, more := "", true; more; more = cursor != "" {
				page := ana.get(fmt.Sprintf("/inbox/search?q=%s&limit=%d&cursor=%s", query, limit, cursor))
				for _, seq := range page.Get("items.#.seq").Array() {
					got = append(got, int(seq.Int()))
				}
				cursor = page.Get("next_cursor").Str
			}
			wantEqual(t, fmt.Sprint(query, " in pages of ", limit), got, want)
		}
	}
}
