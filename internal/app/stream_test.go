package app_test

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	prosa "github.com/prosahq/prosa/internal/app"
	"github.com/prosahq/prosa/internal/apptest"
)

// eventStream is an open GET /stream.
type eventStream struct {
	t      *testing.T
	lines  *bufio.Scanner
	lastID string
	close  func()
}

func openStream(t *testing.T, url, key, lastID string) *eventStream {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	t.Cleanup(cancel)
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, url+"/api/v1/stream", nil)
	request.Header = http.Header{"Authorization": {"Bearer " + key}, "Last-Event-Id": {lastID}}
	response, err := http.DefaultClient.Do(request) // cancel closes the body
	if err != nil || response.Header.Get("Content-Type") != "text/event-stream" {
		t.Fatalf("no stream: %v %v", response, err)
	}
	return &eventStream{t: t, lines: bufio.NewScanner(response.Body), close: cancel}
}

// want reads the next event, which must be of the given type.
func (s *eventStream) want(kind string) gjson.Result {
	s.t.Helper()
	fields := map[string]string{}
	for fields["data"] == "" && s.lines.Scan() {
		name, value, _ := strings.Cut(s.lines.Text(), ": ")
		fields[name] = value
	}
	if s.lastID = fields["id"]; fields["event"] != kind {
		s.t.Fatalf("got %v, %v, want %s", fields, s.lines.Err(), kind)
	}
	return gjson.Parse(fields["data"])
}

func TestStreamResumesWhereItStopped(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Channel(object{"agent_id": nil}))
	other := app.NewTenant()
	app.Customer.Asks("unwatched")
	wantEqual(t, "events with no audience", app.Count("live_events"), 0)

	stream := openStream(t, app.URL, app.Key, "")
	stream.want("reset")
	openStream(t, app.URL, other.Key, "").want("reset")
	other.Customer.Asks("another tenant's")
	app.Customer.Says("one\n\ndata: two")
	wantJSON(t, stream.want("message.created"), "message.content.text", `"one\n\ndata: two"`)
	stream.close()

	app.Customer.Says("while away")
	stream = openStream(t, app.URL, app.Key, stream.lastID)
	stream.want("resumed")
	wantJSON(t, stream.want("message.created"), "message.content.text", `"while away"`)
	app.Customer.SetStatus("resolved")
	wantJSON(t, stream.want("conversation.updated"), "status", `"resolved"`)
	wantIn(t, app.Get("/openapi.json").Get("paths./api/v1/stream.get.responses.200").Raw, "text/event-stream")
}

func TestRevokedKeyEndsItsStream(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	key := app.Post("/api-keys", object{"name": "Dashboard"})
	stream := openStream(t, app.URL, key.Get("api_key").Str, "")
	stream.want("reset")
	app.Delete("/api-keys/" + key.Get("id").Str)
	stream.want("")
	wantEqual(t, "how it ended", stream.lines.Err(), nil)
}

func TestStreamOnAnotherReplicaOutlastsReadTimeoutAndEndsAtShutdown(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	config, err := prosa.ConfigFrom(map[string]string{"DATABASE_URL": app.DB.Config().ConnString(), "PROSA_SECRET_KEY": apptest.SecretKey, "PROSA_STOP_DELAY": "0s"})
	wantEqual(t, "the settings", err, nil)
	replica, err := prosa.Open(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(replica.Close)
	impatient := httptest.NewUnstartedServer(replica.Handler())
	impatient.Config.ReadTimeout = time.Second
	impatient.Start()
	t.Cleanup(impatient.Close)
	stream := openStream(t, impatient.URL, app.Key, "")
	stream.want("reset")
	time.Sleep(impatient.Config.ReadTimeout * 3 / 2)
	app.Customer.Says("hello")
	stream.want("message.created")

	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	serving, stop := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- replica.Serve(serving, listener) }()
	stream = openStream(t, "http://"+listener.Addr().String(), app.Key, "")
	stream.want("reset")
	stop()
	stream.want("")
	wantEqual(t, "how they ended", []error{stream.lines.Err(), <-ended}, []error{nil, nil})
}
