package models

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// farEnd stands in for the network, so that these tests run on synctest's clock.
type farEnd func(*http.Request) (*http.Response, error)

func (f farEnd) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func answers(status int, body string, header ...string) farEnd {
	return func(*http.Request) (*http.Response, error) {
		resp := &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}
		for pair := range slices.Chunk(header, 2) {
			resp.Header.Set(pair[0], pair[1])
		}
		return resp, nil
	}
}

func hangs(req *http.Request) (*http.Response, error) {
	<-req.Context().Done()
	return nil, req.Context().Err()
}

func resets(*http.Request) (*http.Response, error) { return nil, io.ErrUnexpectedEOF }

// scripted gives a client whose attempts meet each step in turn, and the last from then on.
func scripted(steps ...farEnd) *Client {
	return New(&http.Client{Transport: farEnd(func(req *http.Request) (*http.Response, error) {
		step := steps[0]
		if len(steps) > 1 {
			steps = steps[1:]
		}
		return step(req)
	})}, Provider{BaseURL: "http://provider.invalid"})
}

func TestWaitsBeforeARetry(t *testing.T) {
	t.Parallel()
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		fault       farEnd
		least, most time.Duration
	}{
		"server error":     {answers(503, "<html>"), 187 * ms, 250 * ms},
		"conflict":         {answers(409, ""), 187 * ms, 250 * ms},
		"lost connection":  {resets, 187 * ms, 250 * ms},
		"cut reply":        {answers(200, `{"choi`), 187 * ms, 250 * ms},
		"x-should-retry":   {answers(400, "", "X-Should-Retry", "true"), 187 * ms, 250 * ms},
		"nonsense wait":    {answers(429, "", "Retry-After", "-5"), 187 * ms, 250 * ms},
		"seconds":          {answers(429, "", "Retry-After", "3"), 3000 * ms, 3000 * ms},
		"milliseconds win": {answers(429, "", "Retry-After", "3", "Retry-After-Ms", "1500"), 1500 * ms, 1500 * ms},
		"date":             {answers(429, "", "Retry-After", "Sat, 01 Jan 2000 00:00:07 GMT"), 7000 * ms, 7000 * ms},
		"Gemini's delay":   {answers(429, `[{"error":{"message":"You exceeded your current quota","details":[{},{"retryDelay":"4s"}]}}]`), 4000 * ms, 4000 * ms},
		"no answer":        {hangs, time.Minute, time.Minute + 250*ms},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				resp, err := scripted(c.fault, answers(200, usualReply(Chat, true))).Complete(t.Context(), question())
				if waited := time.Since(start); err != nil || resp.Attempts != 2 || waited < c.least || waited > c.most {
					t.Errorf("%d attempts in %s: %v", resp.Attempts, waited, err)
				}
			})
		})
	}
}

func TestGivesUp(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fault              farEnd
		retryFor, deadline time.Duration
		attempts           int
		within             time.Duration
		text               string
	}{
		"after the default window": {answers(500, `{"error":"down"}`), 0, time.Hour, 7, 20 * time.Second, "500: down"},
		"after RetryFor":           {resets, time.Second, time.Hour, 3, time.Second, "could not be reached"},
		"with retries off":         {resets, -1, time.Hour, 1, 0, "unexpected EOF"},
		"when told to":             {answers(500, "", "X-Should-Retry", "false"), 0, time.Hour, 1, 0, "500"},
		"on a wait past RetryFor":  {answers(429, "", "Retry-After", "3600"), 0, 2 * time.Hour, 1, 0, "wait of 1h"},
		"on a wait past the end":   {answers(429, "", "Retry-After", "5"), 0, 4 * time.Second, 1, 0, "wait of 5s"},
		"on a second bad call":     {answers(400, `{"error":{"code":"tool_use_failed"}}`), 0, time.Hour, 2, time.Second, "400"},
		"on silence":               {hangs, 0, time.Hour, 2, 121 * time.Second, "did not answer within 1m"},
		"at the deadline":          {hangs, 0, time.Second, 1, time.Second, "in the time left"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), c.deadline)
				defer cancel()
				req, start := question(), time.Now()
				req.RetryFor = c.retryFor
				resp, err := scripted(c.fault).Complete(ctx, req)
				_ = wantError(t, err, Unavailable, c.text)
				// Jitter can fit one more attempt into a long window.
				if extra := resp.Attempts - c.attempts; extra < 0 || extra > c.attempts/7 || time.Since(start) > c.within {
					t.Errorf("%d attempts in %s", resp.Attempts, time.Since(start))
				}
			})
		})
	}
}

func TestCancellationIsNotTheProvidersFault(t *testing.T) {
	t.Parallel()
	for _, fault := range []farEnd{hangs, answers(429, "", "Retry-After", "10")} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			time.AfterFunc(time.Second, cancel)
			_, err := scripted(fault).Complete(ctx, question())
			if _, blamed := errors.AsType[*Error](err); blamed || !errors.Is(err, context.Canceled) {
				t.Errorf("error = %#v", err)
			}
		})
	}
}

func TestCallThatWasCancelledBeforeItLeftIsNoAttempt(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if response, err := scripted(hangs).Complete(ctx, question()); !errors.Is(err, context.Canceled) || response.Attempts != 0 {
		t.Errorf("got %d attempts and %v", response.Attempts, err)
	}
}
