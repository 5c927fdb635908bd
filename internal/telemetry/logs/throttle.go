package logs

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// In each window a message is written perMessage times, and the rest are counted.
const (
	window     = 10 * time.Second
	perMessage = 10
	// maxMessages bounds the kinds of line in a window, since a library's messages may all differ.
	maxMessages = 100
)

type kind struct {
	level   slog.Level
	message string
}

type throttle struct {
	summaries *slog.Logger

	mu sync.Mutex
	// seen is nil between windows, so that a quiet process has no timer.
	seen map[kind]int
}

func (t *throttle) admit(record slog.Record) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.seen == nil {
		t.seen = map[kind]int{}
		time.AfterFunc(window, t.summarise)
	}
	key := kind{record.Level, record.Message}
	if t.seen[key] == 0 && len(t.seen) >= maxMessages {
		key.message = "various"
	}
	t.seen[key]++
	return t.seen[key] <= perMessage
}

func (t *throttle) summarise() {
	t.mu.Lock()
	seen := t.seen
	t.seen = nil
	t.mu.Unlock()
	for key, count := range seen {
		if count > perMessage {
			t.summaries.Log(context.Background(), key.level, "lines were left out", "like", key.message, "count", count-perMessage)
		}
	}
}
