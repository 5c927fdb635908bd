package httpapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/prosahq/prosa/internal/live"
)

const (
	// At each heartbeat the caller is admitted again.
	heartbeatEvery     = 5 * time.Second
	streamWriteTimeout = 5 * time.Second
)

type streamRequest struct {
	Last    string `header:"Last-Event-ID" maxLength:"100" doc:"The id of the last event seen."`
	LastURL string `query:"last_event_id" maxLength:"100" doc:"The same, for a client that cannot set the header, which wins."`
}

func (a *api) registerStream() {
	r := a.resource(forAttendants, "/stream", "event", "Live events", "All that happens in the inbox, as it happens. For a server, webhooks are sturdier.")
	operation := r.operation(route{method: http.MethodGet, name: "stream-events", summary: "Stream events",
		about: "Server-sent events, each with an `id`, a type such as `message.created`, and JSON data. Ignore types that you do not know.\n\n" +
			"The first is `resumed` if nothing since `Last-Event-ID` is missing, and otherwise `reset`: read your lists again. Reconnect whenever the stream ends."})
	operation.Responses = map[string]*huma.Response{"200": {Description: "The stream.",
		Content: map[string]*huma.MediaType{"text/event-stream": {Schema: &huma.Schema{Type: huma.TypeString}}}}}
	huma.Register(a.huma, operation, func(ctx context.Context, in *streamRequest) (*huma.StreamResponse, error) {
		watcher, err := a.Live.Watch(ctx, callerOf(ctx).Tenant, cmp.Or(in.Last, in.LastURL))
		if errors.Is(err, live.ErrTooMany) {
			err = problemOf(http.StatusTooManyRequests, err.Error())
		}
		if err != nil {
			return nil, explain(ctx, operation.OperationID, err)
		}
		return &huma.StreamResponse{Body: func(call huma.Context) { r.stream(call, watcher) }}, nil
	})
}

func (r resource) stream(call huma.Context, watcher *live.Watcher) {
	_, w := humachi.Unwrap(call)
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // for nginx
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Time{}) // or the server's ReadTimeout would end the request

	write := func(text []byte) bool {
		_ = connection.SetWriteDeadline(time.Now().Add(streamWriteTimeout))
		defer func() { _ = connection.SetWriteDeadline(time.Time{}) }()
		_, err := w.Write(text)
		return err == nil && connection.Flush() == nil
	}
	first := live.Event{Position: watcher.Start, Type: "reset", Data: []byte("{}")}
	if watcher.Resumed {
		first.Type = "resumed"
	}
	heartbeat := time.NewTicker(heartbeatEvery)
	defer heartbeat.Stop()
	for text := appendEvents([]byte("retry: 1000\n"), first); write(text); {
		select {
		case events := <-watcher.Events:
			text = appendEvents(nil, events...)
		case <-heartbeat.C:
			if _, err := r.api.authorize(call, r.access); err != nil {
				return
			}
			text = []byte(":\n\n")
		case <-watcher.Context.Done():
			return
		}
	}
}

func appendEvents(text []byte, events ...live.Event) []byte {
	for _, event := range events {
		text = fmt.Appendf(text, "id: %d\nevent: %s\ndata: %s\n\n", event.Position, event.Type, event.Data)
	}
	return text
}
