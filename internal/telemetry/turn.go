package telemetry

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/prosahq/prosa/internal/id"
)

// Results that several metrics share.
const (
	OK     = "ok"
	Failed = "failed"
	// Cancelled means that Prosa stopped waiting, as when a newer message overtakes a turn.
	Cancelled = "cancelled"
)

// The outcomes of a turn, beside Failed.
const (
	Answered = "answered"
	// Superseded means that a newer message, a person or another worker took over.
	Superseded = "superseded"
	// Broke means that the fault is Prosa's or its database's. The turn is taken again.
	Broke = "broke"
)

// About says whose turn something belongs to. Turn is zero for a send that no turn asked for.
type About struct {
	Tenant       id.Tenant
	Conversation id.Conversation
	Turn         id.Turn
}

func (a About) log(ctx context.Context, level slog.Level, message string, args ...any) {
	slog.Log(ctx, level, message, append([]any{"tenant", a.Tenant, "conversation", a.Conversation, "turn", a.Turn}, args...)...)
}

// Turn is one go at a turn, under way.
type Turn struct {
	about About
	start time.Time
	span  trace.Span // nil unless traces are on
}

// StartTurn begins a go at a turn.
func StartTurn(ctx context.Context, about About) Turn {
	t := Turn{about: about, start: time.Now()}
	if tracing() {
		t.span = about.startSpan(ctx, "turn", trace.SpanKindInternal, t.start)
	}
	return t
}

// In gives a context whose calls and logs belong to the turn.
func (t Turn) In(ctx context.Context) context.Context {
	if t.span == nil {
		return ctx
	}
	return trace.ContextWithSpan(ctx, t.span)
}

// End records the outcome, and the reason for one that is Failed.
func (t Turn) End(outcome, reason string) {
	turns.with(outcome).Inc()
	turnSeconds.with(outcome).UpdateDuration(t.start)
	if outcome == Failed {
		turnFailures.with(reason).Inc()
		t.about.log(t.In(context.Background()), slog.LevelWarn, "a turn failed", "reason", reason)
	} else if slog.Default().Enabled(context.Background(), slog.LevelDebug) {
		t.about.log(t.In(context.Background()), slog.LevelDebug, "a turn ended", "outcome", outcome, "ms", time.Since(t.start).Milliseconds())
	}
	if t.span != nil {
		t.span.SetAttributes(attribute.String("prosa.outcome", outcome))
		endSpan(t.span, outcome == Failed || outcome == Broke, cmp.Or(reason, outcome))
	}
}

// ModelCall is a request to a model, with its retries.
type ModelCall struct {
	Model string
	// Result is OK, Cancelled or the kind of failure.
	Result   string
	Attempts int
	// Cached tokens are a part of Input.
	Input, Cached, Output int
}

// ModelCalled records a call that has ended.
func ModelCalled(ctx context.Context, start time.Time, call ModelCall) {
	modelCalls.with(call.Result).Inc()
	modelSeconds.with().UpdateDuration(start)
	modelTokens.with("input").Add(call.Input)
	modelTokens.with("cached").Add(call.Cached)
	modelTokens.with("output").Add(call.Output)
	if tracing() {
		span := startSpan(ctx, "chat "+call.Model, trace.SpanKindClient, start,
			attribute.String("gen_ai.operation.name", "chat"),
			attribute.String("gen_ai.request.model", call.Model),
			attribute.Int("gen_ai.usage.input_tokens", call.Input),
			attribute.Int("gen_ai.usage.cache_read.input_tokens", call.Cached),
			attribute.Int("gen_ai.usage.output_tokens", call.Output),
			attribute.Int("prosa.attempts", call.Attempts))
		endSpan(span, call.Result != OK && call.Result != Cancelled, call.Result)
	}
}

// ToolCall is one request to a tool.
type ToolCall struct {
	Tool string
	// Server is zero for a built-in tool.
	Server id.Server
	// Refused means that the tool answered with an error of its own, and Failed that no answer came.
	Refused, Failed bool
}

// ToolCalled records a call that has ended.
func ToolCalled(ctx context.Context, start time.Time, call ToolCall) {
	kind, result := "mcp", OK
	if call.Server.IsZero() {
		kind = "builtin"
	}
	if call.Failed {
		result = Failed
	} else if call.Refused {
		result = "refused"
	}
	toolCalls.with(kind, result).Inc()
	toolSeconds.with(kind).UpdateDuration(start)
	if tracing() {
		span := startSpan(ctx, "execute_tool "+call.Tool, trace.SpanKindInternal, start,
			attribute.String("gen_ai.operation.name", "execute_tool"),
			attribute.String("gen_ai.tool.name", call.Tool))
		setID(span, "prosa.server.id", call.Server)
		endSpan(span, result != OK, result)
	}
}

// Send is one attempt to send a message.
type Send struct {
	About
	// Refusal is what Meta's error calls for, such as "slow_number", and Code is Meta's
	// code. Both are zero for a message that was accepted.
	Refusal string
	Code    int
	// Asked is when the customer wrote, for the first message of an agent's answer.
	Asked time.Time
}

// Sent records an attempt that has ended.
func Sent(ctx context.Context, start time.Time, send Send) {
	sends.with(cmp.Or(send.Refusal, OK)).Inc()
	sendSeconds.with().UpdateDuration(start)
	if send.Refusal == "" && !send.Asked.IsZero() {
		replySeconds.with().UpdateDuration(send.Asked)
	}
	if send.Refusal != "" {
		send.log(ctx, slog.LevelWarn, "a send failed", "result", send.Refusal, "code", send.Code)
	}
	if tracing() {
		span := send.startSpan(ctx, "send", trace.SpanKindClient, start)
		if send.Code != 0 {
			span.SetAttributes(attribute.Int("prosa.whatsapp.code", send.Code))
		}
		endSpan(span, send.Refusal != "", send.Refusal)
	}
}
