package mcpclient

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestHandshakeAndEnd(t *testing.T) {
	t.Parallel()
	p := newPeer(t, map[string]handler{"initialize": withHeader(sessionHeader, "session-1", welcome)})
	c := p.connect(t, Config{Header: http.Header{"x-api-key": {"k"}}})
	list, err := c.ListTools(t.Context())
	wantEqual(t, "error", err, nil)
	wantEqual(t, "server", list.Server, ServerInfo{Name: "shop", Version: "1.5", ProtocolVersion: "2024-11-05", Era: EraLegacy})
	c.Close()
	for _, method := range []string{"notifications/initialized", "tools/list", "DELETE"} {
		h := p.requests(method)[0].Header
		wantEqual(t, method, fmt.Sprint(h[sessionHeader], h["Mcp-Protocol-Version"], h["X-Api-Key"], h[replayHeader]), "[session-1] [2024-11-05] [k] []")
	}
	wantEqual(t, "requests", len(p.seen), 4)
	_, err = c.CallTool(t.Context(), charge)
	wantError(t, err, StepConnect, false, "closed")
}

func TestCloseLetsCallsFinish(t *testing.T) {
	t.Parallel()
	client, ended := make(chan *Client, 1), make(chan struct{})
	p := newPeer(t, map[string]handler{
		"initialize": withHeader(sessionHeader, "session-1", welcome),
		"tools/call": func(w http.ResponseWriter, r received) { (<-client).Close(); paid(w, r) },
		"DELETE":     func(http.ResponseWriter, received) { close(ended) },
	})
	c := p.connect(t, Config{})
	client <- c
	wantText(t, c, charge, "paid")
	<-ended
}

func TestExpiredSessionIsRenewedOnceForAll(t *testing.T) {
	t.Parallel()
	for name, gone := range map[string]handler{
		"404":      raw(404, "", ""),
		"404 JSON": refuse(404, -32001, "Session not found"),
		"400":      refuse(400, -32000, "Bad Request: No valid session ID provided"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var ran atomic.Int32
			p := newPeer(t, map[string]handler{
				"initialize": inTurn(withHeader(sessionHeader, "old", welcome), withHeader(sessionHeader, "new", welcome)),
				"tools/call": func(w http.ResponseWriter, r received) {
					if r.Header.Get(sessionHeader) == "old" {
						gone(w, r)
						return
					}
					ran.Add(1)
					paid(w, r)
				},
			})
			c := p.connect(t, Config{})
			var calls sync.WaitGroup
			for range 20 {
				calls.Go(func() { wantText(t, c, charge, "paid") })
			}
			calls.Wait()
			wantEqual(t, "runs", ran.Load(), 20)
			wantEqual(t, "handshakes", len(p.requests("initialize")), 2)
			wantEqual(t, "session of the second", p.requests("initialize")[1].Header.Get(sessionHeader), "")
		})
	}
}

func TestRenewalDoesNotLoop(t *testing.T) {
	t.Parallel()
	p := newPeer(t, map[string]handler{"initialize": withHeader(sessionHeader, "s", welcome), "tools/call": raw(404, "", "")})
	_, err := p.connect(t, Config{}).CallTool(t.Context(), charge)
	wantError(t, err, StepCall, false, "404")
	wantEqual(t, "calls", len(p.requests("tools/call")), 2)
}

func TestEraIsFoundOut(t *testing.T) {
	t.Parallel()
	tooOld := refuse(400, codeUnsupportedVersion, "unsupported")
	for name, tt := range map[string]struct {
		remembered, want Era
		handlers         map[string]handler
	}{
		"modern only":       {"", EraModern, map[string]handler{"initialize": tooOld, "server/discover": discovered}},
		"both":              {"", EraLegacy, map[string]handler{"server/discover": discovered}},
		"remembered":        {EraModern, EraModern, map[string]handler{"server/discover": discovered}},
		"remembered, wrong": {EraModern, EraLegacy, nil},
		"discover throws":   {EraModern, EraLegacy, map[string]handler{"server/discover": raw(500, "", "")}},
		"upgraded meanwhile": {"", EraModern, map[string]handler{
			"initialize": inTurn(welcome, tooOld), "server/discover": discovered, "tools/list": inTurn(tooOld, answer(`{"tools":[]}`)),
		}},
		"notification refused": {"", EraLegacy, map[string]handler{"notifications/initialized": raw(500, "", "")}},
		"empty greeting":       {"", EraLegacy, map[string]handler{"initialize": answer(`{"serverInfo":[],"_meta":[]}`)}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			list, err := newPeer(t, tt.handlers).connect(t, Config{Era: tt.remembered}).ListTools(t.Context())
			wantEqual(t, "error", err, nil)
			wantEqual(t, "era", list.Server.Era, tt.want)
		})
	}
}

func TestFailedHandshake(t *testing.T) {
	t.Parallel()
	notAllowed := raw(405, "", "")
	for phrase, handlers := range map[string]map[string]handler{
		"HTTP 500":       {"initialize": raw(500, "", "")},
		"Welcome":        {"initialize": raw(200, "text/html", "<h1>Welcome</h1>")},
		"not today":      {"initialize": refuse(200, -32000, "not today")},
		"2031-01-01":     {"initialize": notAllowed, "server/discover": answer(`{"supportedVersions":["2031-01-01"]}`)},
		"HTTP+SSE":       {"initialize": notAllowed, "server/discover": notAllowed, "GET": leftOpen(raw(200, sse, "event: endpoint\ndata: /messages\n\n"))},
		"timed out wait": {"initialize": hang},
	} {
		t.Run(phrase, func(t *testing.T) {
			t.Parallel()
			p := newPeer(t, handlers)
			_, err := p.connect(t, Config{Timeout: 2 * time.Second}).CallTool(t.Context(), charge)
			wantError(t, err, StepInitialize, false, phrase)
			wantEqual(t, "calls", len(p.requests("tools/call")), 0)
		})
	}
}

func TestFailedHandshakeIsTriedAgain(t *testing.T) {
	t.Parallel()
	c := newPeer(t, map[string]handler{"initialize": inTurn(withHeader("Retry-After", "7", raw(503, "", "")), welcome)}).connect(t, Config{})
	_, err := c.CallTool(t.Context(), charge)
	wantEqual(t, "RetryAfter", wantError(t, err, StepInitialize, false, "503").RetryAfter, 7*time.Second)
	wantText(t, c, charge, "paid")
}
