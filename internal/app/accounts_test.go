package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
)

const (
	anaEmail      = "ana@aurora.example"
	otherPassword = "quite another phrase"
)

func newOperator(app *apptest.App, email string) *apptest.Browser {
	link := app.Operator.Post("/operators", object{"email": email}).Get("url").Str
	return app.NewBrowser().Redeem(link, object{"name": "Olga", "password": apptest.Password})
}

func trySignIn(browser *apptest.Browser, email, password string) int {
	status, _ := browser.Try("POST", "/auth/sign-in", object{"email": email, "password": password})
	return status
}

func memberPath(member *apptest.Browser) string { return "/members/" + member.User.Get("id").Str }

func TestSessions(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	ana, phone := app.NewMember("attendant", anaEmail), app.NewBrowser()
	wrong := phone.Want(401, "POST", "/auth/sign-in", object{"email": anaEmail, "password": otherPassword})
	unknown := phone.Want(401, "POST", "/auth/sign-in", object{"email": "nobody@aurora.example", "password": otherPassword})
	wantEqual(t, "an unknown address", unknown.Raw, wrong.Raw)
	wantEqual(t, "signing in", trySignIn(phone, " Ana@Aurora.example", apptest.Password), 200)
	wantEqual(t, "signing in from another site", trySignIn(phone.With("Origin", "https://other.example"), anaEmail, apptest.Password), 403)

	phone.Want(403, "GET", "/conversations", nil)
	phone.Want(200, "GET", "/conversations?tenant="+app.ID, nil)
	wantJSON(t, phone.Want(200, "PATCH", "/me", object{"locale": "en"}), "[name,locale,memberships.#.role]", `["ana","en",["attendant"]]`)

	ana.Want(422, "POST", "/me/password", object{"current_password": otherPassword, "password": otherPassword})
	ana.Want(422, "POST", "/me/password", object{"current_password": apptest.Password, "password": "senha123456"})
	ana.Want(200, "POST", "/me/password", object{"current_password": apptest.Password, "password": otherPassword})
	phone.Want(401, "GET", "/me", nil)
	wantEqual(t, "the old password", trySignIn(phone, anaEmail, apptest.Password), 401)

	for range 2 {
		app.Exec(`UPDATE sessions SET used_at = used_at - interval '13 days'`)
		ana.Want(200, "GET", "/me", nil)
	}
	app.Exec(`UPDATE sessions SET used_at = used_at - interval '15 days'`)
	ana.Want(401, "GET", "/me", nil)

	wantEqual(t, "the new password", trySignIn(ana, anaEmail, otherPassword), 200)
	ana.Want(204, "POST", "/auth/sign-out", nil)
	wantEqual(t, "live sessions", app.Count("sessions WHERE used_at > now() - interval '1 day'"), 0)
	wantEqual(t, "signing in again", trySignIn(ana, anaEmail, otherPassword), 200)
	app.Delete(memberPath(ana))
	ana.Want(401, "GET", "/me", nil)
	wantEqual(t, "accounts", app.Count("users"), 0)
}

func TestCookiesUnderHTTPS(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker(), apptest.Env("PROSA_PUBLIC_URL", "https://prosa.example"))
	link := app.Operator.Post("/links/sign-in", object{"email": anaEmail}).Get("url").Str
	reply := transferFile(t, app.URL+"/api/v1/auth/redeem", "", `{"token":"`+apptest.LinkToken(link)+`"}`,
		"Content-Type", "application/json", "Origin", "https://prosa.example")
	cookie, err := http.ParseSetCookie(reply.header.Get("Set-Cookie"))
	if err != nil || cookie.Name != "__Host-prosa_session" || !cookie.Secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode {
		t.Fatalf("got the cookie %v, %v: %s", cookie, err, reply.body)
	}
	wantEqual(t, "sessions stored by hash", app.Count("sessions WHERE hash = sha256($1)", []byte(cookie.Value)), 1)
	app.NewBrowser().With("Cookie", cookie.Name+"="+cookie.Value).Want(200, "GET", "/me", nil)
}

func TestWrongPasswordsAreThrottled(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	ana := app.NewMember("attendant", anaEmail)
	from := func(network int) *apptest.Browser {
		// The first entry is the client's own word, and the proxy added the second.
		return app.NewBrowser().With("X-Forwarded-For", fmt.Sprintf("198.51.100.%d, 203.0.113.%d", time.Now().Nanosecond()%250, network))
	}
	guess := func(network int, email string) {
		var tried atomic.Int32
		var guessing sync.WaitGroup
		for range 13 {
			guessing.Go(func() {
				if trySignIn(from(network), email, otherPassword) != http.StatusTooManyRequests {
					tried.Add(1)
				}
			})
		}
		guessing.Wait()
		wantEqual(t, "guesses at "+email, tried.Load(), 10)
	}
	guess(1, "nobody@aurora.example")
	guess(1, anaEmail)
	wantEqual(t, "the guesser's network", trySignIn(from(1), anaEmail, apptest.Password), 429)
	wantEqual(t, "another network", trySignIn(from(9), anaEmail, apptest.Password), 200)
	guess(2, anaEmail)
	guess(3, anaEmail)
	wantEqual(t, "a new browser", trySignIn(from(9), anaEmail, apptest.Password), 429)
	wantEqual(t, "her own browser", trySignIn(ana.With("X-Forwarded-For", "203.0.113.1"), anaEmail, apptest.Password), 200)
	app.Exec(`UPDATE throttles SET until = until - interval '5 minutes'`)
	wantEqual(t, "five minutes later", trySignIn(from(1), anaEmail, apptest.Password), 200)
}

