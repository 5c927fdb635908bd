package otlp

import (
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	commonpb "go.opentelemetry.io/proto/slim/otlp/common/v1"
	resourcepb "go.opentelemetry.io/proto/slim/otlp/resource/v1"
	tracepb "go.opentelemetry.io/proto/slim/otlp/trace/v1"
)

// encode covers what Prosa's spans have: one resource and scope, and no events or links.
// On the wire, TracesData is the same as an export request.
func encode(spans []sdk.ReadOnlySpan) *tracepb.TracesData {
	scope := &tracepb.ScopeSpans{Scope: &commonpb.InstrumentationScope{Name: spans[0].InstrumentationScope().Name}}
	for _, span := range spans {
		traceID, spanID := span.SpanContext().TraceID(), span.SpanContext().SpanID()
		encoded := &tracepb.Span{
			TraceId: traceID[:], SpanId: spanID[:], Name: valid(span.Name()),
			Kind:              tracepb.Span_SpanKind(span.SpanKind()), // the two number kinds alike
			StartTimeUnixNano: uint64(span.StartTime().UnixNano()),
			EndTimeUnixNano:   uint64(span.EndTime().UnixNano()),
			Attributes:        encodeAttributes(span.Attributes()),
		}
		if parent := span.Parent().SpanID(); parent.IsValid() {
			encoded.ParentSpanId = parent[:]
		}
		if span.Status().Code == codes.Error {
			encoded.Status = &tracepb.Status{Code: tracepb.Status_STATUS_CODE_ERROR}
		}
		scope.Spans = append(scope.Spans, encoded)
	}
	return &tracepb.TracesData{ResourceSpans: []*tracepb.ResourceSpans{{
		Resource:   &resourcepb.Resource{Attributes: encodeAttributes(spans[0].Resource().Attributes())},
		ScopeSpans: []*tracepb.ScopeSpans{scope},
	}}}
}

func encodeAttributes(attributes []attribute.KeyValue) []*commonpb.KeyValue {
	encoded := make([]*commonpb.KeyValue, len(attributes))
	for i, pair := range attributes {
		value := new(commonpb.AnyValue)
		if pair.Value.Type() == attribute.INT64 {
			value.Value = &commonpb.AnyValue_IntValue{IntValue: pair.Value.AsInt64()}
		} else {
			value.Value = &commonpb.AnyValue_StringValue{StringValue: valid(pair.Value.AsString())}
		}
		encoded[i] = &commonpb.KeyValue{Key: string(pair.Key), Value: value}
	}
	return encoded
}

// valid keeps one tool's broken name from spoiling a batch, since protobuf takes only UTF-8.
func valid(text string) string { return strings.ToValidUTF8(text, "?") }
