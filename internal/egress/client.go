package egress

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"syscall"
	"time"
)

// Backstops for a caller that sets no tighter limit of its own.
const (
	maxDuration  = 10 * time.Minute
	maxBodyBytes = 128 << 20 // after decompression; WhatsApp's largest document is 100 MB
)

const (
	connectTimeout = 10 * time.Second
	maxHeaderBytes = 64 << 10
	maxRedirects   = 5

	// Thousands of turns call one model host at once. With fewer idle
	// connections than that, each lull would be paid for in new handshakes.
	maxIdlePerHost = 4096
)

type dialControl = func(network, address string, conn syscall.RawConn) error

// Trusted returns a new client with the limits of [Guard.Client] and no check
// on addresses. It is for URLs that the operator sets, never a tenant.
func Trusted() *http.Client { return newClient(nil, nil) }

func newClient(https, plain dialControl) *http.Client {
	return &http.Client{
		Transport: &boundedTransport{
			https:        newTransport(https),
			plain:        newTransport(plain),
			maxDuration:  maxDuration,
			maxBodyBytes: maxBodyBytes,
		},
		CheckRedirect: checkRedirect,
	}
}

// newTransport uses no proxy, which would hide the real address from control.
func newTransport(control dialControl) *http.Transport {
	return &http.Transport{
		DialContext:            (&net.Dialer{Timeout: connectTimeout, Control: control}).DialContext,
		TLSHandshakeTimeout:    connectTimeout,
		MaxResponseHeaderBytes: maxHeaderBytes,
		MaxIdleConnsPerHost:    maxIdlePerHost,
		MaxIdleConns:           4 * maxIdlePerHost,
		IdleConnTimeout:        90 * time.Second,
		ForceAttemptHTTP2:      true,
		// Many calls share an HTTP/2 connection, so a dead one must be noticed.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}
}

// checkRedirect keeps a request within its origin: net/http would forward
// custom headers, such as an API key, to any host.
func checkRedirect(req *http.Request, via []*http.Request) error {
	var cause string
	switch {
	case Origin(req.URL) != Origin(via[0].URL):
		cause = "a redirect to another origin is not followed; use the final URL"
	case len(via) > maxRedirects:
		cause = fmt.Sprintf("more than %d redirects", maxRedirects)
	default:
		return nil
	}
	target := url.URL{Scheme: req.URL.Scheme, Host: req.URL.Host, Path: req.URL.Path}
	return &RefusedError{Address: target.String(), Cause: cause}
}

// boundedTransport applies the backstops. It has a transport per scheme because
// a dialer is not told the scheme, and the rules for plain http are stricter.
type boundedTransport struct {
	https, plain *http.Transport
	maxDuration  time.Duration
	maxBodyBytes int64
}

func (t *boundedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	// Unlike http.Client.Timeout, this costs nothing when the caller has a deadline.
	cancel := context.CancelFunc(func() {})
	if deadline, ok := req.Context().Deadline(); !ok || time.Until(deadline) > t.maxDuration {
		var ctx context.Context
		ctx, cancel = context.WithTimeout(req.Context(), t.maxDuration)
		req = req.WithContext(ctx)
	}
	transport := t.plain
	if req.URL.Scheme == "https" {
		transport = t.https
	}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		cancel()
		return nil, err
	}
	resp.Body = &boundedBody{body: resp.Body, limit: t.maxBodyBytes, cancel: cancel}
	return resp, nil
}

// CloseIdleConnections is what [http.Client.CloseIdleConnections] calls.
func (t *boundedTransport) CloseIdleConnections() {
	t.https.CloseIdleConnections()
	t.plain.CloseIdleConnections()
}

type boundedBody struct {
	body        io.ReadCloser
	read, limit int64
	cancel      context.CancelFunc
}

func (b *boundedBody) Read(p []byte) (int, error) {
	n, err := b.body.Read(p)
	if b.read += int64(n); b.read > b.limit {
		return 0, fmt.Errorf("response is larger than the limit of %d bytes", b.limit)
	}
	return n, err
}

func (b *boundedBody) Close() error {
	defer b.cancel()
	return b.body.Close()
}
