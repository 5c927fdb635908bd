// Package otlp sends traces to an OpenTelemetry collector, as protobuf over HTTP.
//
// It stands in for the SDK's otlptracehttp, which links all of gRPC into every
// process (https://github.com/open-telemetry/opentelemetry-go/issues/2579).
package otlp

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/protobuf/proto"

	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/telemetry"
)

const (
	exportTimeout = 10 * time.Second
	// flushWait is how long a stopping process tries to send its last spans.
	flushWait = 3 * time.Second
)

// Config is OpenTelemetry's standard settings for an exporter. The SDK reads those of
// the sampler, the batches and the resource by itself.
type Config struct {
	Endpoint       string `env:"OTEL_EXPORTER_OTLP_ENDPOINT"`
	TracesEndpoint string `env:"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"`
	Headers        string `env:"OTEL_EXPORTER_OTLP_HEADERS"`
	TracesHeaders  string `env:"OTEL_EXPORTER_OTLP_TRACES_HEADERS"`
	Protocol       string `env:"OTEL_EXPORTER_OTLP_PROTOCOL"`
	TracesProtocol string `env:"OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"`
	Disabled       bool   `env:"OTEL_SDK_DISABLED"`
}

// Start turns traces on if config names a collector. stop sends what is left.
func Start(ctx context.Context, config Config, service string) (stop func(), err error) {
	if config.Disabled || config.Endpoint == "" && config.TracesEndpoint == "" {
		return func() {}, nil
	}
	exporter, err := newExporter(config)
	if err != nil {
		return nil, err
	}
	about, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", service)), resource.WithHost(), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { slog.Warn("traces could not be sent", "error", err) }))
	provider := sdk.NewTracerProvider(sdk.WithResource(about), sdk.WithIDGenerator(ids{}), sdk.WithBatcher(exporter, sdk.WithExportTimeout(exportTimeout)))
	telemetry.TraceWith(provider)
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushWait)
		defer cancel()
		_ = provider.Shutdown(ctx) // a collector that is away has been logged
	}, nil
}

type ids struct{}

func (i ids) NewIDs(ctx context.Context) (trace.TraceID, trace.SpanID) {
	id, ok := telemetry.TraceID(ctx)
	if !ok {
		rand.Read(id[:])
	}
	return id, i.NewSpanID(ctx, id)
}

func (ids) NewSpanID(context.Context, trace.TraceID) (id trace.SpanID) {
	rand.Read(id[:])
	return id
}

type exporter struct {
	client *http.Client
	url    string
	header http.Header
}

func newExporter(config Config) (*exporter, error) {
	if protocol := cmp.Or(config.TracesProtocol, config.Protocol); protocol != "" && protocol != "http/protobuf" {
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL is %q, but Prosa speaks only http/protobuf, which collectors take on port 4318", protocol)
	}
	e := &exporter{client: egress.Trusted(), header: http.Header{}}
	e.url = cmp.Or(config.TracesEndpoint, strings.TrimRight(config.Endpoint, "/")+"/v1/traces")
	if parsed, err := url.Parse(e.url); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("OTEL_EXPORTER_OTLP_ENDPOINT must be an address such as http://collector:4318")
	}
	for pair := range strings.FieldsFuncSeq(cmp.Or(config.TracesHeaders, config.Headers), func(r rune) bool { return r == ',' }) {
		name, value, found := strings.Cut(pair, "=")
		value, err := url.PathUnescape(strings.TrimSpace(value))
		if !found || err != nil {
			return nil, errors.New("OTEL_EXPORTER_OTLP_HEADERS must be name=value pairs between commas, with values percent-encoded")
		}
		e.header.Add(strings.TrimSpace(name), value)
	}
	e.header.Set("Content-Type", "application/x-protobuf")
	return e, nil
}

// ExportSpans makes one attempt. Spans that wait for a retry would push out newer ones.
func (e *exporter) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	body, err := proto.Marshal(encode(spans))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = e.header.Clone()
	response, err := e.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body) // so that the connection is used again
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the collector answered %d", response.StatusCode)
	}
	return nil
}

func (e *exporter) Shutdown(context.Context) error {
	e.client.CloseIdleConnections()
	return nil
}
