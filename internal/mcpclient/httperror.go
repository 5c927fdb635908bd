package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
)

const maxErrorBodyBytes = 64 << 10

// progress notes how far a request got before it failed.
type progress struct {
	trace                        httptrace.ClientTrace
	dialing, securing, connected atomic.Bool
}

func (p *progress) watch(ctx context.Context) context.Context {
	p.trace.GetConn = func(string) { p.dialing.Store(true) }
	p.trace.TLSHandshakeStart = func() { p.securing.Store(true) }
	p.trace.GotConn = func(httptrace.GotConnInfo) { p.connected.Store(true) }
	return httptrace.WithClientTrace(ctx, &p.trace)
}

// failure explains a request that got no response. Sent is false only on
// evidence that there never was a connection.
func (p *progress) failure(ctx context.Context, cause error) *Error {
	cause = fault.WithoutURL(cause)
	err := &Error{Message: cause.Error(), cause: cause}
	if ctx.Err() != nil {
		err = interrupted(ctx, false)
	}
	_, refused := errors.AsType[*egress.RefusedError](cause)
	dns, unresolved := errors.AsType[*net.DNSError](cause)
	switch {
	case refused:
		err.Step, err.Sent = StepAddress, p.connected.Load() // a redirect may be what was refused
	case hasUnprocessedWording(cause):
		err.Step, err.unprocessed = StepConnect, true
	case p.connected.Load():
		err.Sent = true
		if ctx.Err() == nil {
			err.Message = "the connection broke before the server answered: " + err.Message
		}
	case unresolved:
		err.Step, err.Message = StepDNS, fmt.Sprintf("cannot resolve %s: %s", dns.Name, dns.Err)
	case p.securing.Load():
		err.Step = StepTLS
	case p.dialing.Load():
		err.Step = StepConnect
	default:
		err.Sent = true
	}
	return err
}

// hasUnprocessedWording reads net/http's only sign that the server is known not
// to have taken a request. Should it be reworded, the outcome counts as unknown.
func hasUnprocessedWording(err error) bool {
	s := err.Error()
	return s == "http: server closed idle connection" ||
		strings.HasPrefix(s, "http2: Transport: cannot retry err") && containsAny(s, "graceful shutdown goaway", "refused_stream")
}

// statusError explains a response that is not a success.
func (l *httpLink) statusError(resp *http.Response, inSession bool) *Error {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxErrorBodyBytes))
	err := &Error{Sent: true}
	if m, bad := parseMessage(body); bad == nil && m.failed() && isObject(m.Error) {
		err = m.failure()
	} else if len(body) > 0 {
		err.Message = l.client.excerpt(body)
	}
	detail := err.Message
	err.Status = resp.StatusCode
	err.Message = strings.TrimSpace(fmt.Sprintf("HTTP %d %s", err.Status, http.StatusText(err.Status)))
	if detail != "" {
		err.Message += ": " + detail
	}
	err.RetryAfter = retryAfter(resp.Header.Get("Retry-After"))

	switch err.Status {
	case http.StatusUnauthorized, http.StatusForbidden:
		err.Step, err.Sent, err.Challenge = StepAuth, false, parseChallenge(resp.Header)
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		err.Sent, err.sessionGone = false, true // a new handshake follows it
	case http.StatusNotFound:
		// With a code of its own, the 404 may be the tool's.
		if err.Code == 0 || !err.Sent || containsAny(detail, "session") {
			err.Sent, err.sessionGone = false, inSession
		}
	case http.StatusBadRequest:
		// Some servers answer 400 to whatever a tool throws, so a 400 alone does
		// not prove that the tool did not run.
		if err.Code != codeInternal && asksForHandshake(detail, inSession) {
			err.Sent, err.sessionGone = false, true
		}
	case http.StatusMethodNotAllowed, http.StatusNotAcceptable, http.StatusLengthRequired,
		http.StatusRequestEntityTooLarge, http.StatusRequestURITooLong, http.StatusUnsupportedMediaType,
		http.StatusMisdirectedRequest, http.StatusTooManyRequests, http.StatusRequestHeaderFieldsTooLarge:
		err.Sent = false
	default:
		err.Sent = err.Sent || err.Status >= 500
	}
	return err
}

// asksForHandshake reads the message of a 400. The bare word "session" will not
// do: it is also in a tool's "checkout session failed".
func asksForHandshake(message string, inSession bool) bool {
	return containsAny(message, "mcp-session-id", "no valid session id", "server not initialized", "unsupported protocol version") ||
		inSession && containsAny(message, "invalid session", "unknown session", "missing session", "session not found", "session expired")
}

func parseChallenge(h http.Header) *Challenge {
	challenges, _ := oauthex.ParseWWWAuthenticate(h.Values("WWW-Authenticate"))
	for _, c := range challenges {
		if c.Scheme == "bearer" {
			return &Challenge{
				Error:            c.Params["error"],
				Scopes:           strings.Fields(c.Params["scope"]),
				ResourceMetadata: c.Params["resource_metadata"],
			}
		}
	}
	return &Challenge{}
}

func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(at))
	}
	return 0
}
