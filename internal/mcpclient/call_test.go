package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestCallReadsOddReplies(t *testing.T) {
	t.Parallel()
	for name, h := range map[string]handler{
		"plain":             paid,
		"wrong type":        raw(200, "text/html", paidReply),
		"BOM":               raw(200, "application/json", "\uFEFF"+paidReply),
		"PHP warning":       raw(200, "text/html", "<b>Warning</b>: in {main} on line 3\n"+paidReply+"<!-- 3 ms -->"),
		"id as a string":    raw(200, "", `{"id":"$ID","result":`+paidResult+`,"error":null}`),
		"no id":             raw(200, "", `{"result":`+paidResult+`}`),
		"batch of one":      raw(200, "", "["+paidReply+"]"),
		"content as string": answer(`{"content":"paid"}`),
		"lone block":        answer(`{"content":{"text":"paid"},"structuredContent":[]}`),
		"JSON as a stream":  raw(200, sse, paidReply),
		"stream as JSON":    raw(200, "application/json", "data: "+paidReply+"\n\n"),
		"unfinished event":  raw(200, sse, "event: message\ndata:"+paidReply),
		"stream left open":  leftOpen(raw(200, sse, "\uFEFFdata: "+paidReply+"\r\r")),
		"noisy stream": raw(200, sse, ": hi\n\nid: 1\ndata:\n\nevent: other\ndata: {\"id\":$ID,\"result\":{}}\n\ndata: oops\n\n"+
			"data: {\"method\":\"notifications/progress\"}\n\ndata: {\"id\":999,\"result\":{}}\n\ndata: "+paidReply+"\n\n"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantText(t, newPeer(t, map[string]handler{"tools/call": h}).connect(t, Config{}), charge, "paid")
		})
	}
}

func TestBadReplyFailsOneCallAndIsNotRepeated(t *testing.T) {
	t.Parallel()
	big := strings.Repeat("x", 20_000)
	for name, tt := range map[string]struct {
		reply  handler
		sent   bool
		phrase string
	}{
		"hang-up":           {hangUp, true, "connection broke"},
		"cut body":          {withHeader("Content-Length", "500", raw(200, "", `{"id":`)), true, "broke off"},
		"cut JSON":          {raw(200, "", `{"id":$ID,"result":{"a":{"result":{}}`), true, "not valid JSON"},
		"page":              {raw(200, "text/html", "<h1>Fatal error</h1>"), true, "Fatal error"},
		"empty":             {raw(202, "", ""), true, "empty body"},
		"no result":         {raw(200, "", `{"ok":true}`), true, "neither"},
		"another's reply":   {raw(200, "", `{"id":77,"result":{}}`), true, "id 77"},
		"oversized":         {answer(`"` + big + `"`), true, "10000 bytes"},
		"oversized stream":  {raw(200, sse, "id: 1\n\ndata: "+big), true, "10000 bytes"},
		"stream ends":       {raw(200, sse, ": bye\n\n"), true, "ended before"},
		"garbled event":     {raw(200, sse, "id: 1\ndata: {\"id\":\n\n"), true, "not valid JSON"},
		"500":               {refuse(500, -32602, "oops"), true, "HTTP 500"},
		"524":               {raw(524, "text/html", "timeout"), true, "HTTP 524: timeout"},
		"tool threw":        {refuse(200, -32603, "boom"), true, "boom"},
		"tool's 400":        {refuse(400, -32000, "checkout session failed"), true, "checkout"},
		"tool's 404":        {refuse(404, -32004, "no such order"), true, "no such order"},
		"error as a string": {raw(200, "", `{"id":null,"error":"boom"}`), true, "boom"},
		"bad output":        {refuse(200, -32602, "Output validation error"), true, "Output"},
		"303":               {withHeader("Location", "/done", raw(303, "", "")), true, "redirects"},
		"unknown kind":      {answer(`{"resultType":"later"}`), true, "later"},
		"elicitation":       {answer(`{"resultType":"input_required","inputRequests":{"a":{}}}`), true, "elicitation"},
		"unknown tool":      {refuse(200, -32602, "unknown tool"), false, "unknown tool"},
		"429":               {raw(429, "", ""), false, "HTTP 429"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPeer(t, map[string]handler{
				"initialize": withHeader(sessionHeader, "session-1", welcome),
				"tools/call": inTurn(paid, tt.reply, paid),
			})
			// On a reused connection, this header invites net/http to post again.
			c := p.connect(t, Config{MaxResponseBytes: 10_000, Header: http.Header{"Idempotency-Key": {"k"}}})
			wantText(t, c, charge, "paid")
			_, err := c.CallTool(t.Context(), charge)
			wantError(t, err, StepCall, tt.sent, tt.phrase)
			wantText(t, c, charge, "paid")
			wantEqual(t, "calls", len(p.requests("tools/call")), 3)
			wantEqual(t, "handshakes", len(p.requests("initialize")), 1)
		})
	}
}

