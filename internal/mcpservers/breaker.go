package mcpservers

import (
	"fmt"
	"math"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prosahq/prosa/internal/mcpclient"
)

const (
	// tripAfter failures in a row open the breaker.
	tripAfter = 5
	// The first rest is short, so that a restart costs little more than it lasts.
	firstRest   = time.Second
	longestRest = 30 * time.Second
)

// breaker spares customers the wait for a server that is down. While open it
// refuses calls; after a rest it lets one through as a trial.
type breaker struct {
	// troubled is false while all is well, and then nothing below is touched.
	troubled atomic.Bool

	mu       sync.Mutex
	failures int
	last     string
	rest     time.Duration // zero while closed
	until    time.Time
	trying   bool
}

// admit lets a call go, or refuses it. A trial must be followed by endTrial.
func (b *breaker) admit(now time.Time) (trial bool, refusal *mcpclient.Error) {
	if !b.troubled.Load() {
		return false, nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.rest == 0 {
		return false, nil
	}
	if !b.trying && !now.Before(b.until) {
		b.trying = true
		return true, nil
	}
	return false, &mcpclient.Error{Step: mcpclient.StepConnect, Message: fmt.Sprintf(
		"the server is unavailable for now, so the call was not made and nothing was changed; it can be tried again in about %.0f s. Its last error: %s",
		max(1, math.Ceil(b.until.Sub(now).Seconds())), b.last)}
}

func (b *breaker) endTrial() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.trying = false
}

// record takes a call's outcome, nil if the server answered, and reports whether
// it is news: the first failure, an opening, or the recovery.
func (b *breaker) record(now time.Time, failure *mcpclient.Error, trial bool) (news bool) {
	if failure == nil && !b.troubled.Load() {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if failure == nil {
		b.failures, b.rest = 0, 0
		return b.troubled.Swap(false)
	}
	b.troubled.Store(true)
	b.failures++
	b.last = failure.Message
	if b.failures != tripAfter && (!trial || b.rest == 0) {
		return b.failures == 1
	}
	b.rest = min(max(firstRest, 2*b.rest, failure.RetryAfter), longestRest)
	b.until = now.Add(b.rest)
	return true
}

// isOutage tells a server that cannot serve from one that refused or spoiled one call.
func isOutage(failure *mcpclient.Error) bool {
	switch {
	case failure.Status == http.StatusUnauthorized, failure.Status == http.StatusTooManyRequests, failure.Status > http.StatusInternalServerError:
		return true
	case failure.Status == http.StatusForbidden: // may be about one tool or one record
		return false
	case failure.Step != mcpclient.StepCall:
		return true
	case failure.Code != 0:
		return false
	}
	// Only a time-out or a broken connection has a cause.
	return failure.Status == http.StatusInternalServerError || failure.Status == http.StatusNotFound || failure.Unwrap() != nil
}
