package app_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
)

// receiver is a tenant's webhook endpoint.
type receiver struct {
	app          *apptest.App
	path, secret string
	// status is its answer. Zero never answers.
	status atomic.Int32

	mu  sync.Mutex
	got []hook
}

type hook struct {
	gjson.Result
	header http.Header
}

func (h hook) signedBy(secret string) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	return err == nil && verifier.Verify([]byte(h.Raw), h.header) == nil
}

func newReceiver(t *testing.T, app *apptest.App, tenant *apptest.Tenant, status int32, events ...string) *receiver {
	t.Helper()
	r := &receiver{app: app}
	r.status.Store(status)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		status := int(r.status.Load())
		r.mu.Lock()
		r.got = append(r.got, hook{gjson.ParseBytes(body), request.Header})
		r.mu.Unlock()
		if status == 0 {
			select {
			case <-request.Context().Done():
			case <-t.Context().Done():
			}
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, "answer\x00"+strings.Repeat("é", 1000))
	}))
	t.Cleanup(server.Close)
	body := object{"url": server.URL}
	if events != nil {
		body["events"] = events
	}
	created := tenant.Post("/webhook-endpoints", body)
	r.path, r.secret = "/webhook-endpoints/"+created.Get("id").Str, created.Get("secret").Str
	return r
}

// wait gives all requests so far, once there are n.
func (r *receiver) wait(n int) (got []hook) {
	r.app.Until(fmt.Sprint("the endpoint has ", n, " requests"), func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		got = slices.Clone(r.got)
		return len(got) >= n
	})
	return got
}

func waitDeliveries(app *apptest.App, n int, condition string) {
	app.Until("deliveries have "+condition, func() bool { return app.Count("webhook_deliveries WHERE "+condition) == n })
}

func wantRefused(t *testing.T, client apptest.Client, method, path string, body any, status int, detail string) {
	t.Helper()
	if got, reply := client.Try(method, path, body); got != status || !strings.Contains(reply.Get("detail").Str, detail) {
		t.Errorf("%s %s: got %d %s, want %d with %q", method, path, got, reply.Raw, status, detail)
	}
}

func TestEndpointGetsSignedEventsThatCanBeOrdered(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	all, some := newReceiver(t, app, app.Tenant, 200), newReceiver(t, app, app.Tenant, 204, "conversation.updated")
	other := app.NewTenant()
	stranger := newReceiver(t, app, other, 200)
	app.Customer.Asks("hello")
	app.WhatsApp.Want(1)[0].Report("read")
	app.Customer.SetStatus("human")
	waitDeliveries(app, 0, "state <> 'delivered'")

	got := all.wait(5)
	slices.SortFunc(got, func(a, b hook) int { return strings.Compare(a.Get("timestamp").Str, b.Get("timestamp").Str) })
	for _, h := range got {
		if !h.signedBy(all.secret) || h.signedBy(some.secret) || h.Get("id").Str != h.header.Get("webhook-id") {
			t.Errorf("badly signed: %v %s", h.header, h.Raw)
		}
	}
	wantJSON(t, got[0].Result, "[type,data.message.content.text,data.phone]", fmt.Sprintf(`["message.created","hello",%q]`, app.Customer.Phone))
	wantJSON(t, got[1].Result, "[type,data.message.author]", `["message.created","agent"]`)
	wantJSON(t, got[len(got)-2].Result, "[type,data.message.state]", `["message.updated","read"]`)
	wantJSON(t, got[len(got)-1].Result, "[type,data.previous_status,data.status]", `["conversation.updated","bot","human"]`)
	wantEqual(t, "chosen events", len(some.wait(1)), 1)
	wantEqual(t, "another tenant's events", len(stranger.wait(0)), 0)
	wantRefused(t, other.Client, "GET", all.path+"/deliveries", nil, 404, "webhook endpoint")
	wantRefused(t, other.Client, "POST", all.path+"/test", nil, 404, "webhook endpoint")
	wantJSON(t, app.Get(all.path+"/deliveries?type=message.created&state=delivered"), "items.#", "2")
	wantJSON(t, app.Get(all.path+"/deliveries?since=2100-01-01T00:00:00Z"), "items.#", "0")
	page := app.Get(all.path + "/deliveries?limit=1")
	wantJSON(t, app.Get(all.path+"/deliveries?cursor="+page.Get("next_cursor").Str), "items.#", fmt.Sprint(len(got)-1))
}

