package models

import (
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/egress"
)

func TestFaultsThatAreNotRetried(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name   string
		api    API
		status int
		body   string
		kind   Kind
		text   string
	}{
		{"wrong key", Chat, 401, `{"error":{"message":"Incorrect API key"}}`, Auth, "401: Incorrect API key"},
		{"Gemini's wrong key", Chat, 400, `[{"error":{"code":400,"message":"Please pass a valid API key"}}]`, Auth, "valid API key"},
		{"OpenAI's empty account", Chat, 429, `{"error":{"code":"insufficient_quota","message":"See billing"}}`, Quota, "See billing"},
		{"Anthropic's empty account", Chat, 400, `{"error":{"message":"Your credit balance is too low"}}`, Quota, "credit"},
		{"payment required under a 200", Chat, 200, `{"error":{"code":402,"message":"Add credit"}}`, Quota, "402: Add credit"},
		{"long history", Chat, 400, `{"error":{"code":"context_length_exceeded","message":"Too many"}}`, ContextTooLong, "Too many"},
		{"large body", Chat, 413, `<html>`, ContextTooLong, "Too Large"},
		{"unknown model", Chat, 404, `{"error":{"message":"No such model"}}`, BadRequest, "check the model's name"},
		{"web page", Chat, 200, `<!doctype html>`, BadRequest, "base URL"},
		{"Azure's filter", Chat, 400, `{"error":{"message":"Filtered","innererror":{"code":"ResponsibleAIPolicyViolation"}}}`, Refused, "Filtered"},
		{"OpenRouter's moderation", Chat, 403, `{"error":{"code":403,"message":"Your input was flagged"}}`, Refused, "flagged"},
		{"filtered answer", Chat, 200, `{"choices":[{"finish_reason":"content_filter","message":{}}]}`, Refused, "content filter"},
		{"refusal", Chat, 200, `{"choices":[{"message":{"refusal":"I cannot."}}]}`, Refused, "I cannot."},
		{"cut call", Chat, 200, `{"choices":[{"finish_reason":"length","message":{"tool_calls":[{"id":"a"}]}}]}`, Truncated, "output tokens"},
		{"refusal", Responses, 200, `{"output":[{"type":"message","content":[{"type":"refusal","refusal":"No."}]}]}`, Refused, "No."},
		{"filtered answer", Responses, 200, `{"status":"incomplete","incomplete_details":{"reason":"content_filter"}}`, Refused, "content filter"},
		{"cut answer", Responses, 200, `{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"}}`, Truncated, "output tokens"},
		{"failed", Responses, 200, `{"status":"failed","error":{"code":"invalid_image","message":"Bad"}}`, BadRequest, "Bad"},
		{"oversized reply", Chat, 200, strings.Repeat(" ", maxReplyBytes+1), Unavailable, "limit of 8 MB"},
	} {
		t.Run(string(c.api)+"/"+c.name, func(t *testing.T) {
			t.Parallel()
			client := serve(t, Provider{API: c.api}, func(w http.ResponseWriter, _ *http.Request) { send(w, c.status, c.body) })
			resp, err := client.Complete(t.Context(), question())
			_ = wantError(t, err, c.kind, c.text)
			if resp.Attempts != 1 || resp.Calls != nil {
				t.Errorf("response = %+v, want one attempt and no calls", resp)
			}
		})
	}
}

func TestCutAnswerStillCosts(t *testing.T) {
	t.Parallel()
	client := serve(t, Provider{}, func(w http.ResponseWriter, _ *http.Request) {
		send(w, 200, `{"choices":[{"finish_reason":"length","message":{}}],"usage":{"prompt_tokens":7,"completion_tokens":9}}`)
	})
	_, err := client.Complete(t.Context(), question())
	if got := wantError(t, err, Truncated, "").Usage; got != (Usage{Input: 7, Output: 9}) {
		t.Errorf("usage = %+v", got)
	}
}

