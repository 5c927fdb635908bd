package telemetry_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/go-chi/chi/v5"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/telemetry"
)

// recordTurn gives a function that records all that a turn with one tool call does.
func recordTurn(tb testing.TB) func() {
	ctx, about := tb.Context(), telemetry.About{Tenant: id.New[id.Tenant](), Turn: id.New[id.Turn]()}
	webhook := telemetry.Requests("/hook")(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/hook", nil)
	r.Pattern = "/hook"
	return func() {
		start := time.Now()
		webhook.ServeHTTP(w, r)
		turn := telemetry.StartTurn(ctx, about)
		for range 2 {
			telemetry.ModelCalled(turn.In(ctx), start, telemetry.ModelCall{Model: "main", Result: telemetry.OK, Input: 9})
		}
		telemetry.ToolCalled(turn.In(ctx), start, telemetry.ToolCall{Tool: "lookup"})
		turn.End(telemetry.Answered, "")
		telemetry.Sent(ctx, start, telemetry.Send{About: about, Asked: start})
		telemetry.Committed(start, 7, nil)
	}
}

// Allocations are counted for the whole process, so this test runs alone.
func TestRecordingAllocatesNothing(t *testing.T) {
	if allocations := testing.AllocsPerRun(100, recordTurn(t)); allocations != 0 {
		t.Errorf("a turn makes %v allocations", allocations)
	}
}

func BenchmarkTurn(b *testing.B) {
	for record := recordTurn(b); b.Loop(); {
		record()
	}
}

func TestLabelsOfRequestsAreBounded(t *testing.T) {
	t.Parallel()
	router := chi.NewRouter()
	router.Use(telemetry.Requests("/hook"))
	router.Get("/pages/{token}", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
	for _, request := range [][2]string{{"GET", "/pages/made-up-1"}, {"GET", "/pages/made-up-2"}, {"GET", "/made-up"}, {"made-up", "/pages/1"}} {
		router.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(request[0], request[1], nil))
	}
	var text strings.Builder
	metrics.WritePrometheus(&text, false)
	for _, want := range []string{`{method="GET",route="/pages/{token}",code="410"}`, `{method="other",route="other",code="404"}`, `{method="other",route="other",code="405"}`} {
		if !strings.Contains(text.String(), "prosa_http_requests_total"+want) {
			t.Errorf("no %s in %s", want, &text)
		}
	}
	if strings.Contains(text.String(), "made-up") {
		t.Errorf("a caller chose a label: %s", &text)
	}
}
