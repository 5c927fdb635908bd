package models

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// fault is a failed attempt. Its message may hold secrets until it is reported.
type fault struct {
	kind            Kind
	status          int
	message, advice string
	cause           error
	// text is the error's code, parameter and message in lower case, to search.
	text      string
	transport bool // no reply came
	// retries is how many waits this fault is worth, and after is the wait that the provider asked for.
	retries int
	after   time.Duration
}

const (
	unlimited    = math.MaxInt
	useResponses = `; set the provider's api to "responses"`
)

func (f *fault) Error() string { return f.message }

func (f *fault) mentions(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(f.text, phrase) })
}

func failure(kind Kind, message string) *fault { return &fault{kind: kind, message: message} }

func passing(message string, retries int) *fault {
	return &fault{kind: Unavailable, message: message, retries: retries}
}

func truncated() *fault {
	return failure(Truncated, "the model reached its limit of output tokens, which counts reasoning, before it finished")
}

func filtered() *fault { return failure(Refused, "the provider's content filter stopped the answer") }

func declined(reason string) *fault { return failure(Refused, "the model declined to answer: "+reason) }

// errorIn finds the error of a reply: Gemini wraps it in an array, and
// OpenRouter may put it in the choice.
func errorIn(reply gjson.Result) gjson.Result {
	for _, path := range []string{"error", "0.error", "choices.0.error"} {
		if found := reply.Get(path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
}

// classify reads a provider's error. Statuses alone mislead: a bad key can be
// a 400, an empty account a 400 or 429, and anything can come under a 200.
func classify(status int, header http.Header, reply gjson.Result) *fault {
	body := errorIn(reply)
	if body.Type == gjson.Null {
		body = reply
	}
	if code := body.Get("code").Int(); status < 300 && code >= 400 && code < 600 {
		status = int(code)
	}
	f := &fault{status: status, message: messageOf(body, status), after: retryAfter(header, body)}
	f.text = strings.ToLower(strings.Join([]string{
		body.Get("code").Str, body.Get("type").Str, body.Get("param").Str, body.Get("innererror.code").Str, f.message,
	}, " "))

	switch {
	case status == http.StatusPaymentRequired || f.mentions("insufficient_quota", "billing_hard_limit", "credit balance is too low"):
		f.kind = Quota
	case f.mentions("content_filter", "content_policy", "responsibleaipolicy", "invalid_prompt", "was flagged", "content exists risk"):
		f.kind = Refused
	case status == http.StatusUnauthorized || status == http.StatusForbidden || f.mentions("api key not valid", "valid api key", "invalid_api_key"):
		f.kind = Auth
	case status == http.StatusRequestEntityTooLarge || status != http.StatusTooManyRequests && f.mentions(tooLong...):
		f.kind = ContextTooLong
	case f.mentions("tool_use_failed"): // Groq's 400 for a call that its model wrote badly
		f.kind, f.retries = Unavailable, 1
	case status >= 500 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status == http.StatusConflict,
		status < 300 && !f.mentions("invalid_"):
		f.kind, f.retries = Unavailable, unlimited
	default:
		f.kind = BadRequest
	}
	switch header.Get("X-Should-Retry") {
	case "true":
		f.retries = unlimited
	case "false":
		f.retries = 0
	}
	switch {
	case f.mentions("/v1/responses"):
		f.advice = useResponses
	case status == http.StatusNotFound:
		f.advice = "; check the model's name and the provider's base URL and api"
	}
	return f
}

var tooLong = []string{
	"context_length", "context length", "context window", "context size", "prompt is too long",
	"input token count", "reduce the length",
}

func messageOf(body gjson.Result, status int) string {
	message := cmp.Or(body.Get("message").String(), body.Get("detail").String(), body.Str)
	if upstream := body.Get("metadata.raw").String(); upstream != "" { // OpenRouter's own message says little
		message += ": " + upstream
	}
	return cmp.Or(strings.TrimSpace(message), http.StatusText(status), "no reason given")
}
