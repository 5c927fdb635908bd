package monitor_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	collectorpb "go.opentelemetry.io/proto/slim/otlp/collector/trace/v1"
	tracepb "go.opentelemetry.io/proto/slim/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/telemetry/logs"
	"github.com/prosahq/prosa/internal/telemetry/monitor"
	"github.com/prosahq/prosa/internal/telemetry/otlp"
)

// The log, the tracer and the metrics belong to the process, so these tests do not run in parallel.
func TestMain(m *testing.M) { apptest.Main(m) }

// private is in every text that a customer, a model or a tool writes.
const private = "PRIVATE"

type buffer struct {
	mu   sync.Mutex
	data bytes.Buffer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.Write(p)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.data.String()
}

func captureLog(t *testing.T) *buffer {
	log, before := new(buffer), slog.Default()
	slog.SetDefault(logs.New(log, slog.LevelDebug))
	t.Cleanup(func() { slog.SetDefault(before) })
	return log
}

// collect turns traces on. spans turns them off and gives what the collector got.
func collect(t *testing.T) (spans func() []*tracepb.Span) {
	var got buffer
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/traces" || r.Header.Get("Content-Type") != "application/x-protobuf" || r.Header.Get("Authorization") != "Bearer a+b=" {
			t.Errorf("the collector got %s with %v", r.URL, r.Header)
		}
		body, _ := io.ReadAll(r.Body)
		_, _ = got.Write(body) // joined messages read as one
	}))
	t.Cleanup(collector.Close)
	stop, err := otlp.Start(t.Context(), otlp.Config{Endpoint: collector.URL + "/", Headers: "authorization=Bearer%20a+b="}, "prosa")
	must(t, err)
	return func() (spans []*tracepb.Span) {
		stop()
		var request collectorpb.ExportTraceServiceRequest
		must(t, proto.Unmarshal([]byte(got.String()), &request))
		for _, batch := range request.ResourceSpans {
			spans = append(spans, batch.ScopeSpans[0].Spans...)
		}
		return spans
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %.6000s", part, text)
		}
	}
}

func open(t *testing.T, app *apptest.App) *db.DB {
	database, err := db.Open(t.Context(), app.DB.Config().ConnString())
	must(t, err)
	t.Cleanup(database.Close)
	return database
}

func TestListener(t *testing.T) {
	log, app := captureLog(t), apptest.New(t)
	m, err := monitor.Start(t.Context(), monitor.Config{Addr: "127.0.0.1:0"})
	must(t, err)
	defer m.Close()
	get := func(url string) string {
		if url[0] == '/' {
			url = "http://" + gjson.Get(log.String(), `..#(msg=="metrics and probes are served").address`).Str + url
		}
		response, err := http.Get(url)
		must(t, err)
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return fmt.Sprintln(response.StatusCode, string(body))
	}
	wantIn(t, get("/healthz")+get("/readyz"), "200 ok", "503 starting")
	stop := m.Watch(t.Context(), open(t, app), "")
	wantIn(t, get("/readyz")+get("/debug/pprof/goroutine?debug=1"), "200 ok", "200 goroutine profile")

	app.Model.Next(apptest.Calls("lookup", `{}`), apptest.Says("Here."))
	app.Customer.Asks("Where?")
	app.TryDeliver(app.Webhook(), "another secret")
	app.WhatsApp.Always(apptest.Fate{Code: 190})
	app.Customer.Says("And now?")
	app.Until("the reply is parked", func() bool { return app.Count("messages WHERE state = 'parked'") == 1 })
	wantIn(t, get("/metrics"), "\nprosa_database_up 1\n", "\nprosa_workers 1\n", `prosa_work{state="later"} 1`, `prosa_outbox_messages{state="parked"} 1`,
		`prosa_outbox_messages{state="queued"} 0`, `prosa_pool_connections_max{pool="owner"}`, `prosa_jobs{state="retryable"}`,
		`prosa_webhooks_total{result="ok"}`, `prosa_webhooks_total{result="bad_signature"}`, "prosa_webhook_seconds_count",
		`prosa_http_requests_total{method="POST",route="/api/v1/agents",code="201"}`, `prosa_turns_total{outcome="answered"}`,
		`prosa_turns_total{outcome="failed"}`, "prosa_http_errors_total",
		"prosa_reply_seconds_count", `prosa_model_calls_total{result="ok"}`, `prosa_model_tokens_total{kind="output"}`,
		`prosa_tool_calls_total{kind="mcp",result="ok"}`, `prosa_sends_total{result="pause_number"}`, "prosa_commit_steps_bucket", "go_goroutines")
	if public := get(app.URL+"/metrics") + get(app.URL+"/debug/pprof/goroutine?debug=1"); strings.Contains(public, "goroutine") {
		t.Errorf("the public port gave %.300s", public)
	}
	stop()
	wantIn(t, get("/healthz")+get("/readyz"), "200 ok", "503 starting or stopping")
}

