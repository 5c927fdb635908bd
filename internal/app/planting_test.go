package app_test

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
)

// newPlantation is an App with every feature on that keeps something about a customer.
func newPlantation(t *testing.T, options ...apptest.Option) (app *apptest.App, helper assistant) {
	t.Helper()
	app = apptest.New(t, append(options, apptest.Agent(object{"toolkit": []string{"memory", "pages", "images"}}))...)
	newReceiver(t, app, app.Tenant, http.StatusOK)
	app.Exec(`UPDATE audiences SET live_until = now() + interval '5 minutes'`)
	painter := app.NewModel()
	painter.Always(drawn)
	provider := app.Post("/model-providers", object{"name": "Painter", "base_url": painter.URL, "api_key": "the-painter-key"}).Get("id").Str
	putJSON(t, app, "/image-settings", object{"provider_id": provider, "model": "gpt-image-2", "daily_limit": 2})
	app.Post("/agenda/services", object{"name": "Tasting"})
	return app, newAssistant(t, app, object{})
}

// planted is a customer whose mark, a word of lower-case letters, went through every feature.
type planted struct {
	*apptest.Customer
	mark, contact string
	// webhooks are some of those that they sent.
	webhooks [][]byte
}

func plant(t *testing.T, app *apptest.App, helper assistant, mark string) planted {
	t.Helper()
	p := planted{Customer: app.NewCustomer(), mark: mark}
	p.Name, p.UserID = "Ana "+mark, "BR."+mark
	send := func(message object) {
		message["id"] = fmt.Sprint(message["id"], p.Phone) // as Meta's have it, in base64
		p.webhooks = append(p.webhooks, app.Webhook(p.Change(message)))
		app.Deliver(p.webhooks[len(p.webhooks)-1])
		app.Drain()
	}
	about := func(field string) string { return fmt.Sprintf(`{%q:%q}`, field, mark) }

	app.Model.Next(calls("charge", about("item")).And("remember_fact", `{"topic":"name","text":"`+mark+`"}`).And("write_notebook", about("text")).
		And("publish_page", `{"title":"`+mark+`","markdown":"`+mark+`"}`).And("generate_image", about("prompt")), says("Noted, "+mark))
	app.MCP.Tool("charge").Next(returns(`{"atalia":{"tags":["` + mark + `"]},"event":{"name":"purchase","id":"` + mark + `","value":10,"properties":` + about("buyer") + `}}`))
	first := p.Text("I am " + mark)
	first["referral"] = object{"source_type": "ad", "source_id": "7", "headline": "Bread", "ctwa_clid": mark}
	send(first)
	send(p.Message("document", object{"id": app.WhatsApp.Graph.AddMedia("text/plain", []byte("received "+mark)), "mime_type": "text/plain", "filename": "../" + mark + ".txt"}))
	send(p.Message("edit", object{"original_message_id": "wamid.yet-to-come" + p.Phone, "message": object{"type": "text", "text": object{"body": mark}}}))
	nameless := p.Text(mark)
	delete(nameless, "id")
	p.webhooks = append(p.webhooks, app.Webhook(p.Change(nameless)))
	app.Deliver(p.webhooks[len(p.webhooks)-1])

	chat, path := p.Conversation(), p.Path()
	p.contact = chat.Get("contact.id").Str
	app.Patch("/contacts/"+p.contact, object{"fields": object{"nickname": mark}})
	app.Post(path+"/notes", object{"text": "About " + mark})
	upload := gjson.Parse(transferFile(t, app.URL+"/api/v1/uploads?filename="+mark+".txt", app.Key, "sent "+mark, "Content-Type", "text/plain").body)
	sent := transferFile(t, app.URL+"/api/v1/messages", app.Key,
		fmt.Sprintf(`{"phone":%q,"elements":[{"type":"media","kind":"document","url":%s}]}`, p.Phone, upload.Get("url").Raw),
		"Content-Type", "application/json", "Idempotency-Key", "for-"+p.Phone)
	if sent.status >= http.StatusMultipleChoices {
		t.Fatalf("sending the upload: %s", sent.body)
	}
	app.Drain()
	app.Exec(`INSERT INTO charges (conversation_id, tenant_id, seq, reference, centavos) VALUES ($1, $2, 1, $3, 100)`, chat.Get("id").Str, app.ID, mark)
	app.Exec(`INSERT INTO approvals (id, tenant_id, conversation_id, turn_id, request, state, expires_at) VALUES (gen_random_uuid(), $1, $2, $3, $4, 'denied', now())`,
		app.ID, chat.Get("id").Str, app.Get(path+"/turns").Get("items|@reverse|0.id").Str, about("summary"))
	app.Post("/agenda/bookings", object{"service_id": app.Get("/agenda/services").Get("items.0.id").Str, "contact_id": p.contact, "notes": mark,
		"starts_at": time.Now().AddDate(1, 0, app.Count("bookings")).Truncate(time.Hour)})
	app.Post(path+"/tests", nil)
	app.Post("/agents/"+app.AgentID+"/test-runs", nil)
	app.Until("the tests have run", func() bool { return app.Count("test_results WHERE state IN ('queued', 'running')") == 0 })
	app.Post("/simulations", object{"agent_id": app.AgentID, "contact": object{"name": p.Name, "phone": p.Phone}})
	p.SetStatus("human")
	app.Post(path+"/suggestions", object{"instruction": "Greet " + mark})
	helper.call("send_message", object{"conversation_id": chat.Get("id").Str, "text": mark, "reason": mark, "request_id": "send-" + mark})
	helper.call("erase_contact", object{"contact_id": p.contact, "reason": mark + " asked", "request_id": "erase-" + mark})
	app.Get("/inbox/search?q=" + mark)
	app.Drain()
	waitJobs(app, announce)
	return p
}

// tablesWith names every table that has one of the texts in any column, bytes included.
func tablesWith(t *testing.T, app *apptest.App, texts ...string) (found []string) {
	t.Helper()
	rows, _ := app.DB.Query(t.Context(), `SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema() ORDER BY tablename::text COLLATE "C"`)
	names, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if app.Count(name+` t, unnest($1::text[]) AS mark WHERE strpos(t::text, mark) > 0 OR strpos(t::text, encode(mark::bytea, 'hex')) > 0`, texts) > 0 {
			found = append(found, name)
		}
	}
	return found
}

// unzip downloads an export, and gives its entries by name. Each .json must be an array.
func unzip(t *testing.T, app *apptest.App, path, key string) map[string]string {
	t.Helper()
	got := transferFile(t, app.URL+"/api/v1"+path, key, "")
	archive, err := zip.NewReader(strings.NewReader(got.body), int64(len(got.body)))
	if err != nil {
		t.Fatalf("GET %s: %d %v", path, got.status, err)
	}
	entries := map[string]string{}
	for _, file := range archive.File {
		content, err := file.Open()
		if err != nil {
			t.Fatal(err)
		}
		text, err := io.ReadAll(content)
		if err != nil || strings.HasSuffix(file.Name, ".json") && (!gjson.ValidBytes(text) || text[0] != '[') {
			t.Fatalf("%s: %v in %.200s", file.Name, err, text)
		}
		entries[file.Name] = string(text)
	}
	return entries
}

// runJob has a worker run a periodic job now.
func runJob(app *apptest.App, kind string) {
	app.Exec(`INSERT INTO river_job (kind, args, max_attempts) VALUES ($1, '{}', 1)`, kind)
	waitJobs(app, kind)
}
