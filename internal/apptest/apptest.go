// Package apptest runs the real application on a database of its own, with stand-ins
// only at the far end of each wire: the Graph API, a model and a tenant's MCP server.
//
//	app := apptest.New(t)
//	turn := app.Model.Hold()
//	app.Customer.Says("Where is my order?")
//	turn.WaitStarted()
//	app.Customer.SetStatus("human")
//	turn.Answer(apptest.Says("It ships today."))
//	app.Drain()
//	app.WhatsApp.WantSent()
//
// Every method fails the test when it cannot do its job. A package that uses
// apptest calls [Main] from its TestMain.
package apptest

import (
	"context"
	"encoding/base64"
	"flag"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/prosahq/prosa/internal/app"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/inbox"
)

const (
	// patience is how long a test waits for what must happen. It only ends a test that has failed.
	patience      = 30 * time.Second
	operatorToken = "the-operator-token-of-a-test"
)

// SecretKey is an App's PROSA_SECRET_KEY, unless [Env] gives another.
var SecretKey = base64.StdEncoding.EncodeToString([]byte("thirty-two bytes, only for tests"))

// Main runs a package's tests, or the process of [App.Spawn] when the test binary is that child.
func Main(m *testing.M) {
	if os.Getenv(childVariable) != "" {
		runChild()
		return
	}
	slog.SetLogLoggerLevel(slog.LevelWarn)
	// These tests mostly wait, so more can run at once than there are cores. -parallel still wins.
	_ = flag.Set("test.parallel", "8")
	m.Run()
}

// App is a running installation. Its first tenant is ready to answer.
type App struct {
	*Tenant
	// URL is where the API listens.
	URL      string
	Operator Client
	WhatsApp *WhatsApp
	// Worker is nil under [NoWorker].
	Worker *Worker
	// DB sees every tenant's rows.
	DB *pgxpool.Pool

	t           testing.TB
	http        *http.Client
	environment map[string]string
	// stops end what runs in the test's process, the last first.
	stops []func()
}

// New starts the API and a worker, and sets up a tenant through the API.
func New(t testing.TB, options ...Option) *App {
	t.Helper()
	chosen := choose(options)
	databaseURL := dbtest.URL
	if chosen.superuser {
		databaseURL = dbtest.SuperuserURL
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	a := &App{t: t, URL: "http://" + listener.Addr().String(), http: &http.Client{Transport: &http.Transport{}, Timeout: patience}}
	a.Operator = Client{app: a, Key: operatorToken}
	a.WhatsApp = newWhatsApp(a)
	a.environment = map[string]string{
		"PROSA_SECRET_KEY":     SecretKey,
		"PROSA_OPERATOR_TOKEN": operatorToken,
		"PROSA_PUBLIC_URL":     a.URL,
		"PROSA_GRAPH_URL":      a.WhatsApp.url,
		"PROSA_EGRESS_ALLOW":   "127.0.0.1/32",
		"PROSA_STOP_DELAY":     "0s",
	}
	maps.Copy(a.environment, chosen.environment)
	if a.environment["DATABASE_URL"] == "" {
		a.environment["DATABASE_URL"] = databaseURL(t)
	}
	a.DB, err = pgxpool.New(context.Background(), a.environment["DATABASE_URL"])
	must(t, err)
	t.Cleanup(a.DB.Close)

	if chosen.front != nil {
		front := &httptest.Server{Listener: listener, Config: &http.Server{Handler: chosen.front(a)}}
		front.Start()
		t.Cleanup(front.Close)
	} else {
		running := a.open()
		a.background(func(ctx context.Context) error { return running.Serve(ctx, listener) })
		t.Cleanup(a.http.CloseIdleConnections) // or the API would wait for them
		if !chosen.noWorker {
			a.Worker = a.work(running)
		}
	}
	a.Tenant = a.NewTenant(options...)
	return a
}

func (a *App) open() *app.App {
	a.t.Helper()
	config, err := app.ConfigFrom(a.environment)
	must(a.t, err)
	opened, err := app.Open(a.t.Context(), config)
	must(a.t, err)
	a.onStop(opened.Close)
	return opened
}

// background runs a role until stop is called or the test ends. stop waits for it.
func (a *App) background(role func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- role(ctx) }()
	return a.onStop(func() {
		cancel()
		if err := <-ended; err != nil {
			a.t.Errorf("apptest: %v", err)
		}
	})
}

func (a *App) onStop(stop func()) (once func()) {
	once = sync.OnceFunc(stop)
	a.t.Cleanup(once)
	a.stops = append(a.stops, once)
	return once
}

// Vacate stops the API and the workers in the test's process, and gives their environment
// to a test that starts its own. The stand-ins and the database stay.
func (a *App) Vacate() (environment map[string]string) {
	a.http.CloseIdleConnections()
	for _, stop := range slices.Backward(a.stops) {
		stop()
	}
	return maps.Clone(a.environment)
}

// Drain waits until no conversation has anything left to do.
func (a *App) Drain() {
	a.t.Helper()
	a.Until("the workers are idle", func() bool {
		return a.WhatsApp.settled() && a.Count("work") == 0 && a.WhatsApp.settled()
	})
}

// Until waits for a condition that gives no signal, such as a row's state.
func (a *App) Until(what string, holds func() bool) {
	a.t.Helper()
	for giveUp := time.Now().Add(patience); !holds(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(giveUp) {
			a.t.Fatalf("apptest: gave up waiting until %s", what)
		}
	}
}

// Count counts rows: Count("messages WHERE state = $1", "parked").
func (a *App) Count(from string, args ...any) (rows int) {
	a.t.Helper()
	must(a.t, a.DB.QueryRow(a.t.Context(), "SELECT count(*) FROM "+from, args...).Scan(&rows))
	return rows
}

// Exec runs a statement, for a state that the API cannot bring about.
func (a *App) Exec(sql string, args ...any) {
	a.t.Helper()
	_, err := a.DB.Exec(a.t.Context(), sql, args...)
	must(a.t, err)
}

// Elapse waits until no worker holds a conversation, but for a burst window, and then makes it as if d had
// passed for every conversation. What comes due is found by the next sweep.
func (a *App) Elapse(d time.Duration) {
	a.t.Helper()
	a.Until("every conversation is waiting", func() bool {
		return a.Count("work WHERE (worker_id IS NOT NULL OR due_at <= now()) AND (worker_id IS NULL OR early = 0)") == 0 && a.WhatsApp.settled()
	})
	a.Exec(`
WITH m AS (UPDATE messages SET created_at = created_at - $1::interval, retry_at = retry_at - $1::interval),
     w AS (UPDATE work SET due_at = due_at - $1::interval),
     h AS (UPDATE channel_holds SET until = until - $1::interval)
UPDATE conversations SET asked_at = asked_at - $1::interval, unanswered_since = unanswered_since - $1::interval,
                         window_until = window_until - $1::interval`, d)
	a.Exec(`SELECT pg_notify($1 || worker_id, conversation_id::text) FROM work WHERE worker_id IS NOT NULL`, inbox.WakePrefix)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("apptest: %v", err)
	}
}
