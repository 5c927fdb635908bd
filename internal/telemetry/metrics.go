// Package telemetry counts and traces what Prosa does. Each function records one
// thing that has happened, and allocates nothing unless traces are on.
//
// Labels come from short fixed lists, never from a tenant. Spans add ids and the names
// of models and tools, and never text, arguments, results or an error's message.
package telemetry

import (
	"fmt"
	"sync"
	"time"

	"github.com/VictoriaMetrics/metrics"
)

// Bounds of histograms: seconds of our own work, seconds of waiting for others, and counts.
var (
	quick = []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10}
	slow  = []float64{.05, .1, .25, .5, 1, 2, 3, 5, 10, 20, 30, 60, 120, 300}
	sizes = []float64{1, 2, 4, 8, 16, 32, 64, 128, 256}
)

var (
	webhooks       = zeroed(counters("prosa_webhooks_total", "result"), OK, Failed)
	webhookSeconds = histograms("prosa_webhook_seconds", quick)
	requests       = counters("prosa_http_requests_total", "method", "route", "code")
	requestErrors  = metrics.NewCounter("prosa_http_errors_total")
	requestSeconds = histograms("prosa_http_request_seconds", quick, "method", "route")
	turns          = zeroed(counters("prosa_turns_total", "outcome"), Answered, Failed, Broke)
	turnFailures   = counters("prosa_turn_failures_total", "reason")
	turnSeconds    = histograms("prosa_turn_seconds", slow, "outcome")
	replySeconds   = histograms("prosa_reply_seconds", slow)
	modelCalls     = counters("prosa_model_calls_total", "result")
	modelSeconds   = histograms("prosa_model_call_seconds", slow)
	modelTokens    = counters("prosa_model_tokens_total", "kind")
	toolCalls      = counters("prosa_tool_calls_total", "kind", "result")
	toolSeconds    = histograms("prosa_tool_call_seconds", slow, "kind")
	sends          = zeroed(counters("prosa_sends_total", "result"), OK, "retry", "unknown")
	sendSeconds    = histograms("prosa_send_seconds", slow)
	commits        = counters("prosa_commits_total", "result")
	commitSeconds  = histograms("prosa_commit_seconds", quick)
	commitSteps    = histograms("prosa_commit_steps", sizes)
	jobFailures    = counters("prosa_job_failures_total", "kind")
)

// labels are the values of a family's labels, in order.
type labels [3]string

// family is a metric's series, each made when it is first used. The library's own
// lookup takes a formatted name, which would cost an allocation each time.
type family[M any] struct {
	name   string
	keys   []string
	create func(series string) M

	mu     sync.RWMutex
	series map[labels]M
}

func counters(name string, keys ...string) *family[*metrics.Counter] {
	return &family[*metrics.Counter]{name: name, keys: keys, series: map[labels]*metrics.Counter{}, create: metrics.GetOrCreateCounter}
}

// zeroed makes the series that rules alert on ahead of time. Prometheus sees no
// increase in a series' first sample, and would miss the first burst of failures.
func zeroed(f *family[*metrics.Counter], values ...string) *family[*metrics.Counter] {
	for _, value := range values {
		f.with(value)
	}
	return f
}

func histograms(name string, bounds []float64, keys ...string) *family[*metrics.PrometheusHistogram] {
	return &family[*metrics.PrometheusHistogram]{name: name, keys: keys, series: map[labels]*metrics.PrometheusHistogram{},
		create: func(series string) *metrics.PrometheusHistogram {
			return metrics.GetOrCreatePrometheusHistogramExt(series, bounds)
		}}
}

func (f *family[M]) with(values ...string) M {
	var key labels
	copy(key[:], values)
	f.mu.RLock()
	metric, ok := f.series[key]
	f.mu.RUnlock()
	if ok {
		return metric
	}
	series, separator := f.name, "{"
	for i, name := range f.keys {
		series, separator = series+fmt.Sprintf("%s%s=%q", separator, name, key[i]), ","
	}
	if len(f.keys) > 0 {
		series += "}"
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.series[key] = f.create(series)
	return f.series[key]
}

// Committed records a transaction of steps.
func Committed(start time.Time, steps int, err error) {
	result := OK
	if err != nil {
		result = Failed
	}
	commits.with(result).Inc()
	commitSeconds.with().UpdateDuration(start)
	commitSteps.with().Update(float64(steps))
}

// JobFailed records an attempt at a background job that failed.
func JobFailed(kind string) { jobFailures.with(kind).Inc() }
