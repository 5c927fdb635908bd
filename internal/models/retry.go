package models

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
)

const (
	defaultRetryFor = 20 * time.Second
	firstWait       = 250 * time.Millisecond
	doublings       = 5 // to 8 seconds
)

// backoff paces the retries of one call.
type backoff struct {
	window time.Duration
	until  time.Time
	waits  int
}

// wait sleeps until the next attempt is due. It reports false at once when the
// fault will not pass, or the wait would end after the window or the deadline.
func (b *backoff) wait(ctx context.Context, f *fault) bool {
	if b.waits >= f.retries || ctx.Err() != nil {
		return false
	}
	if b.until.IsZero() {
		b.until = time.Now().Add(cmp.Or(b.window, defaultRetryFor))
		if deadline, ok := ctx.Deadline(); ok && deadline.Before(b.until) {
			b.until = deadline
		}
	}
	pause := firstWait << min(b.waits, doublings)
	pause -= rand.N(pause / 4)
	if f.after > 0 {
		// The floor keeps a provider that always asks for a millisecond from being hammered.
		pause = max(f.after, pause/8)
	}
	if pause >= time.Until(b.until) {
		if f.after >= time.Second {
			f.advice += fmt.Sprintf(" (it asks for a wait of %s)", f.after.Round(time.Second))
		}
		return false
	}
	b.waits++
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}

// retryAfter is the wait that a provider asks for, or zero.
func retryAfter(header http.Header, body gjson.Result) time.Duration {
	for _, text := range []string{
		header.Get("Retry-After-Ms") + "ms",
		header.Get("Retry-After") + "s",
		body.Get("details.#(retryDelay).retryDelay").Str, // Gemini
	} {
		if wait, err := time.ParseDuration(text); err == nil && wait > 0 {
			return wait
		}
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
