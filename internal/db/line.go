package db

import (
	"slices"
	"time"

	"github.com/prosahq/prosa/internal/id"
)

const (
	// maxBatch keeps one transaction's advisory locks well inside PostgreSQL's stock lock table.
	maxBatch = 256
	// maxShare is the most that one tenant has of a batch, unless it has been alone for aloneAfter.
	// A flood then makes every commit only a little longer, and wakes only so many goroutines with each.
	maxShare   = 32
	aloneAfter = time.Minute
)

// request is a step that waits for its outcome.
type request struct {
	step *Step
	done chan outcome
}

// line is the steps that wait for a committer. Tenants take turns, so that one
// with thousands of steps waiting does not hold back one with a single step.
type line struct {
	// turns has the tenants with a ready step, the next to be served first.
	turns []id.Tenant
	ready map[id.Tenant][]request
	// behind has an entry for the lock of each step that is ready or in a batch, with
	// the steps that want it next: they must read what that one writes.
	behind map[int64][]request

	// latest is the only tenant that has had a step after sharedAt.
	latest   id.Tenant
	sharedAt time.Time
}

func newLine() *line {
	return &line{ready: map[id.Tenant][]request{}, behind: map[int64][]request{}}
}

func (l *line) add(r request) {
	if lock := r.step.Lock; lock != 0 {
		if others, taken := l.behind[lock]; taken {
			l.behind[lock] = append(others, r)
			return
		}
		l.behind[lock] = nil
	}
	l.admit(r)
}

func (l *line) admit(r request) {
	tenant := r.step.Tenant
	if len(l.ready[tenant]) == 0 {
		l.turns = append(l.turns, tenant)
	}
	l.ready[tenant] = append(l.ready[tenant], r)
}

// take gives the next batch of a line that is not empty. Pass each of its steps to finish once it is committed.
func (l *line) take() (batch []request) {
	if len(l.turns) > 1 || l.turns[0] != l.latest {
		if len(l.turns) > 1 || !l.latest.IsZero() {
			l.sharedAt = time.Now()
		}
		l.latest = l.turns[0]
	}
	share := maxShare
	if time.Since(l.sharedAt) > aloneAfter {
		share = maxBatch
	}
	served := 0
	for ; served < len(l.turns) && len(batch) < maxBatch; served++ {
		tenant := l.turns[served]
		ready := l.ready[tenant]
		n := min(len(ready), share, maxBatch-len(batch))
		batch = append(batch, ready[:n]...)
		clear(ready[:n])
		l.ready[tenant] = ready[n:]
	}
	had := l.turns[:served]
	l.turns = slices.Clone(l.turns[served:])
	for _, tenant := range had {
		if len(l.ready[tenant]) == 0 {
			delete(l.ready, tenant)
		} else {
			l.turns = append(l.turns, tenant)
		}
	}
	return batch
}

// finish readies the step that waited for r's lock.
func (l *line) finish(r request) {
	if next := l.behind[r.step.Lock]; len(next) > 0 {
		l.admit(next[0])
		next[0], l.behind[r.step.Lock] = request{}, next[1:]
	} else {
		delete(l.behind, r.step.Lock)
	}
}