func TestFailedDeliveryIsRetriedLoggedAndReplayed(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Channel(object{"agent_id": nil}))
	r := newReceiver(t, app, app.Tenant, 302, "message.created")
	app.Customer.Says("hello")
	waitDeliveries(app, 1, "tries = 1 AND due_at > now()")
	r.status.Store(500)
	app.Exec("UPDATE webhook_deliveries SET tries = 10, due_at = now()")
	waitDeliveries(app, 1, "state = 'failed'")
	logged := app.Get(r.path + "/deliveries?state=failed").Get("items.0")
	wantJSON(t, logged, "[attempts.#.status,next_attempt_at,payload.type]", `[[302,500],null,"message.created"]`)
	wantIn(t, logged.Get("attempts.0.response").Str, "answer\uFFFDéé")
	wantIn(t, app.Get(r.path).Get("failing_since").Str, "T")

	r.status.Store(200)
	wantJSON(t, app.Post(r.path+"/replay", object{"since": time.Now().Add(time.Hour)}), "count", "0")
	wantJSON(t, app.Post(r.path+"/replay", object{"since": time.Now().Add(-time.Hour)}), "count", "1")
	waitDeliveries(app, 1, "state = 'delivered'")
	app.Post(r.path+"/deliveries/"+logged.Get("event_id").Str+"/replay", nil)
	for _, h := range r.wait(4) {
		wantEqual(t, "the request", h.header.Get("webhook-id")+h.Raw, logged.Get("event_id").Str+logged.Get("payload").Raw)
	}
	wantJSON(t, app.Get(r.path), "failing_since", "null")
}

func TestEndpointSettings(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	wantRefused(t, app.Client, "POST", "/webhook-endpoints", object{"url": "ftp://127.0.0.1"}, 422, "url")
	wantRefused(t, app.Client, "POST", "/webhook-endpoints", object{"url": app.URL, "events": []string{"note.created"}}, 422, "events")
	r := newReceiver(t, app, app.Tenant, 200)
	wantNotIn(t, app.Get(r.path).Raw+app.Get("/webhook-endpoints").Raw, "whsec_")

	second := app.Post(r.path+"/rotate-secret", nil).Get("secret").Str
	wantJSON(t, app.Post(r.path+"/test", nil), "[ok,status]", "[true,200]")
	third := app.Post(r.path+"/rotate-secret", object{"overlap_seconds": 0}).Get("secret").Str
	app.Post(r.path+"/test", nil)
	got := r.wait(2)
	wantEqual(t, "signatures", []bool{got[0].signedBy(r.secret), got[0].signedBy(second), got[1].signedBy(second), got[1].signedBy(third)}, []bool{true, true, false, true})

	app.Patch(r.path, object{"enabled": false})
	app.Customer.Asks("hello")
	wantEqual(t, "deliveries and audiences", app.Count("webhook_deliveries")+app.Count("audiences WHERE webhooks"), 0)
	r.status.Store(http.StatusGone)
	app.Patch(r.path, object{"enabled": true})
	app.Customer.Asks("again")
	app.Until("it is switched off", func() bool { return !app.Get(r.path).Get("enabled").Bool() })
	wantIn(t, app.Get(r.path).Get("disabled_reason").Str, "410")
	app.Delete(r.path)
	wantRefused(t, app.Client, "GET", r.path, nil, 404, "webhook endpoint")
}

func TestSilentEndpointHoldsUpNoOtherAndSurvivesAKilledWorker(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker(), apptest.Channel(object{"agent_id": nil}))
	silent, sound := newReceiver(t, app, app.Tenant, 0, "message.created"), newReceiver(t, app, app.Tenant, 200, "message.created")
	for i := range 30 {
		app.Customer.Says(fmt.Sprint(i))
	}
	worker := app.StartProcess()
	waitDeliveries(app, 30, "state = 'delivered'")
	wantEqual(t, "requests left hanging", len(silent.wait(8)), 8)
	worker.Kill()
	silent.status.Store(200)
	app.StartWorker()
	app.StartWorker()
	waitDeliveries(app, 60, "state = 'delivered'")
	wantEqual(t, "requests", []int{len(silent.wait(0)), len(sound.wait(0))}, []int{38, 30})
}

func TestErasingAConversationErasesItsEvents(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	newReceiver(t, app, app.Tenant, http.StatusOK)
	app.Exec(`UPDATE audiences SET live_until = now() + interval '5 minutes'`)
	app.Customer.Asks("a secret")
	app.NewCustomer().Asks("a cake")
	logged := func(text string) int {
		return app.Count(`(SELECT payload FROM webhook_deliveries UNION ALL SELECT data FROM live_events) e WHERE strpos(payload, $1) > 0`, text)
	}
	others := logged("a cake")
	wantEqual(t, "logged at first", logged("a secret") > 0 && others > 0, true)

	app.Delete(app.Customer.Path())
	app.Until("the text is gone", func() bool { return logged("a secret") == 0 })
	wantEqual(t, "the other's events", logged("a cake"), others)
	wantEqual(t, "news of the erasure", app.Count("live_events WHERE type = 'conversation.deleted'"), 1)
}
