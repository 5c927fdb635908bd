//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/localpg"
	"github.com/prosahq/prosa/internal/secrets"
)

func postgres(t *testing.T, program string, args ...string) {
	t.Helper()
	path, err := localpg.Program(t.Context(), program)
	must(t, err)
	if output, err := exec.CommandContext(t.Context(), path, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// dump and restoreTo give the flags that docs/backup.md does.
func dump(t *testing.T, app *apptest.App) (file string) {
	t.Helper()
	file = filepath.Join(t.TempDir(), "prosa.dump")
	postgres(t, "pg_dump", "--format=custom", "--file="+file, app.DB.Config().ConnString())
	return file
}

func restoreTo(t *testing.T, database, file string, flags ...string) {
	t.Helper()
	postgres(t, "pg_restore", append(flags, "--no-owner", "--no-privileges", "--single-transaction", "--dbname="+database, file)...)
}

// moveToNewServer points the installation at an empty database on a new server, whose
// owner is no superuser and has another name. It gives the owner's URL and the superuser's.
func (in *installation) moveToNewServer() (owner, superuser string) {
	t := in.t
	t.Helper()
	server, err := localpg.StartTemp(t.Context())
	must(t, err)
	t.Cleanup(func() { must(t, server.Stop()) })
	password := secrets.Token("")
	postgres(t, "psql", "-c", "CREATE ROLE heir LOGIN CREATEROLE PASSWORD '"+password+"'", "-c", "CREATE DATABASE restored OWNER heir", server.URL())
	address, err := url.Parse(server.URL())
	must(t, err)
	address.Path = "/restored"
	superuser, address.User = address.String(), url.UserPassword("heir", password)
	in.environment["DATABASE_URL"] = address.String()
	in.DB, err = pgxpool.New(t.Context(), address.String())
	must(t, err)
	t.Cleanup(in.DB.Close)
	return address.String(), superuser
}

func TestOlderBackupIsRestoredAndNothingHappensTwice(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(apptest.JSON{"follow_ups": apptest.JSON{"quiet": apptest.JSON{"after_minutes": 30, "max_times": 2}}}))
	app.Patch("/inbox/settings", apptest.JSON{"notices": apptest.JSON{"waiting": "A person is coming."}})
	other := app.NewTenant(apptest.Agent(apptest.JSON{"permission_mode": "ask_writes"}))
	quiet, paying, sending, approving := app.Customer, app.NewCustomer(), app.NewCustomer(), other.Customer
	quiet.Asks("cake?")
	other.Model.Next(apptest.Calls("charge", `{"approval_reason":"Charge?"}`))
	approving.Asks("charge me")
	decide := "/approvals/" + approving.Approvals().Get("0.id").Str + "/decide"
	turn := app.Model.Hold()
	paying.Says("I'll pay")
	turn.WaitStarted()
	send := app.WhatsApp.Hold()
	sending.Says("hours?")
	send.WaitStarted()
	app.Put("/channels/"+app.ChannelID+"/conversion-settings", apptest.JSON{"enabled": true})
	app.Exec(`
WITH c AS (INSERT INTO conversions (id, tenant_id, channel_id, name, currency, tool, ad_id, ad)
           VALUES (gen_random_uuid(), $1, $2, 'lead', 'BRL', '', '7', '{"ctwa_clid":"click"}') RETURNING *)
INSERT INTO river_job (kind, args, max_attempts, state, scheduled_at)
SELECT 'announce_conversion', jsonb_build_object('tenant', tenant_id, 'conversion', id), 1, 'scheduled', now() + interval '1 hour' FROM c`, app.ID, app.ChannelID)

	file := dump(t, app)
	send.Answer(apptest.Delivered)
	turn.Answer(apptest.Calls("charge", `{}`))
	other.Post(decide, apptest.JSON{"decision": "allow"})
	app.Drain()
	sent := len(app.WhatsApp.Requests())

	in := install(t, app, app.Tenant, other)
	owner, _ := in.moveToNewServer()
	restoreTo(t, owner, file)
	in.wantRefusal("lacks the key", "serve", keyVariable+"="+secrets.NewKey())
	in.start()
	app.Exec(`UPDATE conversations SET last_message_at = last_message_at - interval '1 hour'`)
	app.Exec(`DELETE FROM river_job WHERE kind = 'follow_up'; INSERT INTO river_job (kind, args, max_attempts) VALUES ('follow_up', '{}', 1);
		UPDATE river_job SET state = 'available', scheduled_at = now() WHERE kind = 'announce_conversion'`)
	app.Until("the jobs have run", func() bool {
		return app.Count("river_job WHERE kind IN ('follow_up', 'announce_conversion') AND state <> 'completed'") == 0
	})
	app.Drain()
	for _, customer := range []*apptest.Customer{paying, sending, approving} {
		customer.WantStatus("waiting", "restored")
	}
	quiet.WantStatus("bot", "")
	wantMatch(t, sending.Messages().Get("1.[state,error]").Raw, `"failed".*may have it`)
	wantMatch(t, app.Get("/conversions").Get("items.0.meta").Raw, `"unconfirmed".*restored`)
	wantStatus(t, other.Client, http.MethodPost, decide, apptest.JSON{"decision": "allow", "hand_back": true}, http.StatusConflict)
	app.WhatsApp.Want(sent)
	app.MCP.Tool("charge").Want(1)
	other.MCP.Tool("charge").Want(1)

	// Conversations go on where they were, and a restart is not taken for another restore.
	turn = app.Model.Hold()
	quiet.Says("one more")
	wantMatch(t, turn.WaitStarted().String(), `cake\? one more`)
	in.start()
	turn.Answer(apptest.Says("Of course."))
	app.Drain()
	paying.SetStatus("bot")
	app.Drain()
	wantMatch(t, fmt.Sprint(app.WhatsApp.Want(sent + 2)[sent:]), `Of course. Re: I'll pay`)
	quiet.WantStatus("bot", "")

	wantStatus(t, other.Client, http.MethodGet, quiet.Path(), nil, http.StatusNotFound)
	wantMatch(t, other.Get("/conversations").Get("items.#").Raw, `^1$`)
	app.Exec(`DO $$ BEGIN
		SET LOCAL ROLE heir_tenant; SET LOCAL prosa.tenants = '{` + other.ID + `}';
		ASSERT (SELECT count(*) FROM conversations) = 1;
	END $$`)
	in.wantRefusal("stop every process", "restored")
}

func TestFinalBackupCarriesOnUnlessItWasRestoredBadly(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	app.Customer.Says("hello")
	in := install(t, app, app.Tenant)
	file := dump(t, app)
	owner, superuser := in.moveToNewServer()
	empty := func() {
		postgres(t, "psql", "-c", "DROP SCHEMA public CASCADE; CREATE SCHEMA public AUTHORIZATION heir", superuser)
	}

	restoreTo(t, superuser, file)
	in.wantRefusal("must belong to heir", "serve")
	empty()
	restoreTo(t, owner, file, "--section=pre-data", "--section=data")
	in.wantRefusal("a restore did not finish", "serve")
	empty()
	restoreTo(t, owner, file)
	postgres(t, "psql", "-c", "REVOKE heir_tenant FROM heir", superuser)
	in.run("restored -final")
	in.start()
	app.Drain()
	app.WhatsApp.WantSent("Re: hello")
}

// A snapshot leaves no sign of itself, and so is like a database that never stopped.
func TestOperatorSaysThatASnapshotWasRestored(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	app.Customer.Says("hello")
	in := install(t, app, app.Tenant)
	in.run("restored")
	in.start()
	app.Drain()
	app.Customer.WantStatus("waiting", "restored")
	app.Model.Want(0)
}

func wantStatus(t *testing.T, client apptest.Client, method, path string, body any, want int) {
	t.Helper()
	if status, reply := client.Try(method, path, body); status != want {
		t.Errorf("%s %s: got %d, want %d: %s", method, path, status, want, reply.Raw)
	}
}
