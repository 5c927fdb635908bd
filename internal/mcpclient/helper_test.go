package mcpclient

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// received is a request as a hand-written server sees it.
type received struct {
	*http.Request `json:"-"`

	ID     json.RawMessage `json:"id"`
	RPC    string          `json:"method"`
	Params json.RawMessage `json:"params"`
	body   string
}

type handler func(w http.ResponseWriter, r received)

// peer is a hand-written server. Handlers go by JSON-RPC method, or else by HTTP
// method; what has none is answered as the smallest legal server would.
type peer struct {
	*httptest.Server

	mu   sync.Mutex
	seen []received
}

func newPeer(t testing.TB, handlers map[string]handler) *peer {
	p := unstartedPeer(t, handlers)
	p.Start()
	return p
}

func unstartedPeer(t testing.TB, handlers map[string]handler) *peer {
	p := &peer{}
	p.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		r := received{Request: req, RPC: req.Method, body: string(body)}
		_ = json.Unmarshal(body, &r)
		p.mu.Lock()
		p.seen = append(p.seen, r)
		p.mu.Unlock()
		switch h := handlers[r.RPC]; {
		case h != nil:
			h(w, r)
		case r.RPC == "initialize":
			welcome(w, r)
		case r.RPC == "tools/list":
			answer(`{"tools":[{"name":"charge"}]}`)(w, r)
		case r.RPC == "tools/call":
			paid(w, r)
		case r.ID == nil:
			w.WriteHeader(http.StatusNoContent)
		default:
			refuse(200, -32601, "no such method")(w, r)
		}
	}))
	t.Cleanup(p.Close)
	return p
}

func (p *peer) requests(method string) (list []received) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range p.seen {
		if r.RPC == method {
			list = append(list, r)
		}
	}
	return list
}

func (p *peer) connect(t testing.TB, cfg Config) *Client {
	cfg.URL, cfg.HTTPClient = p.URL+cfg.URL, p.Client()
	c := New(cfg)
	t.Cleanup(c.Close)
	return c
}

const (
	paidResult = `{"content":[{"type":"text","text":"paid"}]}`
	paidReply  = `{"jsonrpc":"2.0","id":$ID,"result":` + paidResult + `}`
	sse        = "text/event-stream"
)

var (
	welcome    = answer(`{"protocolVersion":"2024-11-05","capabilities":{"tools":[]},"serverInfo":{"name":"shop","version":1.5}}`)
	discovered = answer(`{"supportedVersions":["2026-07-28"],"capabilities":{}}`)
	paid       = answer(paidResult)
	charge     = Call{Tool: &Tool{Name: "charge"}}
)

// raw writes body with the request's id in place of $ID.
func raw(status int, contentType, body string) handler {
	return func(w http.ResponseWriter, r received) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, strings.ReplaceAll(body, "$ID", string(r.ID)))
	}
}

func answer(result string) handler {
	return raw(200, "application/json", `{"jsonrpc":"2.0","id":$ID,"result":`+result+`}`)
}

func refuse(status, code int, message string) handler {
	return raw(status, "application/json", fmt.Sprintf(`{"jsonrpc":"2.0","id":$ID,"error":{"code":%d,"message":%q}}`, code, message))
}

// inTurn uses each handler once, and then the last one again.
func inTurn(handlers ...handler) handler {
	var mu sync.Mutex
	return func(w http.ResponseWriter, r received) {
		mu.Lock()
		h := handlers[0]
		if len(handlers) > 1 {
			handlers = handlers[1:]
		}
		mu.Unlock()
		h(w, r)
	}
}

func withHeader(name, value string, h handler) handler {
	return func(w http.ResponseWriter, r received) {
		w.Header().Set(name, value)
		h(w, r)
	}
}

// leftOpen keeps the response open after h, until the client leaves.
func leftOpen(h handler) handler {
	return func(w http.ResponseWriter, r received) {
		h(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}
}

func hang(_ http.ResponseWriter, r received) { <-r.Context().Done() }

func hangUp(http.ResponseWriter, received) { panic(http.ErrAbortHandler) }

func wantText(t testing.TB, c *Client, call Call, want string) {
	t.Helper()
	got, err := c.CallTool(t.Context(), call)
	if err != nil || strings.Join(got.Text, "|") != want {
		t.Errorf("CallTool = %q, %v; want %q", got.Text, err, want)
	}
}

func wantError(t *testing.T, err error, step Step, sent bool, phrase string) Error {
	t.Helper()
	e, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("error = %v; want an *Error", err)
	}
	if e.Step != step || e.Sent != sent || !strings.Contains(e.Message, phrase) {
		t.Errorf("error = %v, sent %v; want %s: …%s…, sent %v", e, e.Sent, step, phrase, sent)
	}
	return *e
}

func wantEqual[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v; want %v", what, got, want)
	}
}
