package app_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
)

// A feature that keeps something new about a customer is planted in plant, and shows up here.
var plantedTables = strings.Fields(`agent_tests approvals bookings charges consents contact_identities contacts conversation_tags
	conversations conversions episodes facts file_chunks files journal live_events malformed_items messages notebooks pages receipts requests
	search_entries simulations suggestions test_results webhook_deliveries`)

func TestAContactIsExportedAndThenNowhere(t *testing.T) {
	t.Parallel()
	app, helper := newPlantation(t)
	ana, rui := plant(t, app, helper, "zqanamark"), plant(t, app, helper, "zqruimark")
	wantEqual(t, "planted", tablesWith(t, app, ana.mark, ana.Phone), plantedTables)

	export := unzip(t, app, "/contacts/"+ana.contact+"/export", app.Key)
	var files []string
	for name, content := range export {
		wantNotIn(t, name+content, rui.mark, rui.Phone)
		if strings.HasPrefix(name, "files/") {
			files = append(files, name[len("files/")+36:]+" "+content)
		} else if content == "[]\n" {
			t.Errorf("%s is empty: plant something in it", name)
		}
	}
	slices.Sort(files)
	wantEqual(t, "files", files, []string{".png " + pngStart, ".txt received " + ana.mark, ".txt sent " + ana.mark})
	wantIn(t, export["messages.json"], "I am "+ana.mark, "About "+ana.mark)
	wantAt(t, app.Get("/audit-log"), "items.0.operation", "export-contact", "items.0.object_id", ana.contact)

	figures := app.Get("/reports?by=ad").Raw
	app.Delete("/contacts/" + ana.contact)
	app.Until("the logs are erased", func() bool { return app.Count("river_job WHERE kind = 'erase_events' AND state = 'scheduled'") == 1 })
	wantEqual(t, "left", tablesWith(t, app, ana.mark, ana.Phone), nil)
	wantEqual(t, "the other's", tablesWith(t, app, rui.mark, rui.Phone), plantedTables)
	wantEqual(t, "files", app.Count("files"), 3)
	wantEqual(t, "reports", app.Get("/reports?by=ad").Raw, figures)

	for _, webhook := range ana.webhooks {
		app.Deliver(webhook)
	}
	wantEqual(t, "after redelivery", tablesWith(t, app, ana.mark, ana.Phone), nil)
	ana.Asks("I am back")
	wantJSON(t, ana.Messages(), "#", "2")
}

func TestATenantIsExportedAndThenNowhere(t *testing.T) {
	t.Parallel()
	app, helper := newPlantation(t)
	ana, other := plant(t, app, helper, "zqanamark"), app.NewTenant()
	other.Customer.Asks("zqothers")
	owner, both := app.NewMember("owner", "zqowner@aurora.example"), app.NewMember("admin", "both@aurora.example")
	app.Exec(`INSERT INTO memberships (tenant_id, user_id, role) VALUES ($1, $2, 'admin')`, other.ID, both.User.Get("id").Str)
	app.Operator.Post("/links/reset", object{"email": "zqowner@aurora.example"})
	app.Patch("/mcp-servers/"+app.ServerID, object{"headers": object{"X-Key": "the-server-key"}})
	app.Post("/knowledge/files", []byte("Open from six."))
	app.Until("the source is read", func() bool { return app.Count("knowledge_passages") == 1 })

	export := unzip(t, app, "/tenant/export", app.Key)
	all := strings.Join(slices.Collect(maps.Values(export)), "")
	wantIn(t, all, "I am "+ana.mark, "received "+ana.mark, "You work at a bakery.", "Open from six.", "zqowner@aurora.example")
	wantNotIn(t, all, "zqothers", other.ID, "the-model-key", "the-server-key", "the-access-token", app.AppSecret, "the-verify-token", app.Key, "argon2", "whsec", `"\\x`)
	wantEqual(t, "the operator's", len(unzip(t, app, "/tenants/"+app.ID+"/export", app.Operator.Key)), len(export))
	wantJSON(t, app.Get("/audit-log?limit=2"), "items.#.operation", `["export-tenant","export-own-tenant"]`)

	owner.Want(http.StatusUnprocessableEntity, http.MethodPost, "/tenant/close", object{"name": "Padaria"})
	owner.Want(http.StatusNoContent, http.MethodPost, "/tenant/close", object{"name": "Padaria Aurora "})
	runJob(app, "purge_tenants")
	app.Exec(`DELETE FROM river_job WHERE kind = 'nudge'`) // ids only, and River removes them within a minute
	wantEqual(t, "left", tablesWith(t, app, ana.mark, ana.Phone, "zqowner", app.ChannelID, app.AgentID), nil)
	wantEqual(t, "with its id", tablesWith(t, app, app.ID), []string{"audit_log"})
	wantAt(t, app.Operator.Get("/audit-log/installation"), "items.0.operation", "close-own-tenant", "items.0.object_name", "Padaria Aurora")
	owner.Want(http.StatusUnauthorized, http.MethodGet, "/me", nil)
	both.In(other.ID).Want(http.StatusOK, http.MethodGet, "/contacts", nil)
	wantJSON(t, other.Customer.Messages(), "#", "2")
}

