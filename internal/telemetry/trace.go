package telemetry

import (
	"context"
	"crypto/sha256"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/prosahq/prosa/internal/id"
)

var tracer atomic.Pointer[trace.Tracer]

// TraceWith turns traces on for the process. The provider should take the ids of
// new traces from [TraceID].
func TraceWith(provider trace.TracerProvider) {
	tracer.Store(new(provider.Tracer("github.com/prosahq/prosa")))
}

func tracing() bool { return tracer.Load() != nil }

type turnKey struct{}

// TraceID gives the id for a trace that begins in ctx, if that is a turn's. It follows
// from the turn's id, so every go at a turn and all its sends share one trace, on any
// worker, with nothing stored. It is a hash because samplers expect random bits.
func TraceID(ctx context.Context) (_ trace.TraceID, ok bool) {
	turn, _ := ctx.Value(turnKey{}).(id.Turn)
	sum := sha256.Sum256(turn[:])
	return trace.TraceID(sum[:16]), !turn.IsZero()
}

func (a About) startSpan(ctx context.Context, name string, kind trace.SpanKind, start time.Time) trace.Span {
	span := startSpan(context.WithValue(ctx, turnKey{}, a.Turn), name, kind, start)
	setID(span, "prosa.tenant.id", a.Tenant)
	setID(span, "prosa.conversation.id", a.Conversation)
	setID(span, "prosa.turn.id", a.Turn)
	return span
}

func startSpan(ctx context.Context, name string, kind trace.SpanKind, start time.Time, attributes ...attribute.KeyValue) trace.Span {
	_, span := (*tracer.Load()).Start(ctx, name, trace.WithSpanKind(kind), trace.WithTimestamp(start), trace.WithAttributes(attributes...))
	return span
}

func setID[K any](span trace.Span, key string, value id.Of[K]) {
	if !value.IsZero() {
		span.SetAttributes(attribute.String(key, value.String()))
	}
}

func endSpan(span trace.Span, failed bool, errorType string) {
	if failed {
		span.SetAttributes(attribute.String("error.type", errorType))
		span.SetStatus(codes.Error, "")
	}
	span.End()
}
