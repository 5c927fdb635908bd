package models

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const testKey = "sk-test-secret"

var testTools = []Tool{
	{Name: "order_status", Description: "Says where an order is.", Parameters: json.RawMessage(
		`{"type":"object","properties":{"order":{"type":"string"},"carrier":{"type":["string","null"]}},"required":["order","carrier"],"additionalProperties":false}`)},
	{Name: "free_slots", Description: "Lists free times on a day.", Parameters: json.RawMessage(
		`{"type":"object","properties":{"day":{"type":"string"}},"required":["day"],"additionalProperties":false}`)},
}

func question() Request {
	return Request{Model: "test-model", Tools: testTools, Messages: []Message{{Role: User, Text: "Where is order 1042?"}}}
}

// usualReply is a call to order_status or, after its result, the answer.
func usualReply(api API, afterResult bool) string {
	const function = `"name":"order_status","arguments":"{\"order\":\"1042\"}"`
	if api == Responses {
		item := `{"type":"function_call","id":"fc_1","call_id":"call_1",` + function + `}`
		if afterResult {
			item = `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"It ships today."}]}`
		}
		return `{"status":"completed","error":null,"output":[` + item + `],"usage":{"input_tokens":100,"output_tokens":20,` +
			`"input_tokens_details":{"cached_tokens":60},"output_tokens_details":{"reasoning_tokens":5}}}`
	}
	choice := `{"finish_reason":"tool_calls","message":{"content":null,"tool_calls":[{"id":"call_1","type":"function","function":{` + function + `}}]}}`
	if afterResult {
		choice = `{"finish_reason":"stop","message":{"content":"It ships today."}}`
	}
	return `{"choices":[` + choice + `],"usage":{"prompt_tokens":100,"completion_tokens":20,"total_tokens":120,` +
		`"prompt_tokens_details":{"cached_tokens":60},"completion_tokens_details":{"reasoning_tokens":5}}}`
}

func send(w http.ResponseWriter, status int, body string) {
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}

// serve gives a client whose provider is handler, on loopback.
func serve(t *testing.T, provider Provider, handler http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	provider.BaseURL, provider.APIKey = server.URL+provider.BaseURL, testKey
	return New(server.Client(), provider)
}

func wantError(t *testing.T, err error, kind Kind, text string) *Error {
	t.Helper()
	got, ok := errors.AsType[*Error](err)
	if !ok || got.Kind != kind || !strings.Contains(got.Error(), text) {
		t.Fatalf("error = %#v, want %s with %q", err, kind, text)
	}
	return got
}