func TestOnlyOwnersTouchOwners(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	owner, admin := app.NewMember("owner", "owner@aurora.example"), app.NewMember("admin", "admin@aurora.example")
	invited := owner.Want(201, "POST", "/invitations", object{"email": "heir@aurora.example", "role": "owner"})
	adminsKey := bearer(app, admin.Want(201, "POST", "/api-keys", object{"name": "Mine"}).Get("api_key").Str)
	for _, caller := range []*apptest.Browser{admin, adminsKey} {
		caller.Want(403, "PATCH", memberPath(admin), object{"role": "owner"})
		caller.Want(403, "PATCH", memberPath(owner), object{"role": "attendant"})
		caller.Want(403, "DELETE", memberPath(owner), nil)
		caller.Want(403, "POST", memberPath(owner)+"/reset-link", nil)
		caller.Want(403, "POST", "/invitations", object{"email": "friend@aurora.example", "role": "owner"})
		caller.Want(403, "POST", "/invitations", object{"email": "heir@aurora.example", "role": "attendant"})
		caller.Want(403, "DELETE", "/invitations/"+invited.Get("id").Str, nil)
		caller.Want(403, "POST", "/api-keys", object{"name": "Higher", "role": "owner"})
	}
	owner.Want(409, "PATCH", memberPath(owner), object{"role": "admin"})
	owner.Want(409, "DELETE", memberPath(owner), nil)

	ownersKey := bearer(app, owner.Want(201, "POST", "/api-keys", object{"name": "Mine", "role": "owner"}).Get("api_key").Str)
	keysKey := bearer(app, ownersKey.Want(201, "POST", "/api-keys", object{"name": "Its", "role": "owner"}).Get("api_key").Str)
	keysKey.Want(200, "PATCH", memberPath(admin), object{"role": "owner"})
	admin.Want(200, "PATCH", memberPath(owner), object{"role": "attendant"})
	// The former owner has no way back.
	keysKey.Want(403, "PATCH", memberPath(owner), object{"role": "owner"})
	owner.Want(404, "POST", "/auth/inspect", object{"token": apptest.LinkToken(invited.Get("url").Str)})
	wantJSON(t, owner.Want(200, "GET", "/members", nil), "items.#.{name,email}", `[{"name":"owner"},{"name":"admin"}]`)
}

func TestOwnersCannotAllStepDownAtOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	var leaving sync.WaitGroup
	for _, owner := range []*apptest.Browser{app.NewMember("owner", anaEmail), app.NewMember("owner", "bia@aurora.example")} {
		leaving.Go(func() { owner.Try("DELETE", memberPath(owner), nil) })
	}
	leaving.Wait()
	wantEqual(t, "owners", app.Count("memberships"), 1)
}

func TestScopesAndExpiry(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	for scope, want := range map[string]string{"read": "yynnn", "send": "nnnyn", "inbox": "ynnyn", "setup": "nyynn", "full": "yyyyy"} {
		key, got := bearer(app, app.Post("/api-keys", object{"name": scope, "scopes": []string{scope}}).Get("api_key").Str), ""
		for _, call := range []string{"GET /conversations", "GET /agents", "POST /agents", "POST /messages", "GET /api-keys"} {
			method, path, _ := strings.Cut(call, " ")
			status, _ := key.Try(method, path, nil)
			got += map[bool]string{true: "n", false: "y"}[status == http.StatusForbidden]
		}
		wantEqual(t, "what "+scope+" may call", got, want)
	}
	bearer(app, app.Key).In(app.AgentID).Want(403, "GET", "/tenant", nil)
	bearer(app, app.Key).Want(422, "POST", "/api-keys", object{"name": "Late", "expires_at": time.Now().Add(-time.Hour)})
	bearer(app, app.Key).Want(422, "POST", "/api-keys", object{"name": "Odd", "scopes": []string{"everything"}})

	brief := app.Post("/api-keys", object{"name": "Brief", "expires_at": time.Now().Add(time.Hour)})
	key := bearer(app, brief.Get("api_key").Str)
	wantJSON(t, key.Want(201, "POST", "/api-keys", object{"name": "Its"}), "[expires_at,last_used_at]", "["+brief.Get("expires_at").Raw+",null]")
	wantEqual(t, "its last use", app.Count("api_keys WHERE name = 'Brief' AND last_used_at IS NOT NULL"), 1)
	app.Exec(`UPDATE api_keys SET expires_at = expires_at - interval '1 hour'`)
	key.Want(401, "GET", "/tenant", nil)
}