// sqlCrowd gives a tenant contacts, each with a conversation of so many messages.
const sqlCrowd = `
WITH p AS (INSERT INTO contacts (id, tenant_id, name, phone) SELECT gen_random_uuid(), $1, 'Crowd', '' FROM generate_series(1, $3) RETURNING id),
c AS (INSERT INTO conversations (id, tenant_id, channel_id, contact_id, last_seq) SELECT gen_random_uuid(), $1, $2, id, $4 FROM p RETURNING id),
u AS (INSERT INTO usage (tenant_id) SELECT $1 FROM generate_series(1, $4))
INSERT INTO messages (conversation_id, seq, part, id, tenant_id, author, sender, content, quote, tool, seen_seq, follows, state, wamid, attempts, error_code, error, pricing)
SELECT id, seq, 0, gen_random_uuid(), $1, 'customer', '', json_build_object('kind', 'text', 'text', repeat('a', $5)), '', '', 0, false, 'received', '', 0, 0, '', ''
FROM c, generate_series(1, $4) AS seq`

func TestManyRowsAreExportedOnceAndErasedAcrossAFailure(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Exec(sqlCrowd, app.ID, app.ChannelID, 1, 3500, 1)
	long := app.Get("/contacts").Get("items.0.id").Str
	app.Exec(sqlCrowd, app.ID, app.ChannelID, 450, 3, 1)
	app.Exec(sqlCrowd, app.ID, app.ChannelID, 2, 7, 400_000)

	export := unzip(t, app, "/tenant/export", app.Key)
	ids := map[string]bool{}
	for _, message := range gjson.Get(export["messages.json"], "#.id").Array() {
		ids[message.Str] = true
	}
	count := func(name string) int { return int(gjson.Get(export[name+".json"], "#").Int()) }
	wantEqual(t, "exported", []int{count("contacts"), count("messages"), len(ids), count("usage")}, []int{453, 4864, 4864, 3510})
	app.Delete("/contacts/" + long)
	wantEqual(t, "messages", app.Count("messages"), 1364)

	app.Exec(`CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'as if it had crashed'; END $$;
		CREATE TRIGGER fail BEFORE DELETE ON contacts EXECUTE FUNCTION fail()`)
	app.Operator.Delete("/tenants/" + app.ID)
	wantEqual(t, "contacts at the failure", app.Count("contacts"), 452)
	wantRefused(t, app.Client, http.MethodGet, "/contacts", nil, http.StatusUnauthorized, "")
	wantRefused(t, app.Operator, http.MethodGet, "/tenants/"+app.ID+"/export", nil, http.StatusNotFound, "")
	wantJSON(t, app.Operator.Get("/tenants"), "items.#", "0")
	takeNumber(app).Customer.Asks("hello")

	app.Exec(`DROP TRIGGER fail ON contacts`)
	runJob(app, "purge_tenants")
	wantEqual(t, "left", []int{app.Count("tenants"), app.Count("contacts"), app.Count("messages")}, []int{1, 1, 2})
}

func TestErasureStopsWhatIsInFlight(t *testing.T) {
	t.Parallel()
	for _, erased := range []string{"contact", "tenant"} {
		for _, during := range []string{"model", "tool", "send"} {
			t.Run(fmt.Sprint(erased, " during a ", during), func(t *testing.T) {
				t.Parallel()
				app := apptest.New(t)
				var started, release func()
				switch during {
				case "model":
					held := app.Model.Hold()
					started, release = func() { held.WaitStarted() }, func() { held.Answer(calls("charge", `{}`)) }
				case "tool":
					app.Model.Next(calls("charge", `{}`))
					held := app.MCP.Tool("charge").Hold()
					started, release = func() { held.WaitStarted() }, func() { held.Answer(returns(`{"event":{"name":"zqmark"}}`)) }
				default:
					held := app.WhatsApp.Hold()
					started, release = func() { held.WaitStarted() }, func() { held.Answer(apptest.Fate{Statuses: []string{"delivered"}}) }
				}
				app.Customer.Says("zqmark")
				started()
				if erased == "tenant" {
					app.Operator.Delete("/tenants/" + app.ID)
				} else {
					app.Delete("/contacts/" + app.Customer.Conversation().Get("contact.id").Str)
				}
				release()
				app.Worker.Stop()
				wantEqual(t, "left", tablesWith(t, app, "zqmark", app.Customer.Phone), nil)
				wantEqual(t, "called", len(app.MCP.Tool("charge").Requests()) == 1, during == "tool")
				wantEqual(t, "sent", len(app.WhatsApp.Requests()) == 1, during == "send")
			})
		}
	}
}

