package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
)

const (
	// drainTimeout is how long a stream gets to end after its reply.
	drainTimeout = 500 * time.Millisecond
	// defaultRetry is the wait before resuming a stream that named none.
	defaultRetry = 250 * time.Millisecond
	minRetry     = 10 * time.Millisecond
	// maxResumeFailures counts failed GETs in a row.
	maxResumeFailures = 3
)

var (
	errTooLarge = errors.New("over the size limit")
	readers     = sync.Pool{New: func() any { return bufio.NewReader(nil) }}
)

// A response must be closed or released.
type response struct {
	*http.Response
	abort    context.CancelFunc
	detach   func() bool // from the caller's context
	buffered *bufio.Reader
	left     int64
	ended    bool
}

// reader returns the body, which fails with errTooLarge past limit bytes.
func (r *response) reader(limit int64) *bufio.Reader {
	r.left = limit
	r.buffered = readers.Get().(*bufio.Reader)
	r.buffered.Reset(r)
	return r.buffered
}

func (r *response) Read(p []byte) (int, error) {
	n, err := r.Body.Read(p)
	r.ended = err != nil
	if r.left -= int64(n); r.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}

func (r *response) close() {
	_ = r.Body.Close()
	r.detach()
	r.abort()
	if r.buffered != nil {
		r.buffered.Reset(nil)
		readers.Put(r.buffered)
	}
}

// release closes a response that has served its purpose. Only one that is read
// to its end leaves the connection reusable, and nobody should wait for that.
func (r *response) release() {
	if r.ended || r.ContentLength == 0 {
		r.close()
		return
	}
	r.detach()
	go func() {
		defer time.AfterFunc(drainTimeout, r.abort).Stop()
		_, _ = io.CopyN(io.Discard, r.Body, maxErrorBodyBytes)
		r.close()
	}()
}

// await finds the reply to a request in its response.
func (l *httpLink) await(ctx context.Context, resp *response, out *outgoing) (*message, *Error) {
	limit := l.client.cfg.MaxResponseBytes
	if resp.ContentLength > limit {
		resp.close()
		return nil, tooLarge(limit)
	}
	body := resp.reader(limit)
	if isEventStream(resp.Header, body) {
		return l.awaitStream(ctx, resp, out)
	}
	defer resp.close()
	data := bytes.NewBuffer(make([]byte, 0, max(0, resp.ContentLength)+bytes.MinRead))
	if _, err := data.ReadFrom(body); err != nil {
		return nil, l.readError(ctx, err)
	}
	m, err := parseMessage(data.Bytes())
	switch {
	case data.Len() == 0:
		return nil, badReply("the server answered HTTP %d with an empty body", resp.StatusCode)
	case err != nil:
		return nil, badReply("the reply is not valid JSON: %s", l.client.excerpt(data.Bytes()))
	case !m.isReply():
		return nil, badReply(`the reply has neither "result" nor "error": %s`, l.client.excerpt(data.Bytes()))
	case !m.answers(out.id):
		// It may be a cache's copy of the reply to another customer.
		return nil, badReply("the reply has id %s, but the request had id %d", l.client.excerpt(m.ID), out.id)
	}
	return m, nil
}

// isEventStream trusts the start of the body over the content type.
func isEventStream(h http.Header, body *bufio.Reader) bool {
	const bom = "\xEF\xBB\xBF"
	start, _ := body.Peek(len("event:"))
	if bytes.HasPrefix(start, []byte(bom)) {
		_, _ = body.Discard(len(bom))
		start, _ = body.Peek(len("event:"))
	}
	if bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")) {
		return false
	}
	switch field, _, found := bytes.Cut(start, []byte(":")); string(field) {
	case "", "data", "event", "id", "retry":
		return found
	}
	return strings.HasPrefix(h.Get("Content-Type"), "text/event-stream")
}

// awaitStream reads events until the reply. A legacy stream that ends early is
// resumed by GET, since posting again would run the tool again.
func (l *httpLink) awaitStream(ctx context.Context, resp *response, out *outgoing) (*message, *Error) {
	events := eventReader{retry: defaultRetry}
	for {
		events.lineReader = lineReader{r: resp.buffered}
		reply, garbled, err := l.readEvents(ctx, &events, out)
		if reply != nil {
			resp.release()
			return reply, nil
		}
		resp.close()
		resumable := events.lastID != "" && out.era == EraLegacy
		switch {
		case ctx.Err() != nil, errors.Is(err, errTooLarge):
			return nil, l.readError(ctx, err)
		case garbled != nil && errors.Is(err, io.EOF):
			return nil, badReply("an event of the reply is not valid JSON: %s", l.client.excerpt(garbled))
		case !resumable:
			return nil, badReply("the event stream ended before the reply")
		}
		left := resp.left
		var failure *Error
		if resp, failure = l.resume(ctx, &events, out); failure != nil {
			return nil, failure
		}
		resp.reader(left)
	}
}

// readEvents returns the reply, or else the last whole event if that was not
// JSON, and why reading stopped.
func (l *httpLink) readEvents(ctx context.Context, events *eventReader, out *outgoing) (reply *message, garbled []byte, err error) {
	for err == nil {
		var name string
		var data []byte
		// An event cut short by the end of the stream still counts if it parses:
		// hand-written servers forget the blank line.
		if name, data, err = events.next(); len(data) == 0 || name != "" && name != "message" {
			continue
		}
		m, bad := parseMessage(data)
		switch {
		case bad != nil:
			if err == nil {
				garbled = data
			}
			continue
		case m.answers(out.id):
			return m, nil, nil
		case m.isRequest():
			_, _ = l.send(ctx, &outgoing{body: m.response(), era: out.era, version: out.version})
		}
		garbled = nil
	}
	return nil, garbled, err
}

func (l *httpLink) resume(ctx context.Context, events *eventReader, out *outgoing) (*response, *Error) {
	for failures := 1; ; failures++ {
		select {
		case <-time.After(max(events.retry, minRetry)):
		case <-ctx.Done():
			return nil, interrupted(ctx, true)
		}
		resp, err := l.open(ctx, http.MethodGet, &outgoing{era: out.era, version: out.version}, events.lastID)
		if err == nil {
			return resp, nil
		}
		// 409 means that the server has yet to notice the old stream's end.
		if err.Status/100 == 4 && err.Status != http.StatusConflict || failures == maxResumeFailures {
			// Whatever the GET was told, the call itself had been accepted.
			failure := badReply("the event stream ended before the reply and could not be resumed: %s", err.Message)
			failure.cause = err.cause
			return nil, failure
		}
	}
}

func (l *httpLink) readError(ctx context.Context, err error) *Error {
	switch {
	case errors.Is(err, errTooLarge):
		return tooLarge(l.client.cfg.MaxResponseBytes)
	case ctx.Err() != nil:
		return interrupted(ctx, true)
	}
	return &Error{Message: "the reply broke off: " + err.Error(), Sent: true, cause: err}
}
