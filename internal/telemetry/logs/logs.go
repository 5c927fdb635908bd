// Package logs is the one way out for log lines. It keeps what others wrote out of
// errors, and an outage from flooding the log.
//
// So log an error as it is, never its text, and beside it only ids, counts and names of our own.
package logs

import (
	"context"
	"io"
	"log/slog"

	"go.opentelemetry.io/otel/trace"
)

// New returns a logger that writes JSON lines of level and above to w.
func New(w io.Writer, level slog.Level) *slog.Logger {
	lines := slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level})
	return slog.New(handler{lines, &throttle{summaries: slog.New(lines)}})
}

type handler struct {
	slog.Handler
	throttle *throttle
}

func (h handler) Handle(ctx context.Context, record slog.Record) error {
	if record.Level > slog.LevelDebug && !h.throttle.admit(record) {
		return nil
	}
	line := slog.NewRecord(record.Time, record.Level, record.Message, 0)
	for attr := range record.Attrs {
		line.AddAttrs(clean(attr))
	}
	if span := trace.SpanContextFromContext(ctx); span.IsSampled() {
		line.AddAttrs(slog.String("trace_id", span.TraceID().String()))
	}
	return h.Handler.Handle(ctx, line)
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	cleaned := make([]slog.Attr, len(attrs))
	for i, attr := range attrs {
		cleaned[i] = clean(attr)
	}
	return handler{h.Handler.WithAttrs(cleaned), h.throttle}
}

func (h handler) WithGroup(name string) slog.Handler {
	return handler{h.Handler.WithGroup(name), h.throttle}
}

func clean(attr slog.Attr) slog.Attr {
	if err, ok := attr.Value.Any().(error); ok {
		return slog.String(attr.Key, describe(err))
	}
	if attr.Key == "error" || attr.Key == "err" || attr.Key == "panic_val" { // River gives these as text
		return slog.String(attr.Key, blank(attr.Value.String()))
	}
	return attr
}
