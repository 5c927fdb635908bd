package main

import (
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/mcpservers/mcptest"
)

func runCheck(t *testing.T, environment map[string]string, args ...string) (string, error) {
	t.Helper()
	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	c := newChecker(flags, func(name string) string { return environment[name] })
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := c.run(t.Context(), &out)
	return out.String(), err
}

// offering starts a server whose one tool, offer, always answers with result.
func offering(t *testing.T, result string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		answer := `{"tools":[` + mcptest.Tool("offer", "item") + `]}`
		if gjson.GetBytes(body, "method").Str == "tools/call" {
			answer = `{"structuredContent":` + result + `}`
		}
		_, _ = io.WriteString(w, `{"result":`+answer+`}`)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestCheckFailsOnAFaultAndNotOnAdvice(t *testing.T) {
	t.Parallel()
	buttons := func(title string) string {
		return offering(t, `{"atalia":{"tags":"lead","send":{"type":"buttons","text":"Quer?","buttons":[{"id":"y","title":"`+title+`"}]}}}`)
	}
	good, tooLong := buttons("Sim"), buttons(strings.Repeat("m", 21))
	missing := mcptest.New(t)
	missing.Fail(http.StatusNotFound)
	unusable := mcptest.New(t, mcptest.Tool("fine"), `{"name":"odd","inputSchema":"text"}`)

	for _, test := range []struct {
		args  []string
		fault string
		shows []string
	}{
		{[]string{good}, "", []string{"✓ offer", "item?: string", "[missing_description]", "hosted Prosa would refuse"}},
		{[]string{"--call", "offer", good, "--args", `{"item":"pão"}`}, "", []string{"│ Quer?", "[1] Sim", "tag lead", "nothing was sent"}},
		{[]string{good, "--call", "offer", "--third-party"}, "", []string{"ignored the server is a third party's"}},
		{[]string{tooLong, "--call", "offer"}, "the call failed", []string{"send.buttons[0].title", "limit 20"}},
		{[]string{good, "--call", "offer", "--args", `{"item":1}`}, "the call failed", []string{"arguments step"}},
		{[]string{good, "--call", "ofer"}, `no usable tool named "ofer"`, []string{"✓ offer"}},
		{[]string{unusable.URL}, "not every tool", []string{"✓ fine", "✗ odd"}},
		{[]string{missing.URL}, "--verbose", []string{"initialize step", "HTTP 404", "at this path"}},
		{[]string{strings.TrimPrefix(good, "http://")}, "the check failed", []string{"address step"}},
		{nil, "give the server's URL", nil},
		{[]string{good, good}, "give one URL", nil},
		{[]string{good, "--args", "{}"}, "needs --call", nil},
		{[]string{good, "--colour"}, "-colour", nil},
		{[]string{good, "--header", "no-colon"}, "Name: value", nil},
	} {
		out, err := runCheck(t, nil, test.args...)
		if (err == nil) != (test.fault == "") || err != nil && !strings.Contains(err.Error(), test.fault) {
			t.Errorf("%q: got error %v, want %q", test.args, err, test.fault)
		}
		for _, text := range test.shows {
			if !strings.Contains(out, text) {
				t.Errorf("%q: %q is missing from:\n%s", test.args, text, out)
			}
		}
	}
}

func TestCheckAsJSON(t *testing.T) {
	t.Parallel()
	out, err := runCheck(t, nil, offering(t, `{"atalia":{"send":[{"type":"text","text":"Oi"},{"type":"link"}]}}`), "--json", "--call", "offer")
	got := gjson.Get(out, `[ok,tools.0.name,call.effects.send.0.text,call.ok,exchanges.#(method=="tools/call")#|#]|@ugly`).Raw
	if err == nil || !gjson.Valid(out) || got != `[false,"offer","Oi",false,1]` {
		t.Errorf("got %v and %s from %s", err, got, out)
	}
}

func TestCheckSendsCredentialsAndNeverShowsThem(t *testing.T) {
	t.Parallel()
	server := mcptest.New(t)
	server.Fail(http.StatusUnauthorized)
	environment := map[string]string{"PROSA_CHECK_TOKEN": "one-secret", "PROSA_CHECK_API_KEY": "old-secret", "PROSA_CHECK_HEADERS": "X-Shop: two-secret\nX-Till: old-secret\n"}
	for _, format := range []string{"--verbose", "--json"} {
		out, err := runCheck(t, environment, format, server.URL+"?key=five-secret", "--api-key", "three-secret", "--header", "X-Till: four-secret")
		if err == nil || strings.Contains(out+err.Error(), "-secret") || !strings.Contains(out, "X-Till") {
			t.Errorf("got %v and:\n%s", err, out)
		}
	}
	for name, want := range map[string]string{"Authorization": "Bearer one-secret", "X-Shop": "two-secret", "X-API-Key": "three-secret", "X-Till": "four-secret"} {
		if got := server.Last().Header.Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestAServerCannotControlTheTerminal(t *testing.T) {
	t.Parallel()
	const hostile = `\u001b[2J\r` + "\u009b1m\u202e\x7f"
	listing := mcptest.New(t, `{"name":"`+hostile+`","inputSchema":{"properties":{"`+hostile+`":{}}}}`, `{"name":"b","inputSchema":{"$ref":"`+hostile+`"}}`)
	calling := offering(t, `{"note":"`+hostile+`","atalia":{"send":{"type":"text","text":"`+hostile+`"},"status":"`+hostile+`"}}`)
	for _, args := range [][]string{{listing.URL}, {calling, "--call", "offer"}} {
		for _, format := range []string{"--verbose", "--json"} {
			out, err := runCheck(t, nil, append(args, format)...)
			if err == nil || !strings.Contains(out, "[2J") || format == "--json" && !gjson.Valid(out) {
				t.Fatalf("got %v and:\n%s", err, out)
			}
			if strings.ContainsFunc(out+err.Error(), func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
				t.Errorf("a control character got through: %q", out)
			}
		}
	}
}
