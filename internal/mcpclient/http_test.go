package mcpclient

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prosahq/prosa/internal/egress"
)

func TestFailureBeforeAConnectionNamesItsStep(t *testing.T) {
	t.Parallel()
	p := unstartedPeer(t, nil)
	p.Config.ErrorLog = log.New(io.Discard, "", 0)
	p.StartTLS()
	failing := func(err error) *http.Client {
		return &http.Client{Transport: &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return nil, err }}}
	}
	for step, client := range map[Step]*http.Client{
		StepDNS:     failing(&net.DNSError{Name: "shop.test", Err: "no such host"}),
		StepConnect: failing(errors.New("connection refused")),
		StepTLS:     {Transport: &http.Transport{}},
		StepAddress: egress.New(nil).Client(),
	} {
		_, err := New(Config{URL: p.URL + "/?key=hunter2", HTTPClient: client}).CallTool(t.Context(), charge)
		wantError(t, err, step, false, "")
		wantEqual(t, "leaks the query", strings.Contains(err.Error(), "key="), false)
	}
	_, err := New(Config{URL: "shop.test/mcp", HTTPClient: p.Client()}).ListTools(t.Context())
	wantError(t, err, StepAddress, false, "not a valid")
}

func TestConnectionIsReused(t *testing.T) {
	t.Parallel()
	finish := make(chan struct{})
	lateEnd := func(w http.ResponseWriter, r received) {
		raw(200, sse, "data: "+paidReply+"\n\n")(w, r)
		_ = http.NewResponseController(w).Flush()
		<-finish
	}
	p := newPeer(t, map[string]handler{"tools/call": inTurn(paid, lateEnd, paid)})
	c := p.connect(t, Config{})
	wantText(t, c, charge, "paid")
	idle := make(chan error, 1)
	_, err := c.CallTool(httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{PutIdleConn: func(err error) { idle <- err }}), charge)
	close(finish)
	wantEqual(t, "error", errors.Join(err, <-idle), nil)
	wantText(t, c, charge, "paid")
	for _, r := range p.requests("tools/call") {
		wantEqual(t, "connection", r.RemoteAddr, p.requests("initialize")[0].RemoteAddr)
	}
}

func TestCallsGoWhereTheOpeningWasRedirected(t *testing.T) {
	t.Parallel()
	p := newPeer(t, map[string]handler{"initialize": inTurn(withHeader("Location", "/mcp/", raw(307, "", "")), welcome)})
	wantText(t, p.connect(t, Config{URL: "/mcp"}), charge, "paid")
	wantEqual(t, "path", p.requests("tools/call")[0].URL.Path, "/mcp/")
}

// Of HTTP/2's stream errors, only REFUSED_STREAM says that nothing ran.
func TestHTTP2StreamErrors(t *testing.T) {
	t.Parallel()
	const protocolError, refusedStream = 1, 7
	for code, wantPosts := range map[uint32]int32{protocolError: 1, refusedStream: 1 + maxUnprocessed} {
		var posts atomic.Int32
		p := unstartedPeer(t, nil)
		p.EnableHTTP2 = true
		p.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){
			"h2": func(_ *http.Server, conn *tls.Conn, _ http.Handler) { resetStreams(conn, code, &posts) },
		}
		p.StartTLS()
		c := p.connect(t, Config{})
		link, _ := newHTTPLink(c)
		_, err := link.send(t.Context(), (&request{method: methodCall}).encode(1, ServerInfo{}))
		wantEqual(t, "sent", err.Sent, code == protocolError)
		wantEqual(t, "posts", posts.Load(), wantPosts)
	}
}

// resetStreams answers each complete HTTP/2 request with RST_STREAM.
func resetStreams(conn net.Conn, code uint32, count *atomic.Int32) {
	const data, reset, settings, endStream = 0, 3, 4, 1
	_, _ = io.CopyN(io.Discard, conn, int64(len("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")))
	_, _ = conn.Write([]byte{0, 0, 0, settings, 0, 0, 0, 0, 0})
	for head := make([]byte, 9); ; {
		if _, err := io.ReadFull(conn, head); err != nil {
			return
		}
		_, _ = io.CopyN(io.Discard, conn, int64(binary.BigEndian.Uint32(head)>>8))
		if head[3] == data && head[4]&endStream != 0 {
			count.Add(1)
			_, _ = conn.Write(binary.BigEndian.AppendUint32(append([]byte{0, 0, 4, reset, 0}, head[5:]...), code))
		}
	}
}

func TestStreamIsResumedByGET(t *testing.T) {
	t.Parallel()
	cut := raw(200, sse, "retry: 1\nid: e1\ndata:\n\nid: e2\ndata: {\"id\":")
	p := newPeer(t, map[string]handler{
		"initialize": withHeader(sessionHeader, "s", welcome),
		"tools/call": cut,
		"GET": inTurn(raw(503, "", ""), raw(200, sse, "id: e3\n\n"),
			raw(200, sse, `data: {"id":2,"result":`+paidResult+"}\n\n"), raw(404, "", "")),
	})
	c := p.connect(t, Config{})
	wantText(t, c, charge, "paid")
	for i, want := range []string{"e1", "e1", "e3"} {
		wantEqual(t, "Last-Event-ID", p.requests("GET")[i].Header.Get("Last-Event-ID"), want)
	}
	// A session lost after the call was accepted is no reason to post it again.
	_, err := c.CallTool(t.Context(), charge)
	wantError(t, err, StepCall, true, "could not be resumed")
	wantEqual(t, "calls", len(p.requests("tools/call")), 2)
}

