package mcpclient

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/prosahq/prosa/internal/plain"
)

const (
	maxExchanges     = 50
	maxRecordedBytes = 4 << 10
	// Far more is captured than is shown, so that a secret on the cut is
	// still whole when it is masked.
	maxCapturedBytes = 64 << 10
)

// Recorder keeps a client's first 50 exchanges, with bodies cut at 4 KiB and
// secrets masked. The zero value is ready to use.
type Recorder struct {
	mu      sync.Mutex
	records []*record
}

// Exchange is one message and what came back.
type Exchange struct {
	// Method is the JSON-RPC method; empty for a GET, a DELETE or our answer to the server.
	Method string `json:"method,omitzero"`
	// Target is the HTTP method and the URL without credentials or query, or "stdio".
	Target         string            `json:"target"`
	RequestHeader  map[string]string `json:"request_header,omitzero"`
	Request        string            `json:"request,omitzero"`
	Status         int               `json:"status,omitzero"`
	ResponseHeader map[string]string `json:"response_header,omitzero"`
	Response       string            `json:"response,omitzero"`
	// Error is set when no response came.
	Error      string `json:"error,omitzero"`
	DurationMS int64  `json:"duration_ms"`
}

type record struct {
	secrets  *secrets
	exchange Exchange
	body     *capture
}

// Exchanges returns what has been recorded so far, in the order of the responses.
func (r *Recorder) Exchanges() []Exchange {
	r.mu.Lock()
	defer r.mu.Unlock()
	list := make([]Exchange, len(r.records))
	for i, rec := range r.records {
		e := rec.exchange
		show := func(s string) string { return plain.Clip(rec.secrets.mask(s), maxRecordedBytes) }
		e.Request, e.Response, e.Error = show(e.Request), show(rec.body.String()), show(e.Error)
		list[i] = e
	}
	return list
}

// add returns where to write the response's body.
func (r *Recorder) add(hidden *secrets, e Exchange, out *outgoing, began time.Time, failure *Error) io.Writer {
	e.Method, e.DurationMS = out.method, time.Since(began).Milliseconds()
	e.Request = string(out.body[:min(len(out.body), maxCapturedBytes)])
	if failure != nil {
		e.Error = failure.Message
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.records) == maxExchanges {
		return io.Discard
	}
	rec := &record{hidden, e, &capture{}}
	r.records = append(r.records, rec)
	return rec.body
}

// addHTTP also arranges for resp's body to be recorded as it is read.
func (r *Recorder) addHTTP(hidden *secrets, out *outgoing, req *http.Request, resp *http.Response, began time.Time, failure *Error) {
	e := Exchange{Target: req.Method + " " + bareURL(req.URL), RequestHeader: showHeader(req.Header, hidden)}
	if failure != nil {
		r.add(hidden, e, out, began, failure)
		return
	}
	e.Status, e.ResponseHeader = resp.StatusCode, showHeader(resp.Header, hidden)
	resp.Body = struct {
		io.Reader
		io.Closer
	}{io.TeeReader(resp.Body, r.add(hidden, e, out, began, nil)), resp.Body}
}

// plainHeaders are those whose values are shown. Any other may be a credential.
var plainHeaders = []string{
	"Accept", "Allow", "Cache-Control", "Content-Length", "Content-Type", "Date", "Last-Event-Id", "Mcp-Method",
	"Mcp-Name", "Mcp-Protocol-Version", "Retry-After", "Server", "User-Agent", "Www-Authenticate",
}

func showHeader(h http.Header, hidden *secrets) map[string]string {
	shown := make(map[string]string, len(h))
	for name, values := range h {
		if slices.Contains(plainHeaders, name) {
			shown[name] = plain.Clip(hidden.mask(strings.Join(values, ", ")), maxMessageBytes)
		} else if len(values) > 0 {
			shown[name] = redacted
		}
	}
	return shown
}

func bareURL(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// capture keeps the start of what is written to it.
type capture struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (c *capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.buf.Write(p[:min(len(p), maxCapturedBytes-c.buf.Len())])
	return len(p), nil
}

func (c *capture) String() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.buf.String()
}