func TestCallSendsArgumentsAsWritten(t *testing.T) {
	t.Parallel()
	p := newPeer(t, nil)
	c := p.connect(t, Config{})
	wantText(t, c, Call{
		Tool:      charge.Tool,
		Arguments: json.RawMessage("{\"z\": 12345678901234567891,\n\"a\": 1.50}"),
		Meta:      map[string]json.RawMessage{"prosa/context": json.RawMessage(`{"mode":"live"}`)},
	}, "paid")
	wantEqual(t, "params", string(p.requests("tools/call")[0].Params),
		`{"name":"charge","arguments":{"z":12345678901234567891,"a":1.50},"_meta":{"prosa/context":{"mode":"live"}}}`)

	for _, bad := range []string{`[]`, `{"a":`, `{},"name":"refund"`} {
		_, err := c.CallTool(t.Context(), Call{Tool: charge.Tool, Arguments: json.RawMessage(bad)})
		wantError(t, err, StepCall, false, "arguments are not")
	}
}

func TestResults(t *testing.T) {
	t.Parallel()
	for result, want := range map[string]string{
		`{"content":[],"structuredContent":{"z":12345678901234567891,"a":1}}`: `{"structured":{"z":12345678901234567891,"a":1}}`,
		`{"content":[{"type":"text","text":"no"}],"isError":"true"}`:          `{"text":["no"],"types":["text"],"is_error":true}`,
		`{"content":[{"type":"text","text":{"total":5}}]}`:                    `{"text":["{\"total\":5}"],"types":["text"]}`,
		"{\"content\":[\"S\xe3o\"],\"structuredContent\":null}":               "{\"text\":[\"S\uFFFDo\"],\"types\":[\"text\"]}",
		`{"status":"shipped"}`: `{"structured":{"status":"shipped"}}`,
		`{"content":[]}`:       `{}`,
		`[]`:                   `{}`,
		`{"content":[{"type":"image","data":"AAAAAA==","mimeType":"image/png"},{"type":"hologram"}]}`:   `{"text":["[image: image/png, 4 bytes]","[unsupported content: hologram]"],"types":["image","hologram"]}`,
		`{"content":[{"type":"resource_link","uri":"doc://1","name":"bill"}]}`:                          `{"text":["[link: bill, doc://1]"],"types":["resource_link"]}`,
		`{"content":[{"type":"resource","resource":{"uri":"doc://1","text":"hello"}}]}`:                 `{"text":["[resource: doc://1]\nhello"],"types":["resource"]}`,
		`{"content":[{"type":"resource","resource":{"uri":"doc://1","blob":"AAAA","mimeType":"a/b"}}]}`: `{"text":["[file: doc://1, a/b, 3 bytes]"],"types":["resource"]}`,
	} {
		got, err := newPeer(t, map[string]handler{"tools/call": answer(result)}).connect(t, Config{}).CallTool(t.Context(), charge)
		encoded, _ := json.Marshal(got)
		if err != nil || string(encoded) != want {
			t.Errorf("%s\n got %s, %v\nwant %s", result, encoded, err, want)
		}
	}
}

func TestGivingUpCancelsTheCall(t *testing.T) {
	t.Parallel()
	ctx, giveUp := context.WithCancel(t.Context())
	cancelled := make(chan string, 1)
	p := newPeer(t, map[string]handler{
		"tools/call":              func(w http.ResponseWriter, r received) { giveUp(); hang(w, r) },
		"notifications/cancelled": func(_ http.ResponseWriter, r received) { cancelled <- string(r.Params) },
	})
	_, err := p.connect(t, Config{}).CallTool(ctx, charge)
	wantError(t, err, StepCall, true, "cancelled")
	if got := <-cancelled; !strings.Contains(got, fmt.Sprintf(`"requestId":%s,`, p.requests("tools/call")[0].ID)) {
		t.Errorf("cancellation = %s", got)
	}
}

func TestTimeoutCoversTheBody(t *testing.T) {
	t.Parallel()
	for _, h := range []handler{hang, leftOpen(raw(200, "", `{"id":$ID,"res`)), leftOpen(raw(200, sse, ": working\n\n"))} {
		c := newPeer(t, map[string]handler{"tools/call": inTurn(paid, h)}).connect(t, Config{})
		wantText(t, c, charge, "paid")
		c.cfg.Timeout = 300 * time.Millisecond
		_, err := c.CallTool(t.Context(), charge)
		wantError(t, err, StepCall, true, "timed out")
		wantEqual(t, "is DeadlineExceeded", errors.Is(err, context.DeadlineExceeded), true)
	}
}

func TestRequestStateIsEchoed(t *testing.T) {
	t.Parallel()
	again := answer(`{"resultType":"input_required","requestState":"step \"2\""}`)
	p := newPeer(t, map[string]handler{"server/discover": discovered, "tools/call": inTurn(again, paid, again)})
	c := p.connect(t, Config{Era: EraModern})
	wantText(t, c, charge, "paid")
	if got := p.requests("tools/call")[1].body; !strings.Contains(got, `"requestState":"step \"2\""`) {
		t.Errorf("second round = %s", got)
	}
	_, err := c.CallTool(t.Context(), charge)
	wantError(t, err, StepCall, true, "8 rounds")
}

func BenchmarkCallTool(b *testing.B) {
	c := newPeer(b, nil).connect(b, Config{})
	b.ReportAllocs()
	for b.Loop() {
		if _, err := c.CallTool(b.Context(), charge); err != nil {
			b.Fatal(err)
		}
	}
}