func TestOperators(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	wantJSON(t, app.NewBrowser().Want(200, "GET", "/auth/status", nil), "has_operator", "false")
	olga := newOperator(app, "olga@prosa.example")
	wantJSON(t, olga.Want(200, "GET", "/auth/status", nil), "has_operator", "true")

	olga.Want(422, "POST", "/tenants", object{"name": "Clínica", "owner_email": "nobody"})
	created := olga.Want(201, "POST", "/tenants", object{"name": "Clínica", "join": true, "owner_email": anaEmail})
	ana := app.NewBrowser().Redeem(created.Get("invitation.url").Str, object{"name": "Ana", "password": apptest.Password})
	wantJSON(t, ana.In(created.Get("id").Str).Want(200, "GET", "/members", nil), "items.#.[name,role]", `[["Olga","owner"],["Ana","owner"]]`)

	olga.In(app.ID).Want(403, "GET", "/conversations", nil)
	olga.Want(200, "POST", "/tenants/"+app.ID+"/enter", nil)
	olga.In(app.ID).Want(200, "GET", "/conversations", nil)
	wantJSON(t, olga.Want(200, "GET", "/me", nil), "memberships.#.[tenant_name,visiting]", `[["Clínica",false],["Padaria Aurora",true]]`)
	wantJSON(t, app.Get("/audit-log"), "items.0.[actor_kind,actor_name,operation]", `["operator","Olga","enter-tenant"]`)
	app.Exec(`UPDATE visits SET expires_at = expires_at - interval '8 hours'`)
	olga.In(app.ID).Want(403, "GET", "/conversations", nil)

	olga.Want(403, "POST", "/links/sign-in", object{"email": anaEmail})
	olga.Want(204, "DELETE", "/tenants/"+created.Get("id").Str, nil)
	wantJSON(t, olga.Want(200, "GET", "/audit-log/installation", nil), "items.0.[operation,object_name]", `["delete-tenant","Clínica"]`)
	spare := olga.Want(201, "POST", "/operators", object{"email": "spare@prosa.example"}).Get("url").Str
	app.Operator.Delete("/operators/" + olga.User.Get("id").Str)
	olga.Want(401, "GET", "/tenants", nil)
	olga.Want(404, "POST", "/auth/inspect", object{"token": apptest.LinkToken(spare)})
}

func TestSignInLink(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	link := app.Operator.Post("/links/sign-in", object{"email": anaEmail, "name": "Ana", "tenant_id": app.ID, "role": "attendant"}).Get("url").Str
	ana := app.NewBrowser().Redeem(link, nil).In(app.ID)
	wantJSON(t, ana.User, "[has_password,operator,memberships.#.role]", `[false,false,["attendant"]]`)
	ana.Want(404, "POST", "/auth/redeem", object{"token": apptest.LinkToken(link)})
	wantEqual(t, "an empty password", trySignIn(app.NewBrowser(), anaEmail, ""), 401)

	app.Customer.Asks("hello")
	ana.Want(202, "POST", "/messages", object{"conversation_id": app.Customer.Conversation().Get("id").Str, "text": "Ana here"})
	wantJSON(t, app.Customer.Messages(), "2.[author,sender]", `["attendant","Ana"]`)
	wantJSON(t, app.Get("/audit-log"), "items.0.operation", `"redeem-link"`)
}

func TestAuditLog(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	ana := app.NewMember("admin", anaEmail).With("X-Forwarded-For", "203.0.113.7")
	wantEqual(t, "signing in", trySignIn(ana, anaEmail, apptest.Password), 200)
	ana.Want(200, "PATCH", "/model-providers/"+app.ProviderID, object{"api_key": "the-new-model-key"})
	ana.Want(422, "PATCH", "/tenant", object{"time_zone": "Mars"})
	ana.Want(204, "DELETE", "/channels/"+app.ChannelID, nil)

	hers := app.Get("/audit-log?actor_id=" + ana.User.Get("id").Str)
	wantJSON(t, hers, "items.#.[operation,object_name,fields]", `[["delete-channel","Counter",[]], ["update-model-provider","Stand-in",["api_key"]],
		["sign-in","ana",["email","password"]], ["redeem-link","ana",["token","name","password"]]]`)
	wantJSON(t, hers, "items.0.[actor_kind,address,object_kind]", `["user","203.0.113.7","channel"]`)
	wantJSON(t, app.Get("/audit-log?object_id="+app.ProviderID), "items.#.actor_name", `["ana","First key"]`)
	wantJSON(t, app.Get("/audit-log?operation=create-tenant"), "items.#.actor_kind", `["operator_token"]`)
	wantJSON(t, app.Get("/audit-log?until=2020-01-01T00:00:00Z"), "items", `[]`)
	wantJSON(t, app.Get("/audit-log?cursor="+app.Get("/audit-log?limit=1").Get("next_cursor").Str), "items.0.operation", `"update-model-provider"`)
	ana.Want(422, "GET", "/audit-log?actor_id=ana", nil)
	for _, secret := range []string{"the-new-model-key", "the-access-token", apptest.Password, app.Key} {
		wantNotIn(t, app.Get("/audit-log").Raw, secret)
	}
}
