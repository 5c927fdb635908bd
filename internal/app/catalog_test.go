package app_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

const bakeryPrices = `Tabela de preços
Código;Produto;Categoria;Preço;Estoque;Foto
001;Pão de queijo;Salgados;4,50;10;https://aurora.example/1.jpg
002;Pão francês;Padaria;0,90;0;https://aurora.example/2.jpg
003;Bolo de chocolate com café;Doces;R$ 1.045,00;;
004;Café moído 500g;Mercearia;21,90;3;
`

func TestCatalogIsImportedAndSearched(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	broken := []byte(bakeryPrices + "005;Broa;;barata;;\n")
	wantJSON(t, app.Post("/products/import/preview", broken), "[header_row,columns.#.field,created,problems.#.[row,cause],asides]",
		`[2,["code","name","category","price","stock","image_url"],4,[[7,"not_number"]],[]]`)
	wantJSON(t, app.Post("/products/import/preview?columns=ignore,name", broken), "[created,failed]", `[5,0]`)
	status, refusal := app.Try(http.MethodPost, "/products/import", broken)
	wantEqual(t, "refusal and rows", []int{status, app.Count("products")}, []int{422, 0})
	wantIn(t, refusal.Get("detail").Str, "row 7", "barata")
	wantJSON(t, app.Post("/products/import?skip_problems=true", broken), "created", "4")

	path := "/products/" + app.Get("/products?q=001").Get("items.0.id").Str
	wantJSON(t, app.Patch(path, object{"price": nil, "description": "Receita mineira"}), "[price,stock]", "[10]")
	wantJSON(t, app.Post("/products/import", []byte(bakeryPrices)), "[created,updated,unchanged]", "[0,1,3]")
	wantJSON(t, app.Get(path), "[price,description]", `[4.5,"Receita mineira"]`)
	status, _ = app.Try(http.MethodPost, "/products", object{"name": "Outro", "code": "001"})
	wantEqual(t, "a second product with a code", status, 422)

	other := app.NewTenant()
	for text, want := range map[string]string{
		"CAFE": `["004","003"]`, "cfae": `["004","003"]`, "xocolate": `["003"]`, "chocolte": `["003"]`, "pães de queijo": `["001"]`, "choc": `["003"]`,
		"500 g": `["004"]`, "mineira": `["001"]`, "doce": `["003"]`, "pão": `["001","002"]`, "bolo vegano": `["003"]`, "pneu": `[]`, "'&|:*\\": `[]`,
	} {
		wantJSON(t, app.Get("/products?q="+url.QueryEscape(text)), "items.#.code", want)
		wantJSON(t, other.Get("/products?q="+url.QueryEscape(text)), "items", "[]")
	}
	wantJSON(t, app.Get("/products?cursor="+app.Get("/products?limit=3").Get("next_cursor").Str), "items.#.code", `["002"]`)
	app.Delete(path)
	wantJSON(t, app.Get("/products?q=queijo"), "items", "[]")
}

func TestAgentShowsProducts(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"toolkit": []string{"catalog"}}))
	app.Post("/products/import", []byte(bakeryPrices))
	app.Model.Next(calls("search_products", `{"query":"paes"}`), calls("search_products", `{"max_price":30}`), says("Which?"))
	app.Customer.Asks("Tem pão?")
	app.Model.Next(calls("show_product", `{"id":"product:001"}`), says("How many?"))
	app.Customer.Sends(app.Customer.Message("interactive", object{"type": "list_reply", "list_reply": object{"id": "product:001", "title": "Pão de queijo"}}))
	app.Drain()

	sent := app.WhatsApp.WantSent("<carousel>", "<list>", "Which?", "<image>", "How many?")
	wantIn(t, sent[0].Body.Raw, "product:001", "R$ 0,90 · Indisponível")
	wantJSON(t, sent[1].Body, "interactive.action.sections.0.rows.#.id", `["product:004","product:001","product:002"]`)
	wantJSON(t, sent[3].Body, "image.caption", `"Pão de queijo\nR$ 4,50"`)
	prompts := app.Model.Want(5)
	wantIn(t, prompts[1].Last(models.ToolResult), `"price":"R$ 4,50"`, `"available":false`)
	wantIn(t, prompts[2].Last(models.ToolResult), `"categories":["Doces"`)
}
