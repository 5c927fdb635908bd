package telemetry

import (
	"cmp"
	"net/http"
	"strconv"
	"sync"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/prosahq/prosa/internal/id"
)

// Requests is middleware for a router that sets [http.Request.Pattern] on the request
// that it is given. Posts to webhookPattern are counted apart, as Meta's webhooks.
//
// Only the pattern is recorded, since a path may hold a token. A caller's traceparent
// is not read, or anyone could have any request sampled.
func Requests(webhookPattern string) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { measure(next, w, r, webhookPattern) })
	}
}

func measure(next http.Handler, w http.ResponseWriter, r *http.Request, webhookPattern string) {
	var span trace.Span
	start := time.Now()
	if tracing() {
		span = startSpan(r.Context(), "request", trace.SpanKindServer, start)
		r = r.WithContext(trace.ContextWithSpan(r.Context(), span))
	}
	status := serve(next, w, r)
	method, route, code := r.Method, r.Pattern, codeOf(status)
	if route == "" { // the panel's files, and whatever a stranger makes up
		method, route = "other", "other"
	}
	if method == http.MethodPost && route == webhookPattern {
		webhooks.with(webhookResult(status)).Inc()
		webhookSeconds.with().UpdateDuration(start)
	} else {
		requests.with(method, route, code).Inc()
		requestSeconds.with(method, route).UpdateDuration(start)
	}
	if status == http.StatusInternalServerError {
		requestErrors.Inc()
	}
	if span != nil {
		span.SetName(method + " " + route)
		span.SetAttributes(attribute.String("http.request.method", method), attribute.String("http.route", route),
			attribute.Int("http.response.status_code", status))
		channel, _ := id.Parse[id.Channel](r.PathValue("channel"))
		setID(span, "prosa.channel.id", channel)
		endSpan(span, status >= http.StatusInternalServerError, code)
	}
}

func webhookResult(status int) string {
	switch {
	case status == http.StatusOK:
		return OK
	case status == http.StatusUnauthorized:
		return "bad_signature"
	case status < http.StatusInternalServerError:
		return "bad_body"
	}
	return Failed
}

// statusCodes holds the three digits of every status, which spares formatting one.
var statusCodes = sync.OnceValue(func() string {
	var digits []byte
	for status := range int64(900) {
		digits = strconv.AppendInt(digits, 100+status, 10)
	}
	return string(digits)
})

func codeOf(status int) string { return statusCodes()[3*(status-100):][:3] }

// answer notes the status of a response.
type answer struct {
	http.ResponseWriter
	status int
}

var answers = sync.Pool{New: func() any { return new(answer) }}

func serve(handler http.Handler, w http.ResponseWriter, r *http.Request) (status int) {
	a := answers.Get().(*answer)
	a.ResponseWriter = w
	handler.ServeHTTP(a, r)
	status, *a = cmp.Or(a.status, http.StatusOK), answer{}
	answers.Put(a)
	return status
}

func (a *answer) WriteHeader(status int) {
	a.ResponseWriter.WriteHeader(status)
	a.status = status
}

func (a *answer) Flush() { _ = http.NewResponseController(a.ResponseWriter).Flush() }

// FlushError is what [http.ResponseController] prefers to Flush, which would hide that a client has gone.
func (a *answer) FlushError() error { return http.NewResponseController(a.ResponseWriter).Flush() }

func (a *answer) Unwrap() http.ResponseWriter { return a.ResponseWriter }