func TestModelThatNeedsResponses(t *testing.T) {
	t.Parallel()
	client := serve(t, Provider{}, func(w http.ResponseWriter, _ *http.Request) {
		send(w, 400, `{"error":{"param":"reasoning_effort","message":"Use /v1/responses."}}`)
	})
	for _, model := range []string{"gpt-6.2-astra", "unknown-to-the-library"} {
		req := question()
		req.Model = model
		_, err := client.Complete(t.Context(), req)
		_ = wantError(t, err, BadRequest, `set the provider's api to "responses"`)
	}
}

func TestErrorsHoldNoSecret(t *testing.T) {
	t.Parallel()
	provider := Provider{BaseURL: "/v1?key=in-query", Header: http.Header{"X-Gateway": {"Bearer in-header"}}}
	client := serve(t, provider, func(w http.ResponseWriter, _ *http.Request) {
		send(w, 401, `{"error":{"message":"in-query in-header `+strings.Repeat(testKey+" é", 100)+`"}}`)
	})
	_, err := client.Complete(t.Context(), question())
	text := wantError(t, err, Auth, "[redacted] [redacted] [redacted]").Error()
	if strings.Contains(text, "sk-") || strings.Contains(text, "in-") || len(text) > 700 || !utf8.ValidString(text) {
		t.Errorf("error = %s", text)
	}
}

func TestRefusedAddressAndBadCertificateFailAtOnce(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)

	resp, err := New(egress.New(nil).Client(), Provider{BaseURL: server.URL}).Complete(t.Context(), question())
	if _, ok := errors.AsType[*egress.RefusedError](err); !ok || resp.Attempts != 1 {
		t.Errorf("refused address: %v after %d attempts", err, resp.Attempts)
	}
	resp, err = New(egress.Trusted(), Provider{BaseURL: server.URL}).Complete(t.Context(), question())
	if _ = wantError(t, err, Unavailable, "certificate"); resp.Attempts != 1 {
		t.Errorf("bad certificate: %d attempts", resp.Attempts)
	}
}

// Whatever a provider sends, the caller gets usable calls or an *Error, after a bounded number of attempts.
func TestAnyReply(t *testing.T) {
	t.Parallel()
	type reply struct {
		status int
		body   string
	}
	replies := make(chan reply, 1)
	handler := func(w http.ResponseWriter, _ *http.Request) {
		next := <-replies
		replies <- next
		send(w, next.status, next.body)
	}
	clients := []*Client{serve(t, Provider{API: Chat}, handler), serve(t, Provider{API: Responses}, handler)}
	seeds := []string{
		usualReply(Chat, false), usualReply(Responses, false), usualReply(Responses, true),
		`[{"error":{"code":400,"param":"tools[1]","message":"unsupported strict temperature reasoning_effort /v1/responses image"}}]`,
	}
	rapid.Check(t, func(t *rapid.T) {
		body := rapid.SampledFrom(seeds).Draw(t, "seed")
		from := rapid.IntRange(0, len(body)).Draw(t, "from")
		to := rapid.IntRange(from, min(from+12, len(body))).Draw(t, "to")
		body = body[:from] + rapid.SampledFrom([]string{"", "null", "{}", "[]", `"`, "9", "\xff"}).Draw(t, "with") + body[to:]
		replies <- reply{rapid.SampledFrom([]int{200, 200, 400, 500}).Draw(t, "status"), body}
		defer func() { <-replies }()

		req := question()
		req.RetryFor, req.Temperature, req.ReasoningEffort = -1, new(0.5), "minimal"
		resp, err := rapid.SampledFrom(clients).Draw(t, "client").Complete(t.Context(), req)
		if _, ok := errors.AsType[*Error](err); err != nil && !ok || resp.Attempts > 10 {
			t.Fatalf("error = %#v after %d attempts", err, resp.Attempts)
		}
		for _, call := range resp.Calls {
			if call.ID == "" || call.Arguments == "" {
				t.Fatalf("call = %+v", call)
			}
		}
	})
}
