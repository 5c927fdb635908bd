package main

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/mcpcheck"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/sandbox/terminal"
)

var check = command{
	name:     "check",
	operands: "URL",
	summary:  "Test an MCP server and preview a tool's messages; needs no database",
	help: `Connects to an MCP server as Prosa does, lists its tools, and says what is broken
and what could be better. Exits with 1 on a fault, and with 0 if there is only advice.

  prosa check http://localhost:8787/mcp
  prosa check https://example.com/mcp --call get_order --args '{"number": "1042"}'

To keep secrets out of the shell's history:
  PROSA_CHECK_TOKEN    as --token
  PROSA_CHECK_API_KEY  as --api-key
  PROSA_CHECK_HEADERS  as --header, one on each line`,
	define: func(flags *flag.FlagSet) func() error {
		c := newChecker(flags, os.Getenv)
		return func() error {
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
			defer stop()
			return c.run(ctx, os.Stdout)
		}
	},
}

// ownNetworks are where a developer's server may be. Any other address gets the
// rules of production, so a token never crosses the internet over plain http.
var ownNetworks = []netip.Prefix{
	netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128"), netip.MustParsePrefix("0.0.0.0/32"),
	netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("172.16.0.0/12"), netip.MustParsePrefix("192.168.0.0/16"),
	netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("fc00::/7"),
}

type checker struct {
	flags  *flag.FlagSet
	getenv func(string) string

	url, token, apiKey, apiKeyHeader string
	headers                          []string
	timeout                          time.Duration
	tool, arguments                  string
	options                          mcpcheck.Options
	json, verbose                    bool
}

func newChecker(flags *flag.FlagSet, getenv func(string) string) *checker {
	c := &checker{flags: flags, getenv: getenv}
	flags.StringVar(&c.token, "token", "", "a bearer `token`")
	flags.StringVar(&c.apiKey, "api-key", "", "an API `key`")
	flags.StringVar(&c.apiKeyHeader, "api-key-header", "X-API-Key", "the `name` of the header that carries the API key")
	// Checked later, because the flag package would repeat a bad value, secret and all.
	flags.Func("header", "another header, as `'Name: value'`; may be repeated", func(line string) error {
		c.headers = append(c.headers, line)
		return nil
	})
	flags.DurationVar(&c.timeout, "timeout", mcpclient.DefaultTimeout, "how long to wait for the list, and for the call")
	flags.StringVar(&c.tool, "call", "", "really run this `tool` once, and preview what it would send")
	flags.StringVar(&c.arguments, "args", "", "the call's arguments, as a `JSON` object")
	flags.StringVar(&c.options.ContactPhone, "phone", "", "the customer's `number` in the call's context")
	flags.BoolVar(&c.options.ThirdParty, "third-party", false, "call as for someone else's server: no contact, and no result keys")
	flags.BoolVar(&c.json, "json", false, "print everything as JSON")
	flags.BoolVar(&c.verbose, "verbose", false, "show the exchange, with secrets masked")
	return c
}

// run follows a first parse of the flags, which stopped at the URL.
func (c *checker) run(ctx context.Context, out io.Writer) error {
	header, err := c.finishParsing()
	if err != nil {
		return fmt.Errorf(`%w; see "prosa help check"`, err)
	}
	found := c.examine(ctx, header)
	fault := c.fault(found)
	if !c.json {
		found.Show(out, c.verbose)
		return fault
	}
	found.OK = fault == nil
	return errors.Join(fault, writeJSON(out, found))
}

func (c *checker) finishParsing() (http.Header, error) {
	if c.url = c.flags.Arg(0); c.url == "" {
		return nil, errors.New("give the server's URL, such as http://localhost:8787/mcp")
	}
	switch err := c.flags.Parse(c.flags.Args()[1:]); {
	case err != nil:
		return nil, err
	case c.flags.NArg() > 0:
		return nil, errors.New("give one URL, and put quotes around a value that has spaces")
	case c.arguments != "" && c.tool == "":
		return nil, errors.New("--args needs --call")
	case c.timeout <= 0:
		return nil, errors.New("--timeout must be more than zero")
	}
	return c.header()
}

// header lets a flag win over the environment, and a credential over a plain header.
func (c *checker) header() (http.Header, error) {
	lines := slices.AppendSeq([]string{}, strings.Lines(strings.TrimSpace(c.getenv("PROSA_CHECK_HEADERS"))))
	lines = append(lines, c.headers...)
	if token := cmp.Or(c.token, c.getenv("PROSA_CHECK_TOKEN")); token != "" {
		lines = append(lines, "Authorization: Bearer "+strings.TrimPrefix(token, "Bearer "))
	}
	if key := cmp.Or(c.apiKey, c.getenv("PROSA_CHECK_API_KEY")); key != "" {
		lines = append(lines, c.apiKeyHeader+": "+key)
	}
	header := http.Header{}
	for _, line := range lines {
		name, value, found := strings.Cut(strings.TrimSpace(line), ":")
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("a header must be written as 'Name: value', and it and any token or key must be one line")
		}
		header.Set(name, strings.TrimSpace(value))
	}
	return header, nil
}

func (c *checker) examine(ctx context.Context, header http.Header) (found terminal.Check) {
	guard := egress.New(ownNetworks)
	defer guard.Client().CloseIdleConnections()
	if err := guard.CheckURL(ctx, c.url); err != nil {
		return terminal.Check{Report: mcpcheck.Failed(mcpclient.StepAddress, err)}
	}
	if egress.New(nil).CheckURL(ctx, c.url) != nil {
		found.Note = "A hosted Prosa would refuse this address: it needs a public one over https, unless its operator lists the network in PROSA_EGRESS_ALLOW."
	}
	config := mcpclient.Config{URL: c.url, Header: header, HTTPClient: guard.Client(), Timeout: c.timeout, Recorder: &mcpclient.Recorder{}}
	found.Report, found.Tool = mcpcheck.Run(ctx, config), c.tool

	i := slices.IndexFunc(found.Tools, func(tool mcpcheck.Tool) bool { return tool.Name == c.tool && tool.Problem == "" })
	if i < 0 {
		return found
	}
	config.Era = found.Server.Era
	client := mcpclient.New(config)
	defer client.Close()
	preview := mcpcheck.Call(ctx, client.CallTool, &found.Tools[i].Tool, []byte(c.arguments), c.options)
	found.Call = &preview
	found.Record(config.Recorder.Exchanges())
	return found
}

// fault goes to the terminal unfiltered, so it quotes nothing of the server's.
func (c *checker) fault(found terminal.Check) error {
	switch {
	case !found.OK && !c.verbose && !c.json && len(found.Exchanges) > 0:
		return errors.New("the check failed; --verbose shows the exchange")
	case !found.OK:
		return errors.New("the check failed")
	case c.tool != "" && found.Call == nil:
		return fmt.Errorf("the server has no usable tool named %q", c.tool)
	case found.Call != nil && !found.Call.OK:
		return errors.New("the call failed the check")
	case slices.ContainsFunc(found.Tools, func(tool mcpcheck.Tool) bool { return tool.Problem != "" }):
		return errors.New("not every tool can be used")
	}
	return nil
}

// writeJSON also escapes the control characters that JSON allows and a terminal obeys.
func writeJSON(out io.Writer, value any) error {
	encoded, err := json.Marshal(value, jsontext.WithIndent("  "), json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err != nil {
		return err
	}
	var safe strings.Builder
	for _, r := range string(encoded) {
		if r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err = fmt.Fprintln(out, safe.String())
	return err
}
