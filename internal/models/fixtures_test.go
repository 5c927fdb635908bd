package models

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// fixture is one case of a file in testdata, whose README gives the format.
type fixture struct {
	Name, Base   string
	API          API
	Header       http.Header
	Request      Request
	History      []Message
	Files        []File
	ForbidSecond bool `json:"forbid_second"`
	Rules        []struct {
		When   match
		Status int
		Body   json.RawMessage
	}
	Replies       []json.RawMessage
	First, Second match
	Attempts      []int
	Adjustments   []string
	Usage         *Usage
}

func TestToolLoops(t *testing.T) {
	t.Parallel()
	for dialect := range habits {
		data, err := os.ReadFile(filepath.Join("testdata", string(dialect)+".json"))
		if err != nil {
			t.Fatal(err)
		}
		var fixtures []fixture
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&fixtures); err != nil {
			t.Fatalf("%s: %v", dialect, err)
		}
		for _, f := range fixtures {
			t.Run(string(dialect)+"/"+f.Name, func(t *testing.T) {
				t.Parallel()
				f.run(t, dialect)
			})
		}
	}
}

func (f fixture) run(t *testing.T, dialect Dialect) {
	provider := &standIn{fixture: f}
	server := httptest.NewServer(provider)
	t.Cleanup(server.Close)
	client := New(server.Client(), Provider{
		ID: "main", BaseURL: server.URL + cmp.Or(f.Base, "/v1"), APIKey: testKey, API: cmp.Or(f.API, Chat), Dialect: dialect, Header: f.Header,
	})
	req := f.Request
	req.Model = cmp.Or(req.Model, "test-model")
	if req.Tools == nil {
		req.Tools = testTools
	}
	req.Messages = slices.Concat([]Message{{Role: System, Text: "Help the customer."}}, f.History,
		[]Message{{Role: System, Text: "It is 09:00."}, {Role: User, Text: "Where is order 1042?", Files: f.Files}})

	first, err := client.Complete(t.Context(), req)
	if err != nil {
		t.Fatalf("first step: %v", err)
	}
	provider.wantLast(t, f.First)
	if len(first.Calls) == 0 || first.Calls[0].Name != "order_status" || gjson.Get(first.Calls[0].Arguments, "order").Str != "1042" {
		t.Fatalf("first step called %+v", first.Calls)
	}
	if f.Usage != nil && first.Usage != *f.Usage {
		t.Errorf("usage = %+v, want %+v", first.Usage, *f.Usage)
	}

	req.Messages = append(req.Messages, journalled(t, Message{Role: Assistant, Text: first.Text, Calls: first.Calls, Replay: first.Replay}))
	for _, call := range first.Calls {
		req.Messages = append(req.Messages, Message{Role: ToolResult, CallID: call.ID, Text: "shipping"})
	}
	req.ForbidTools = f.ForbidSecond
	second, err := client.Complete(t.Context(), req)
	if err != nil {
		t.Fatalf("second step: %v", err)
	}
	provider.wantLast(t, f.Second)
	if second.Text != "It ships today." || second.Calls != nil {
		t.Errorf("second step = %+v", second)
	}
	if f.Attempts == nil {
		f.Attempts = []int{1, 1}
	}
	if got := []int{first.Attempts, second.Attempts}; !slices.Equal(got, f.Attempts) {
		t.Errorf("attempts = %v, want %v", got, f.Attempts)
	}
	if !slices.Equal(second.Adjustments, f.Adjustments) {
		t.Errorf("adjustments = %q, want %q", second.Adjustments, f.Adjustments)
	}
}

func journalled(t *testing.T, message Message) (back Message) {
	t.Helper()
	data, err := json.Marshal(message)
	if err == nil {
		err = json.Unmarshal(data, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}

// standIn is a provider that enforces a fixture's rules, and those that all providers share.
type standIn struct {
	fixture
	mu                 sync.Mutex
	attempts, accepted int
	last               gjson.Result
}

func (s *standIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	if !json.Valid(body) {
		send(w, http.StatusTeapot, `{"error":"the body is not JSON"}`)
		return
	}
	s.attempts++
	header, _ := json.Marshal(r.Header)
	s.last = gjson.Parse(fmt.Sprintf(`{"_attempt":%d,"_header":%s,"_url":%q,%s`, s.attempts, header, r.RequestURI, body[1:]))
	if problem := unpairedCall(s.last); problem != "" {
		send(w, http.StatusTeapot, `{"error":`+strconv.Quote(problem)+`}`)
		return
	}
	for _, rule := range s.Rules {
		if rule.When.misses(s.last) == nil {
			send(w, cmp.Or(rule.Status, http.StatusBadRequest), string(rule.Body))
			return
		}
	}
	reply := usualReply(cmp.Or(s.API, Chat), bytes.Contains(body, []byte(`"shipping"`)))
	if s.accepted < len(s.Replies) && string(s.Replies[s.accepted]) != "null" {
		reply = string(s.Replies[s.accepted])
	}
	s.accepted++
	send(w, http.StatusOK, reply)
}

func (s *standIn) wantLast(t *testing.T, want match) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, miss := range want.misses(s.last) {
		t.Error(miss)
	}
}

// unpairedCall checks that call ids are present and unique, and answered in order.
func unpairedCall(request gjson.Result) string {
	ids := func(path string) (ids []string) {
		for _, id := range request.Get(path).Array() {
			ids = append(ids, id.Str)
		}
		return ids
	}
	calls := append(ids("messages.#.tool_calls.#.id|@flatten"), ids(`input.#(type=="function_call")#.call_id`)...)
	results := append(ids("messages.#.tool_call_id"), ids(`input.#(type=="function_call_output")#.call_id`)...)
	unique := slices.Compact(slices.Sorted(slices.Values(calls)))
	if !slices.Equal(calls, results) || slices.Contains(calls, "") || len(unique) < len(calls) ||
		len(request.Get("messages.#.tool_calls|@flatten").Array()) > len(calls) {
		return fmt.Sprintf("calls %q are answered by %q", calls, results)
	}
	return ""
}

type match map[string]any

func (m match) misses(request gjson.Result) (misses []string) {
	for path, want := range m {
		got := request.Get(path)
		text, _ := want.(string)
		var ok bool
		switch {
		case want == nil:
			ok = !got.Exists()
		case text == "*":
			ok = got.Exists()
		case strings.HasPrefix(text, "~"):
			ok = strings.Contains(got.String(), text[1:])
		default:
			ok = reflect.DeepEqual(got.Value(), want)
		}
		if !ok {
			misses = append(misses, fmt.Sprintf("%s = %s, want %v", path, got.Raw, want))
		}
	}
	return misses
}
