package mcpclient

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"time"
)

const (
	sessionHeader = "Mcp-Session-Id"
	replayHeader  = "X-Idempotency-Key"
	// maxUnprocessed bounds the repeats of a call that a closing connection did not take.
	maxUnprocessed = 3
)

// Header values shared by all requests, never modified.
var (
	jsonType     = []string{"application/json"}
	acceptBoth   = []string{"application/json, text/event-stream"}
	acceptStream = []string{"text/event-stream"}
)

// httpLink is the Streamable HTTP transport.
type httpLink struct {
	client *Client
	header http.Header
	// These are written only during the handshake.
	url       *url.URL
	sessionID string
	version   string
}

func newHTTPLink(c *Client) (link, *Error) {
	u, err := url.Parse(c.cfg.URL)
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, &Error{Step: StepAddress, Message: "the address is not a valid https:// URL"}
	}
	if c.cfg.HTTPClient == nil {
		return nil, &Error{Step: StepConnect, Message: "Config.HTTPClient is not set"}
	}
	header := http.Header{"User-Agent": {"Prosa"}}
	for name, values := range c.cfg.Header {
		header[http.CanonicalHeaderKey(name)] = values
	}
	return &httpLink{client: c, url: u, header: header}, nil
}

func (l *httpLink) send(ctx context.Context, out *outgoing) (*message, *Error) {
	resp, err := l.open(ctx, http.MethodPost, out, "")
	for range maxUnprocessed {
		if err != nil && err.unprocessed {
			resp, err = l.open(ctx, http.MethodPost, out, "")
		}
	}
	if err != nil {
		return nil, err
	}
	if out.id == 0 {
		if out.method == "notifications/initialized" {
			l.version = out.version
		}
		resp.release()
		return nil, nil
	}
	if out.method == methodInitialize || out.method == methodDiscover {
		l.sessionID = resp.Header.Get(sessionHeader)
		l.client.secrets.learn(l.sessionID)
		// A call follows no redirect, so it goes where the opening ended up,
		// as from /mcp to /mcp/.
		if resp.Request != nil && resp.Request.URL.Host == l.url.Host {
			l.url = resp.Request.URL
		}
	}
	return l.await(ctx, resp, out)
}

// open makes an HTTP request and returns its response, if that is a success.
func (l *httpLink) open(ctx context.Context, method string, out *outgoing, lastEventID string) (*response, *Error) {
	token, err := l.token(ctx, "")
	if err != nil {
		return nil, err
	}
	resp, err := l.roundTrip(ctx, l.request(method, out, token, lastEventID), out)
	if err == nil || err.Status != http.StatusUnauthorized || token == "" {
		return resp, err
	}
	fresh, failed := l.token(ctx, token)
	if failed != nil {
		failed.Status, failed.Challenge = err.Status, err.Challenge
		return nil, failed
	}
	if fresh == "" || fresh == token {
		return nil, err
	}
	return l.roundTrip(ctx, l.request(method, out, fresh, lastEventID), out)
}

func (l *httpLink) token(ctx context.Context, rejected string) (string, *Error) {
	if l.client.cfg.Token == nil {
		return "", nil
	}
	token, err := l.client.cfg.Token(ctx, rejected)
	if err != nil {
		return "", &Error{Step: StepAuth, Message: "no access token: " + err.Error(), cause: err}
	}
	l.client.secrets.learn(token)
	return token, nil
}

func (l *httpLink) request(method string, out *outgoing, token, lastEventID string) *http.Request {
	h := make(http.Header, len(l.header)+7)
	maps.Copy(h, l.header)
	req := &http.Request{Method: method, URL: l.url, Header: h}
	h["Accept"] = acceptBoth
	if method == http.MethodGet {
		h["Accept"] = acceptStream
	}
	if method == http.MethodPost {
		h["Content-Type"] = jsonType
		req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(out.body)), int64(len(out.body))
		// net/http cannot repeat a request that has no GetBody. Given one, it
		// would repeat even a call, after some HTTP/2 stream errors.
		if out.method != methodCall {
			req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(out.body)), nil }
			h[replayHeader] = l.header[replayHeader] // even empty and unsent, it allows a stale connection to be replaced
		}
	}
	set := func(name, value string) {
		if value != "" {
			h[name] = []string{value}
		}
	}
	set("Mcp-Protocol-Version", out.version)
	set("Last-Event-Id", lastEventID)
	if token != "" {
		set("Authorization", "Bearer "+token)
	}
	if out.era != EraModern {
		set(sessionHeader, l.sessionID)
		return req
	}
	set("Mcp-Method", out.method)
	if out.call != nil {
		setCallHeaders(h, out.call)
	}
	return req
}

func (l *httpLink) roundTrip(ctx context.Context, req *http.Request, out *outgoing) (*response, *Error) {
	// The request's context is detached so that a stream can be drained after
	// the caller has left.
	detached, abort := context.WithCancel(context.WithoutCancel(ctx))
	resp := &response{abort: abort, detach: context.AfterFunc(ctx, abort)}
	var (
		progress progress
		failure  *Error
		err      error
	)
	began := time.Now()
	resp.Response, err = l.client.cfg.HTTPClient.Do(req.WithContext(progress.watch(detached))) //nolint:bodyclose // response.close
	if err != nil {
		resp.detach()
		abort()
		failure = progress.failure(ctx, err)
	}
	if recorder := l.client.cfg.Recorder; recorder != nil {
		recorder.addHTTP(l.client.secrets, out, req, resp.Response, began, failure)
	}
	switch {
	case failure != nil:
		return nil, failure
	case resp.Request != nil && resp.Request.Method != req.Method:
		resp.close()
		return nil, badReply("the server redirects to %s in a way that drops the request; use that address", bareURL(resp.Request.URL))
	case resp.StatusCode/100 != 2:
		defer resp.close()
		return nil, l.statusError(resp.Response, req.Header.Get(sessionHeader) != "")
	}
	return resp, nil
}

func (l *httpLink) close() {
	if l.sessionID == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), courtesyTimeout)
	defer cancel()
	if resp, err := l.open(ctx, http.MethodDelete, &outgoing{version: l.version}, ""); err == nil {
		resp.release()
	}
}

// speaksOldSSE reports whether a GET opens a stream that starts with an
// endpoint event, as in the HTTP+SSE transport of 2024-11-05.
func (l *httpLink) speaksOldSSE(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, courtesyTimeout)
	defer cancel()
	resp, err := l.open(ctx, http.MethodGet, &outgoing{}, "")
	if err != nil {
		return false
	}
	defer resp.close()
	events := eventReader{r: resp.reader(maxErrorBodyBytes)}
	name, _, _ := events.next()
	return name == "endpoint"
}