func TestATurnIsOneTrace(t *testing.T) {
	spans, app := collect(t), apptest.New(t)
	app.Model.Next(apptest.Calls("lookup", `{}`), apptest.Says("Here."))
	app.Customer.Asks("Where?")

	named := map[string]*tracepb.Span{}
	for _, span := range spans() {
		named[span.Name] = span
	}
	turn := named["turn"]
	wantIn(t, turn.String(), app.ID, app.Customer.Conversation().Get("id").Str, "answered")
	for _, name := range []string{"chat main-model", "execute_tool lookup"} {
		if span := named[name]; !bytes.Equal(span.GetTraceId(), turn.TraceId) || !bytes.Equal(span.ParentSpanId, turn.SpanId) ||
			span.StartTimeUnixNano < turn.StartTimeUnixNano || span.EndTimeUnixNano > turn.EndTimeUnixNano {
			t.Errorf("%s is not inside the turn: %v", name, span)
		}
	}
	if !bytes.Equal(named["send"].GetTraceId(), turn.TraceId) {
		t.Errorf("the send is not in the turn's trace: %v", named["send"])
	}
	wantIn(t, named["POST /webhooks/whatsapp/{channel}"].String(), app.ChannelID, "SPAN_KIND_SERVER")
	wantIn(t, named["POST /api/v1/agents"].String(), "201")
}

func TestNothingPrivateIsLoggedOrTraced(t *testing.T) {
	log, spans := captureLog(t), collect(t)
	app := apptest.New(t, apptest.Provider(apptest.JSON{"api_key": "key-" + private}),
		apptest.Channel(apptest.JSON{"access_token": "token-" + private, "app_secret": "secret-" + private}))
	logged := func(message string) {
		t.Helper()
		app.Until("the log has: "+message, func() bool { return strings.Contains(log.String(), message) })
	}
	var phones []string
	says := func() {
		customer := app.NewCustomer()
		phones = append(phones, customer.Phone)
		customer.Says("My card is " + private)
	}

	app.Model.Next(apptest.Fails(http.StatusBadRequest, "cannot read "+private))
	says()
	logged("a turn failed")

	app.Model.Always(apptest.Says("Your card is " + private))
	app.Model.Next(apptest.Calls("charge", `{"item":"`+private+`"}`))
	app.MCP.Tool("charge").Next(apptest.Result{HangUp: true})
	app.WhatsApp.Next(apptest.Fate{Code: 131026})
	says()
	logged("an MCP server failed")
	logged("a send failed")

	app.Model.Next(apptest.Calls("lookup", `{}`))
	app.MCP.Tool("lookup").Next(apptest.Result{Raw: `{"isError":true,"content":[{"type":"text","text":"` + private + `"}]}`})
	says()
	app.Drain()

	app.Deliver(app.Webhook(app.Change(apptest.JSON{"messages": []apptest.JSON{{"text": private}}})))
	logged("could not be read")
	app.Try(http.MethodGet, "/conversations/"+private+"?q="+private, nil)

	// From here on PostgreSQL quotes what it is given.
	app.Exec(`CREATE FUNCTION quote() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'bad row %', NEW; END $$`)
	quote := func(table string) {
		app.Exec(`CREATE TRIGGER quote BEFORE INSERT ON ` + table + ` FOR EACH ROW EXECUTE FUNCTION quote()`)
	}
	quote("journal")
	app.Model.Next(apptest.Calls("lookup", `{"item":"`+private+`"}`))
	says()
	logged("a turn broke down")
	logged("could not serve a conversation")
	quote("messages")
	app.TryDeliver(app.Webhook(app.Customer.Change(app.Customer.Text(private))), app.AppSecret)
	logged("could not serve a webhook")
	quote("providers")
	app.Try(http.MethodPost, "/model-providers", apptest.JSON{"name": private, "base_url": app.Model.URL, "api_key": private})
	logged("request failed")

	leak := regexp.MustCompile(strings.Join(append(phones, app.Customer.Phone, private, regexp.QuoteMeta(app.Key)), "|"))
	for line := range strings.Lines(log.String()) {
		if leak.MatchString(line) || !json.Valid([]byte(line)) {
			t.Errorf("logged %s", line)
		}
	}
	traced := fmt.Sprint(spans())
	if found := leak.FindString(traced); found != "" {
		t.Errorf("traced %s", found)
	}
	wantIn(t, traced, "STATUS_CODE_ERROR", "bad_request", "refused", "131026")
	wantIn(t, gjson.Get(log.String(), `..#(msg=="a turn broke down")`).Raw, app.ID, `"conversation"`, `"turn"`, `"trace_id"`, "SQLSTATE P0001")
}

func TestBadSettingsAreNamed(t *testing.T) {
	for want, config := range map[string]otlp.Config{
		"ENDPOINT": {Endpoint: "collector:4318"},
		"PROTOCOL": {Endpoint: "http://127.0.0.1", Protocol: "grpc"},
		"HEADERS":  {Endpoint: "http://127.0.0.1", Headers: private},
	} {
		if _, err := otlp.Start(t.Context(), config, "prosa"); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), private) {
			t.Errorf("%s: %v", want, err)
		}
	}
	for want, config := range map[string]monitor.Config{"PROSA_METRICS_ADDR": {Addr: "9090"}, "PROSA_ALERT_URL": {AlertURL: "chat.example/" + private}} {
		if _, err := monitor.Start(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), private) {
			t.Errorf("%s: %v", want, err)
		}
	}
}
