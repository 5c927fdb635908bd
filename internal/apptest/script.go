package apptest

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// Script decides how a stand-in answers. Each request takes the next answer that
// Next or Hold lined up, and when there is none, the one that Otherwise gives.
type Script[Request, Answer any] struct {
	t testing.TB

	mu        sync.Mutex
	lined     []*Held[Request, Answer]
	otherwise func(Request) Answer
	requests  []Request
}

// Held is a request that waits for the test to answer it.
type Held[Request, Answer any] struct {
	t         testing.TB
	started   chan Request
	answer    chan Answer
	abandoned chan struct{}
}

// Next lines up the answers to the next requests.
func (s *Script[Request, Answer]) Next(answers ...Answer) {
	for _, answer := range answers {
		s.Hold().Answer(answer)
	}
}

// Hold lines up a request that gets no answer until the test gives one.
func (s *Script[Request, Answer]) Hold() *Held[Request, Answer] {
	held := &Held[Request, Answer]{t: s.t, started: make(chan Request, 1), answer: make(chan Answer, 1), abandoned: make(chan struct{})}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lined = append(s.lined, held)
	return held
}

// Otherwise sets the rule for requests that have nothing lined up. It runs on the stand-in's goroutines.
func (s *Script[Request, Answer]) Otherwise(rule func(Request) Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.otherwise = rule
}

// Always is Otherwise with one answer.
func (s *Script[Request, Answer]) Always(answer Answer) {
	s.Otherwise(func(Request) Answer { return answer })
}

// Requests gives all that came so far, answered or not.
func (s *Script[Request, Answer]) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Want gives the requests, and ends the test unless there were exactly n.
func (s *Script[Request, Answer]) Want(n int) []Request {
	s.t.Helper()
	requests := s.Requests()
	if len(requests) != n {
		s.t.Fatalf("the stand-in got %d requests, want %d: %.2000v", len(requests), n, requests)
	}
	return requests
}

// take answers a request. If its caller hangs up first, it ends the HTTP handler.
func (s *Script[Request, Answer]) take(ctx context.Context, request Request) Answer {
	s.mu.Lock()
	s.requests = append(s.requests, request)
	if rule := s.otherwise; len(s.lined) == 0 {
		s.mu.Unlock()
		return rule(request)
	}
	held := s.lined[0]
	s.lined = s.lined[1:]
	s.mu.Unlock()

	held.started <- request
	select {
	case answer := <-held.answer:
		return answer
	case <-ctx.Done():
	case <-s.t.Context().Done():
	}
	close(held.abandoned)
	panic(http.ErrAbortHandler)
}

// WaitStarted waits for the request and gives it.
func (h *Held[Request, Answer]) WaitStarted() Request {
	h.t.Helper()
	return await(h.t, h.started, "the held request never came")
}

// WaitAbandoned waits for the caller to hang up.
func (h *Held[Request, Answer]) WaitAbandoned() {
	h.t.Helper()
	await(h.t, h.abandoned, "the held request was never given up")
}

// Answer lets the request go on.
func (h *Held[Request, Answer]) Answer(answer Answer) { h.answer <- answer }

func await[T any](t testing.TB, signal <-chan T, otherwise string) (value T) {
	t.Helper()
	select {
	case value = <-signal:
	case <-time.After(patience):
		t.Fatal("apptest: " + otherwise)
	}
	return value
}

// standIn serves JSON requests on loopback. Once the test is over it refuses them
// for good, so that a stopping worker has nothing to wait for.
func standIn(t testing.TB, serve func(http.ResponseWriter, *http.Request, gjson.Result)) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || t.Context().Err() != nil {
			http.Error(w, "the test is over", http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		serve(w, r, gjson.ParseBytes(body))
	}))
	t.Cleanup(server.Close)
	return server.URL
}
