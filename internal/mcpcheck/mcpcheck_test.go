package mcpcheck_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/mcpcheck"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpservers/mcptest"
)

const phpWarning = "<br />\n<b>Warning</b>:  Undefined variable $total in <b>/srv/mcp.php</b> on line <b>9</b><br />\n"

func run(t *testing.T, url string) mcpcheck.Report {
	t.Helper()
	return mcpcheck.Run(t.Context(), mcpclient.Config{URL: url, HTTPClient: egress.Trusted()})
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func always(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func wantFailure(t *testing.T, report mcpcheck.Report, step mcpclient.Step, hint string) {
	t.Helper()
	if report.OK || report.Step != step || report.Error == "" || !strings.Contains(report.Hint, hint) {
		t.Errorf("got step %q, error %q and hint %q; want step %q and a hint with %q", report.Step, report.Error, report.Hint, step, hint)
	}
}

func TestAWorkingServerIsDescribed(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t, mcptest.Tool("quote", "item"), `{"name":"broken","inputSchema":{"$ref":"nowhere.json"}}`, mcptest.Tool("quote"))
	report := run(t, server.URL)

	want := mcpclient.ServerInfo{Name: "shop", Version: "1", ProtocolVersion: "2025-06-18", Era: mcpclient.EraLegacy}
	if !report.OK || report.Server != want || len(report.Tools) != 3 || len(report.Exchanges) != 3 {
		t.Fatalf("got %+v", report)
	}
	quote := report.Tools[0]
	if quote.Problem != "" || quote.Parameters[0].Name != "item" || quote.Tokens == 0 || quote.Tokens != report.Tokens {
		t.Errorf("got %+v, of %d tokens in all", quote, report.Tokens)
	}
	if broken, twin := report.Tools[1].Problem, report.Tools[2].Problem; !strings.Contains(broken, "nowhere") || !strings.Contains(twin, "same name") {
		t.Errorf("got problems %q and %q", broken, twin)
	}
	if sessions := server.Sessions(); sessions.Ended != sessions.Opened {
		t.Errorf("a session was left open: %+v", sessions)
	}
}

func TestABadReplyNamesItsStepAndRemedy(t *testing.T) {
	t.Parallel()
	const initialize = mcpclient.StepInitialize
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		step    mcpclient.Step
		hint    string
	}{
		"wrong path":   {always(404, "<html><h1>Not Found</h1></html>"), initialize, "at this path"},
		"home page":    {always(200, "<!doctype html><h1>Loja</h1>"), initialize, "web page"},
		"GET only":     {always(405, ""), initialize, "by POST"},
		"CSRF":         {always(419, "Page Expired"), initialize, "CSRF"},
		"crash":        {always(500, ""), initialize, "its log"},
		"proxy":        {always(502, "Bad Gateway"), initialize, "behind it"},
		"PHP error":    {always(200, "<b>Fatal error</b>:  Uncaught Error\n#0 {main}"), initialize, "display_errors"},
		"REST API":     {always(200, `{"status":"up"}`), initialize, "jsonrpc"},
		"no handshake": {always(200, `{"error":{"code":-32601,"message":"what?"}}`), initialize, "must answer initialize"},
		"no list":      {always(200, `{"result":{}}`), mcpclient.StepList, "Answer tools/list"},
		"no token":     {always(401, ""), mcpclient.StepAuth, "bearer token or API key"},
		"bot filter":   {always(403, "Just a moment"), mcpclient.StepAuth, "bot filter"},
		"hangs up":     {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, initialize, "closed the connection"},
		"OAuth": {func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="http://`+r.Host+`/resource"`)
			w.WriteHeader(http.StatusUnauthorized)
		}, mcpclient.StepAuth, "OAuth"},
		"old transport": {func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost {
				w.WriteHeader(http.StatusMethodNotAllowed)
			}
			fmt.Fprint(w, "event: endpoint\ndata: /messages\n\n")
		}, initialize, "Streamable HTTP"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := run(t, serve(t, test.handler))
			wantFailure(t, report, test.step, test.hint)
			if len(report.Exchanges) == 0 {
				t.Error("the exchange is missing")
			}
		})
	}
}

func TestAnUnreachableServerNamesItsStepAndRemedy(t *testing.T) {
	t.Parallel()
	plain := serve(t, always(200, ""))
	failing := func(err error) mcpclient.Config {
		dial := func(context.Context, string, string) (net.Conn, error) { return nil, err }
		return mcpclient.Config{URL: plain, HTTPClient: &http.Client{Transport: &http.Transport{DialContext: dial}}}
	}
	wantFailure(t, mcpcheck.Run(t.Context(), failing(&net.DNSError{Name: "shop.test", Err: "no such host"})), mcpclient.StepDNS, "DNS record")
	wantFailure(t, mcpcheck.Run(t.Context(), failing(net.ErrClosed)), mcpclient.StepConnect, "is running")
	wantFailure(t, mcpcheck.Run(t.Context(), mcpclient.Config{URL: plain, HTTPClient: egress.New(nil).Client()}), mcpclient.StepAddress, "public address")
	wantFailure(t, run(t, strings.Replace(plain, "http:", "https:", 1)), mcpclient.StepTLS, "speaks HTTPS")
	wantFailure(t, run(t, serve(t, http.RedirectHandler(plain, http.StatusTemporaryRedirect).ServeHTTP)), mcpclient.StepAddress, "redirect")

	selfSigned := httptest.NewUnstartedServer(always(200, ""))
	selfSigned.Config.ErrorLog = log.New(io.Discard, "", 0)
	selfSigned.StartTLS()
	t.Cleanup(selfSigned.Close)
	wantFailure(t, run(t, selfSigned.URL), mcpclient.StepTLS, "certificate")
}

func TestAServerThatHangsTimesOut(t *testing.T) {
	t.Parallel()
	url := serve(t, func(http.ResponseWriter, *http.Request) { <-t.Context().Done() })
	report := mcpcheck.Run(t.Context(), mcpclient.Config{URL: url, HTTPClient: egress.Trusted(), Timeout: time.Second})
	wantFailure(t, report, mcpclient.StepInitialize, "time-out")
}

func TestSecretsAreMasked(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t)
	server.Fail(http.StatusUnauthorized)
	report := mcpcheck.Run(t.Context(), mcpclient.Config{URL: server.URL + "?key=query-secret", HTTPClient: egress.Trusted(),
		Header: http.Header{"Authorization": {"Bearer header-secret"}}})
	encoded, err := json.Marshal(report)
	if text := string(encoded); err != nil || strings.Contains(text, "-secret") || !strings.Contains(text, "[redacted]") || strings.Contains(text, "null") {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestOnlyTextBeforeTheJSONIsStray(t *testing.T) {
	t.Parallel()
	for before, stray := range map[string]bool{phpWarning: true, "debug 1\n": true, "": false, "\uFEFF\n": false, "event: message\ndata: ": false} {
		report := run(t, serve(t, always(200, before+`{"result":{"tools":[`+mcptest.Tool("quote")+`]}}`)))
		report.Record(report.Exchanges)
		if want := map[bool]string{true: mcpcheck.AdviceStrayOutput}[stray]; !report.OK || codes(report.Advice) != want {
			t.Errorf("after %q: error %q and advice %+v", before, report.Error, report.Advice)
		}
	}
}