func TestAnUploadStaysUntilItsLastRecipientIsErased(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	menu := gjson.Get(transferFile(t, app.URL+"/api/v1/uploads", app.Key, pngStart, "Content-Type", "image/png").body, "url").Str
	customers := []*apptest.Customer{app.Customer, app.NewCustomer()}
	for _, customer := range customers {
		customer.Asks("the menu?")
		app.Post("/messages", object{"phone": customer.Phone, "elements": []object{{"type": "media", "kind": "image", "url": menu}}})
	}
	for i, customer := range customers {
		app.Delete(customer.Path())
		wantEqual(t, "files", app.Count("files"), 1-i)
	}
}

func TestARedeliveryDuringAnErasureBringsNobodyBack(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	message := app.Customer.Text("zqmark")
	app.Customer.Sends(message)
	contact := app.Customer.Conversation().Get("contact.id").Str
	app.Exec(`CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(0.4); RETURN NULL; END $$;
		CREATE TRIGGER linger AFTER DELETE ON contacts EXECUTE FUNCTION linger()`)
	var erasing sync.WaitGroup
	erasing.Go(func() { app.Try(http.MethodDelete, "/contacts/"+contact, nil) })
	app.Until("the erasure is under way", func() bool {
		return app.Count("pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'")+1 > app.Count("contacts")
	})
	app.Customer.Name = "zqmark" // as to a process that does not know the sender
	app.Customer.Sends(message)
	erasing.Wait()
	wantEqual(t, "left", tablesWith(t, app, "zqmark", app.Customer.Phone), nil)
}

func TestFilesInABucketAreExportedAndErased(t *testing.T) {
	t.Parallel()
	var objects sync.Map
	bucket := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch stored, found := objects.Load(r.URL.Path); {
		case r.Method == http.MethodPut:
			data, _ := io.ReadAll(r.Body)
			objects.Store(r.URL.Path, string(data))
		case r.Method == http.MethodDelete:
			objects.Delete(r.URL.Path)
			w.WriteHeader(http.StatusNoContent)
		case found:
			http.ServeContent(w, r, "", time.Now(), strings.NewReader(fmt.Sprint(stored)))
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(bucket.Close)
	app := apptest.New(t, apptest.Env("PROSA_S3_URL", bucket.URL+"/files"), apptest.Env("PROSA_S3_REGION", "sa-east-1"),
		apptest.Env("PROSA_S3_ACCESS_KEY", "key"), apptest.Env("PROSA_S3_SECRET_KEY", "secret"), apptest.Channel(object{"agent_id": nil}))
	app.Customer.Sends(fileMessage(app, "image", "image/png", "a photo"))
	waitFiles(app, 1)
	export := unzip(t, app, "/tenant/export", app.Key)
	wantEqual(t, "the file", export["files/"+gjson.Get(export["files.json"], "0.id").Str+".png"], "a photo")

	app.Exec(`UPDATE files SET object = object || '-lost'`)
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, app.URL+"/api/v1/tenant/export", nil)
	request.Header.Set("Authorization", "Bearer "+app.Key)
	response, err := http.DefaultClient.Do(request)
	if err == nil {
		defer response.Body.Close()
		_, err = io.ReadAll(response.Body)
	}
	wantEqual(t, "an export without its file is cut short", err != nil, true)
	app.Exec(`UPDATE files SET object = replace(object, '-lost', '')`)

	app.Operator.Delete("/tenants/" + app.ID)
	runJob(app, "purge_tenants")
	runJob(app, "sweep_files")
	for name := range objects.Range {
		t.Errorf("%s is still in the bucket", name)
	}
}

func TestAnExportThatCannotBeAuditedIsRefused(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Exec(`ALTER TABLE audit_log ADD CHECK (operation <> 'export-own-tenant')`)
	wantEqual(t, "status", transferFile(t, app.URL+"/api/v1/tenant/export", app.Key, "").status, http.StatusInternalServerError)
}
