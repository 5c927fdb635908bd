//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/secrets"
)

const keyVariable = "PROSA_SECRET_KEY"

func TestKeyIsReplacedWhileMessagesFlow(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	var hooks atomic.Int64
	farEnd := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Count(r.Header.Get("Webhook-Signature"), "v1,") == 2 {
			hooks.Add(1)
		}
		if r.Header.Get("Authorization") == "Bearer the-search-key" {
			fmt.Fprint(w, `{"results":[]}`)
		}
	}))
	t.Cleanup(farEnd.Close)
	endpoint := app.Post("/webhook-endpoints", apptest.JSON{"url": farEnd.URL}).Get("id").Str
	app.Post("/webhook-endpoints/"+endpoint+"/rotate-secret", nil)
	app.Put("/web-search", apptest.JSON{"engine": "tavily", "api_key": "the-search-key"})
	idle := app.NewTenant()

	old, next := apptest.SecretKey, secrets.NewKey()
	in := install(t, app, app.Tenant, idle)
	in.environment["PROSA_TAVILY_URL"] = farEnd.URL
	in.start()
	in.start()
	var (
		talking sync.WaitGroup
		done    atomic.Bool
		asked   int
	)
	hush := func() { done.Store(true); talking.Wait() }
	defer hush()
	talking.Go(func() {
		for ; !done.Load(); time.Sleep(40 * time.Millisecond) {
			app.NewCustomer().Says("hello")
			if asked++; asked%5 == 0 { // one replica seals, and all must open
				app.Patch("/model-providers/"+app.ProviderID, apptest.JSON{"api_key": fmt.Sprint("the-model-key-", asked)})
			}
		}
	})

	in.wantRefusal("lacks the key that sealed", "serve", keyVariable+"="+next)
	in.wantRefusal("in second place before any has it first", "serve", keyVariable+"="+next+","+old)
	in.environment[keyVariable] = old + "," + next
	in.replace()
	in.replace()
	in.environment[keyVariable] = next + "," + old
	in.replace()
	in.wantRefusal("1 of the running processes still seal with another key", "keys -reseal")
	in.wantRefusal("lacks the key", "serve", keyVariable+"="+old)
	in.replace()
	wantMatch(t, in.run("keys"), `still needed\n`)
	wantMatch(t, in.run("keys -reseal"), `(?m)^\w{8} +9 +2 of 2 processes +2 +first\n\w{8} +0 +2 of 2 processes +0 +nothing needs it\n`)
	in.environment[keyVariable] = next
	in.replace()
	in.replace()
	hush()
	app.Drain()

	before := hooks.Load()
	app.Customer.Asks("hello")
	app.Until("a webhook is signed with both secrets", func() bool { return hooks.Load() > before })
	app.Post("/web-search/test", nil)
	idle.Model.Next(apptest.Calls("lookup", "{}"))
	idle.Customer.Asks("hello")
	idle.MCP.Tool("lookup").Want(1)
	answered := map[string]bool{}
	for _, send := range app.WhatsApp.Want(asked + 2) {
		answered[send.To] = true
	}
	if troubled := app.Count("turns WHERE outcome <> 'answered'"); len(answered) != asked+2 || troubled > 0 {
		t.Errorf("%d of %d customers were answered, and %d turns did not end well", len(answered), asked+2, troubled)
	}
	t.Logf("%d customers wrote during the rotation", asked)
}

func TestInstallationGoesOnWithoutALostKey(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	in := install(t, app, app.Tenant)
	in.environment[keyVariable] = secrets.NewKey()
	refusal := in.wantRefusal("sealed 3 of this database's secrets", "serve")
	if strings.Contains(refusal, in.environment[keyVariable]) {
		t.Errorf("the key shows in %s", refusal)
	}
	in.environment["PROSA_LOST_KEYS"] = wantMatch(t, refusal, `PROSA_LOST_KEYS=(\w+)`)[1]
	in.start()
	app.Patch("/model-providers/"+app.ProviderID, apptest.JSON{"api_key": "the-model-key"})
	wantMatch(t, in.run("keys -reseal"), `(?m)^\w{8} +2 +0 of 1 processes +0 +lost\n`)
	in.wantRefusal("running processes seal with", "serve", keyVariable+"="+secrets.NewKey(), "PROSA_LOST_KEYS=any")
}

func wantMatch(t *testing.T, text, pattern string) []string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("no %s in\n%s", pattern, text)
	}
	return match
}