func TestServerRequestsAreAnswered(t *testing.T) {
	t.Parallel()
	p := newPeer(t, map[string]handler{"tools/call": raw(200, sse,
		"data: {\"id\":$ID,\"method\":\"ping\"}\n\ndata: {\"id\":\"a\",\"method\":\"roots/list\"}\n\ndata: "+paidReply+"\n\n")})
	wantText(t, p.connect(t, Config{}), charge, "paid")
	answers := p.requests("POST")
	wantEqual(t, "ping", answers[0].body, `{"jsonrpc":"2.0","id":2,"result":{}}`)
	wantEqual(t, "other", strings.Contains(answers[1].body, `"id":"a","error":{"code":-32601`), true)
}

func TestToken(t *testing.T) {
	t.Parallel()
	challenge := withHeader("WWW-Authenticate", `Bearer scope="a b", resource_metadata="https://shop.test/meta"`, raw(401, "", "bad token-old"))
	errRevoked := errors.New("revoked")
	for name, tt := range map[string]struct {
		fresh string
		err   error
		calls int
	}{"fresh": {"token-new", nil, 2}, "also refused": {"token-bad", nil, 2}, "same": {"token-old", nil, 1}, "none": {"", errRevoked, 1}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPeer(t, map[string]handler{"tools/call": func(w http.ResponseWriter, r received) {
				if r.Header.Get("Authorization") == "Bearer token-new" {
					paid(w, r)
				} else {
					challenge(w, r)
				}
			}})
			_, err := p.connect(t, Config{Token: func(_ context.Context, rejected string) (string, error) {
				if rejected == "token-old" {
					return tt.fresh, tt.err
				}
				return "token-old", nil
			}}).CallTool(t.Context(), charge)
			wantEqual(t, "calls", len(p.requests("tools/call")), tt.calls)
			if name == "fresh" {
				wantEqual(t, "error", err, nil)
				return
			}
			e := wantError(t, err, StepAuth, false, "")
			wantEqual(t, "needs sign-in", e.NeedsSignIn(), true)
			wantEqual(t, "challenge", fmt.Sprint(*e.Challenge), "{ [a b] https://shop.test/meta}")
			wantEqual(t, "is the hook's error", errors.Is(err, errRevoked), tt.err != nil)
			wantEqual(t, "leaks the token", strings.Contains(e.Message, "token-old"), false)
		})
	}
}

func TestEchoedSecretsAreMasked(t *testing.T) {
	t.Parallel()
	echo := func(r received) string {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		return fmt.Sprint(token, " ", strings.ReplaceAll(token, "/", `\/`), " ", r.URL, " ", r.URL.Query(), r.Header[sessionHeader])
	}
	p := newPeer(t, map[string]handler{
		"initialize": withHeader(sessionHeader, "SECRET-session", withHeader("Set-Cookie", "SECRET", welcome)),
		"tools/call": inTurn(
			func(w http.ResponseWriter, r received) { raw(500, "", echo(r))(w, r) },
			func(w http.ResponseWriter, r received) { raw(200, "", strings.Repeat("x", 192)+echo(r))(w, r) },
			func(w http.ResponseWriter, r received) { refuse(200, -32000, r.URL.String())(w, r) },
			func(w http.ResponseWriter, r received) {
				answer(fmt.Sprintf(`{"isError":true,"content":%[1]q,"structuredContent":{"url":%[1]q}}`, r.URL))(w, r)
			}),
	})
	var recorder Recorder
	c := p.connect(t, Config{URL: "/mcp?key=SECRET%20query", Header: http.Header{"Authorization": {"Bearer SECRET/token"}}, Recorder: &recorder})
	for range 4 {
		result, err := c.CallTool(t.Context(), charge)
		shown, _ := json.Marshal([]any{result, err})
		if strings.Contains(string(shown), "SECRET") || !strings.Contains(string(shown), "[redac") {
			t.Errorf("shown: %s", shown)
		}
	}
	exchanges := recorder.Exchanges()
	if shown := fmt.Sprint(exchanges); strings.Contains(shown, "SECRET") {
		t.Errorf("recorded: %s", shown)
	}
	wantEqual(t, "exchanges", len(exchanges), 6)
	first := exchanges[0]
	wantEqual(t, "first", fmt.Sprint(first.Method, " ", first.Target, " ", first.Status), "initialize POST "+p.URL+"/mcp 200")
	wantEqual(t, "has both bodies", strings.Contains(first.Request, "clientInfo") && strings.Contains(first.Response, "shop"), true)
}
