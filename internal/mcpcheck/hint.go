package mcpcheck

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/prosahq/prosa/internal/mcpclient"
)

const codeUnknownMethod = -32601

// hint says what to do about a failure. The error itself says what happened.
func hint(failure *mcpclient.Error) string {
	says := func(phrase string) bool { return strings.Contains(failure.Message, phrase) }
	switch {
	case errors.Is(failure, context.Canceled):
		return ""
	case failure.Step == StepArguments:
		return "The tool was not called. Give a JSON object that fits its inputSchema."
	case failure.Step == mcpclient.StepAddress && says("redirect"):
		return "Use the address that the redirect leads to. If that is a sign-in page, let the MCP path through without it."
	case failure.Step == mcpclient.StepAddress:
		return "Give the server's public address, from the scheme to the path, with any credentials apart from it."
	case failure.Step == mcpclient.StepDNS:
		return "Check the spelling of the host name, and that it has a public DNS record. A new record takes some minutes to spread."
	case failure.Step == mcpclient.StepConnect:
		return "Check that the server is running, that the address (or its command) is right, and that no firewall is in the way."
	case failure.Step == mcpclient.StepTLS && says("certificate"):
		return "Serve a current certificate for this host name from a public authority, together with its intermediate certificates. Self-signed ones are refused."
	case failure.Step == mcpclient.StepTLS:
		return "Check that this port speaks HTTPS, with TLS 1.2 or later. A server on your own machine usually needs http:// instead."
	case failure.Step == mcpclient.StepAuth:
		return authHint(failure)
	case says("HTTP+SSE"):
		return "Switch the server to the Streamable HTTP transport, which every current MCP SDK has, and give that address."
	case errors.Is(failure, context.DeadlineExceeded):
		return "The server took the request and did not finish its reply. Look for a slow query or a stream that is never flushed, or raise the time-out."
	case failure.Code == codeUnknownMethod:
		return "The server must answer initialize, tools/list and tools/call."
	case failure.Status != 0:
		return statusHint(failure)
	case failure.Code != 0:
		return "The server itself refused the request: its log should say why."
	case says("limit"):
		return "Send less: fewer or shorter items, and links in place of files."
	case says("not valid JSON") && hasPHPError(failure.Message):
		return "PHP printed an error in place of the reply. Fix it, and set display_errors=0 so that errors go to the log."
	case says("not valid JSON") && strings.Contains(strings.ToLower(failure.Message), "html"):
		return "This address serves a web page. Give the path of the MCP endpoint, which often ends in /mcp."
	case says("broke"):
		return "The server or a proxy closed the connection. Look for a crash in its log, and check whether the port expects https://."
	case failure.Step == mcpclient.StepList && says(`"tools"`):
		return `Answer tools/list with a result such as {"tools": [{"name": ..., "description": ..., "inputSchema": ...}]}.`
	}
	return `Answer each request with one JSON object: {"jsonrpc": "2.0", "id": <the request's id>, "result": {...}}.`
}

func authHint(failure *mcpclient.Error) string {
	challenge := failure.Challenge
	switch {
	case challenge == nil:
		return "Sign in to the server again."
	case challenge.Error == "insufficient_scope":
		return "The token lacks a scope that the server wants. Get one with: " + strings.Join(challenge.Scopes, " ")
	case challenge.ResourceMetadata != "":
		return "The server uses OAuth. Add it to Prosa with OAuth and sign in, or give an access token as the bearer token."
	case failure.Status == http.StatusForbidden:
		return "Check the credentials' rights, and that no firewall or bot filter blocks a POST whose User-Agent is Prosa."
	}
	return "Give the bearer token or API key that the server expects. If you did, check its value and its header's name; Apache hides Authorization from PHP unless CGIPassAuth is on."
}

func statusHint(failure *mcpclient.Error) string {
	switch status := failure.Status; {
	case status == http.StatusNotFound:
		return "Nothing speaks MCP at this path. Give the whole address of the endpoint, which often ends in /mcp."
	case status == http.StatusMethodNotAllowed:
		return "Prosa sends every request by POST. Check the path, which often ends in /mcp, and let it take POST."
	case status == http.StatusTooManyRequests:
		return "The server is limiting requests. Wait, or raise its limit."
	case status/100 == 3:
		return "Use the address that the redirect leads to."
	case status == http.StatusInternalServerError:
		return "The server's code failed: its log should say where."
	case status/100 == 5:
		return "A proxy answered in the server's place. Check that the server behind it is running."
	}
	return "The server turned the request down. It must take a POST of application/json with no CSRF token or cookie; the exchange shows what was sent."
}

// hasPHPError recognises PHP's diagnostics, in HTML or in plain text.
func hasPHPError(text string) bool {
	text = strings.ReplaceAll(text, "</b>", "")
	for _, level := range []string{"Warning: ", "Notice: ", "Deprecated: ", "Fatal error: ", "Parse error: "} {
		if strings.Contains(text, level) {
			return true
		}
	}
	return false
}
