package models

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// canned is a provider with one answer and no socket.
type canned struct {
	status int
	body   string
}

func (c canned) RoundTrip(*http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	send(w, c.status, c.body)
	return w.Result(), nil
}

func FuzzResponse(f *testing.F) {
	for _, api := range []API{Chat, Responses} {
		f.Add(api == Responses, uint8(0), usualReply(api, false))
		f.Add(api == Responses, uint8(0), usualReply(api, true))
		f.Add(api == Responses, uint8(0), strings.ReplaceAll(usualReply(api, true), `_tokens":`, `_tokens":-`))
		f.Add(api == Responses, uint8(0), strings.ReplaceAll(usualReply(api, false), "call_1", ""))
		f.Add(api == Responses, uint8(200), `{"error":{"message":"Unsupported parameter: 'temperature' for `+testKey+`","code":"a","param":"b"}}`)
	}
	f.Fuzz(func(t *testing.T, responses bool, over200 uint8, body string) {
		provider, request := Provider{BaseURL: "http://127.0.0.1/v1", APIKey: testKey, API: Chat}, question()
		if request.RetryFor = time.Nanosecond; responses {
			provider.API = Responses
		}
		got, err := New(&http.Client{Transport: canned{200 + int(over200), body}}, provider).Complete(t.Context(), request)
		if err != nil {
			if _, ours := errors.AsType[*Error](err); !ours || strings.Contains(err.Error(), testKey) {
				t.Fatalf("the error is of no kind, or has the key: %v", err)
			}
			return
		}
		ids := map[string]bool{"": true}
		for _, call := range got.Calls {
			if ids[call.ID] {
				t.Fatalf("a result could not be matched to its call: %+v", got.Calls)
			}
			ids[call.ID] = true
		}
		if _, err := json.Marshal(got); err != nil || min(got.Usage.Input, got.Usage.Cached, got.Usage.Output) < 0 {
			t.Fatalf("%+v cannot be journalled or billed: %v", got, err)
		}
	})
}
