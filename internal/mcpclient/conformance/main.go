// Command conformance lets the official MCP conformance suite drive mcpclient.
// scripts/conformance runs it, once for each scenario.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/netip"
	"os"
	"slices"

	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpclient/oauth"
)

const maxSignIns = 3

var app = oauth.App{
	Name:        "Prosa",
	RedirectURL: "http://localhost:3000/callback",                      // never called
	MetadataURL: "https://conformance-test.local/client-metadata.json", // the label that the suite expects
}

// given is what the suite passes for some scenarios.
type given struct {
	ClientID     string     `json:"client_id"`
	ClientSecret string     `json:"client_secret"`
	ToolCalls    []toolCall `json:"toolCalls"`
}

type toolCall struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// adapter plays the part of Prosa's storage, and of a person at a browser.
type adapter struct {
	scenario, url string
	given         given
	http          *http.Client
	identity      oauth.Client
	grant         oauth.Grant
	signIns       int
}

func main() {
	loopback := []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}
	a := &adapter{scenario: os.Getenv("MCP_CONFORMANCE_SCENARIO"), url: os.Args[len(os.Args)-1], http: egress.New(loopback).Client()}
	if raw := os.Getenv("MCP_CONFORMANCE_CONTEXT"); raw != "" {
		if err := json.Unmarshal([]byte(raw), &a.given); err != nil {
			log.Fatal(err)
		}
	}
	a.identity = oauth.Client{ID: a.given.ClientID, Secret: a.given.ClientSecret}
	if err := a.run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func (a *adapter) run(ctx context.Context) error {
	// The suite's 2026-07-28 servers also accept initialize, and then fault a
	// client for having used it. So the era is given, as if remembered.
	var era mcpclient.Era
	if os.Getenv("MCP_CONFORMANCE_PROTOCOL_VERSION") == "2026-07-28" {
		era = mcpclient.EraModern
	}
	client := mcpclient.New(mcpclient.Config{
		Era:        era,
		URL:        a.url,
		HTTPClient: a.http,
		Token:      func(context.Context, string) (string, error) { return a.grant.AccessToken, nil },
	})
	defer client.Close()

	var list mcpclient.ToolList
	err := a.signedIn(ctx, func() (err error) {
		list, err = client.ListTools(ctx)
		return err
	})
	if err != nil {
		return err
	}
	for _, call := range a.calls(list.Tools) {
		tool := find(list.Tools, call.Name)
		err = errors.Join(err, a.signedIn(ctx, func() error {
			_, err := client.CallTool(ctx, mcpclient.Call{Tool: tool, Arguments: call.Arguments})
			return err
		}))
	}
	return err
}

func find(tools []mcpclient.Tool, name string) *mcpclient.Tool {
	if i := slices.IndexFunc(tools, func(t mcpclient.Tool) bool { return t.Name == name }); i >= 0 {
		return &tools[i]
	}
	return &mcpclient.Tool{Name: name}
}

// calls says what the scenario expects to be called: by default, every tool.
func (a *adapter) calls(tools []mcpclient.Tool) []toolCall {
	arguments := "{}"
	switch a.scenario {
	case "initialize", "request-metadata", "json-schema-ref-no-deref", "elicitation-sep1034-client-defaults":
		return nil
	case "http-custom-headers":
		return a.given.ToolCalls
	case "json-schema-2020-12-preservation":
		schema := find(tools, "json_schema_2020_12_tool").InputSchema
		return []toolCall{{"json_schema_echo", fmt.Appendf(nil, `{"schema":%s}`, schema)}}
	case "tools_call":
		arguments = `{"a":2,"b":3}`
	case "http-invalid-tool-headers":
		arguments = `{"region":"us-west1"}`
	}
	var calls []toolCall
	for _, tool := range tools {
		calls = append(calls, toolCall{tool.Name, json.RawMessage(arguments)})
	}
	return calls
}

// signedIn runs op, signing in whenever the server asks for it.
func (a *adapter) signedIn(ctx context.Context, op func() error) error {
	for {
		err := op()
		refusal, ok := errors.AsType[*mcpclient.Error](err)
		if !ok || !refusal.NeedsSignIn() || a.signIns == maxSignIns {
			return err
		}
		a.signIns++
		if err := a.signIn(ctx, refusal.Challenge); err != nil {
			return err
		}
	}
}

func (a *adapter) signIn(ctx context.Context, challenge *mcpclient.Challenge) error {
	server, err := oauth.Discover(ctx, a.http, a.url, challenge)
	if err != nil {
		return err
	}
	if a.scenario == "auth/client-credentials-basic" {
		a.grant, err = oauth.ClientCredentials(ctx, a.http, server, a.identity, nil)
		return err
	}
	if a.identity, err = oauth.Identify(ctx, a.http, server, app, a.identity); err != nil {
		return err
	}
	page, pending, err := oauth.Begin(server, app, a.identity, a.grant.Scopes)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, page, nil)
	if err != nil {
		return err
	}
	resp, err := a.http.Transport.RoundTrip(req) // follows no redirect
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	redirect, err := resp.Location()
	if err != nil {
		return err
	}
	a.grant, err = oauth.Finish(ctx, a.http, pending, redirect.Query())
	return err
}
