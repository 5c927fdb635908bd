package app_test

import (
	"encoding/base64"
	"io"
	"net/http"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
)

// drawn is an image model's answer.
var drawn = apptest.Reply{Raw: `{"data":[{"b64_json":"` + base64.StdEncoding.EncodeToString([]byte(pngStart)) + `"}]}`}

// openLink visits an address with no credentials.
func openLink(t *testing.T, url string) (status int, header http.Header, body string) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	read, _ := io.ReadAll(response.Body)
	return response.StatusCode, response.Header, string(read)
}

func TestImagesAreSentUpToTheDailyLimit(t *testing.T) {
	t.Parallel()
	app := withGroups(t, "images")
	painter := app.NewModel()
	painter.Always(drawn)
	provider := app.Post("/model-providers", object{"name": "Painter", "base_url": painter.URL, "api_key": "the-painter-key"}).Get("id").Str
	wantJSON(t, app.Get("/image-settings"), "@this", `{"model":"gpt-image-2","daily_limit":3}`)
	wantRefused(t, app.Client, http.MethodPut, "/image-settings", object{"provider_id": app.NewTenant().ProviderID, "model": "m", "daily_limit": 1},
		http.StatusUnprocessableEntity, "no such model provider")
	putJSON(t, app, "/image-settings", object{"provider_id": provider, "model": "gpt-image-2", "daily_limit": 2})
	draw := func(customer *apptest.Customer) string {
		return callBuiltin(app, customer, "generate_image", `{"prompt":"A cake","caption":"Like this?"}`)
	}

	painter.Next(apptest.Fails(http.StatusBadRequest, "Not for the-painter-key"))
	wantIn(t, draw(app.Customer), "no image was made", "[redacted]")
	draw(app.Customer)
	app.WhatsApp.WantSent("Done.", "<image>", "Done.")
	wantJSON(t, painter.Want(2)[1].Body, "@this", `{"model":"gpt-image-2","prompt":"A cake","n":1,"quality":"medium","size":"1024x1024","output_format":"jpeg"}`)
	sent := app.Customer.Messages().Get(`#(tool=="generate_image").element`)
	_, _, picture := openLink(t, sent.Get("url").Str)
	wantEqual(t, "what was sent", []string{picture, sent.Get("caption").Str}, []string{pngStart, "Like this?"})

	painter.Next(apptest.Fails(http.StatusBadGateway, "Lost on the way")) // it may have been charged
	wantIn(t, draw(app.Customer), "no image was made")
	wantIn(t, draw(app.Customer), "limit of 2 images")
	painter.Want(3)
	wantIn(t, draw(app.NewCustomer()), `"success":true`)
	app.Exec(`UPDATE images SET created_at = created_at - interval '25 hours'`)
	putJSON(t, app, "/image-settings", object{"provider_id": provider, "model": "another", "daily_limit": 2})
	wantIn(t, draw(app.Customer), `"success":true`)
	wantJSON(t, painter.Want(5)[4].Body, "@this", `{"model":"another","prompt":"A cake","n":1,"response_format":"b64_json"}`)

	app.Delete("/contacts/" + app.Customer.Conversation().Get("contact.id").Str)
	wantEqual(t, "files left", app.Count("files"), 1)
	app.Delete("/model-providers/" + provider)
	wantJSON(t, app.Get("/image-settings"), "@this", `{"model":"another","daily_limit":2}`)
	app.Operator.Delete("/tenants/" + app.ID)
	wantEqual(t, "files of an erased tenant", app.Count("files"), 0)
}

func TestAPageIsPublishedIsolatedAndRevoked(t *testing.T) {
	t.Parallel()
	app := withGroups(t, "pages")
	const quote = `{"title":"Orçamento <b>1</b>","markdown":"| Item | Preço |\n|---|--:|\n| Bolo | R$ 90,00 |\n\n<script>go()</script>","days":2}`
	callBuiltin(app, app.Customer, "publish_page", quote)
	app.WhatsApp.WantSent("<cta_url>", "Done.")
	page := app.Get("/pages").Get("items.0")
	url := page.Get("url").Str
	wantJSON(t, page, "[title,state,contact_name]", `["Orçamento <b>1</b>","live","Marina"]`)
	wantJSON(t, app.Customer.Messages(), `#(tool=="publish_page").element.[url,label]`, `["`+url+`","Abrir"]`)
	wantEqual(t, "hours that it lasts", page.Get("expires_at").Time().Sub(page.Get("created_at").Time()).Hours(), 48)

	status, header, body := openLink(t, url)
	wantEqual(t, "status", status, http.StatusOK)
	wantIn(t, body, `lang="pt-BR"`, "Padaria Aurora", "Orçamento &lt;b&gt;1", `<td align="right">R$ 90,00</td>`, "&lt;script&gt;")
	wantIn(t, header.Get("Content-Security-Policy"), "sandbox; default-src 'none';", "form-action 'none'")
	wantIn(t, header.Get("X-Robots-Tag")+header.Get("Referrer-Policy")+header.Get("Cache-Control"), "noindex", "no-referrer", "no-store")

	_, _, unknown := openLink(t, app.URL+"/p/%00%ff")
	wantGone := func(url string) {
		t.Helper()
		if status, _, body := openLink(t, url); status != http.StatusNotFound || body != unknown {
			t.Errorf("got %d: %s", status, body)
		}
	}
	wantJSON(t, app.Post("/pages/"+page.Get("id").Str+"/revoke", nil), "state", `"revoked"`)
	wantGone(url)
	callBuiltin(app, app.Customer, "publish_page", quote)
	app.Exec(`UPDATE pages SET expires_at = now()`)
	wantJSON(t, app.Get("/pages"), "items.#.state", `["expired","revoked"]`)
	wantGone(app.Get("/pages").Get("items.0.url").Str)

	app.Delete(app.Customer.Path())
	wantEqual(t, "pages left", app.Count("pages"), 0)
}
