package db

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/prosahq/prosa/internal/safe"
	"github.com/prosahq/prosa/internal/telemetry"
)

const (
	// maxBatch keeps one transaction's advisory locks well inside PostgreSQL's stock lock table.
	maxBatch = 256
	// commitTimeout ends a transaction on a connection that has gone silent.
	commitTimeout = 10 * time.Second
	// patience is how long a step is retried while PostgreSQL is away or its lock is taken.
	patience = 20 * time.Second
)

var errClosed = errors.New("the database is closed")

// Share runs step in one transaction with whatever other steps are waiting, and
// returns once it is committed. A step that fails, fails alone.
//
// Row-level security admits all the tenants of that transaction, so the step's
// statements must match the tenant as well as the id.
func (d *DB) Share(ctx context.Context, step Step) error { return d.retry(ctx, &step, true) }

// Run runs step in a transaction of its own, which sees only its tenant.
func (d *DB) Run(ctx context.Context, step Step) error { return d.retry(ctx, &step, false) }

func (d *DB) retry(ctx context.Context, step *Step, shared bool) error {
	giveUp := time.Now().Add(patience)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 400*time.Millisecond) {
		if err := ctx.Err(); err != nil {
			return err
		}
		var got outcome
		if shared {
			got = d.committer.submit(step)
		} else {
			got = commitAll(d.tenant, step)[0]
		}
		switch {
		case got.transaction == nil:
			return got.own
		case shared && !Unavailable(got.transaction):
			shared = false // any of the batch may be to blame
			continue
		case !Unavailable(got.transaction) && !contended(got.transaction), time.Now().After(giveUp):
			return got.transaction
		}
		select {
		case <-time.After(pause/2 + rand.N(pause)): //nolint:gosec // jitter
		case <-ctx.Done():
			return errors.Join(ctx.Err(), got.transaction)
		}
	}
}

// outcome is what became of a step: its own refusal, or the failure of its transaction.
type outcome struct{ own, transaction error }

// commitAll ignores its callers' contexts: one that gives up must not undo the
// others, and each must learn whether its change was made.
func commitAll(pool *pgxpool.Pool, steps ...*Step) []outcome {
	ctx, cancel := context.WithTimeout(context.Background(), commitTimeout)
	defer cancel()
	var errs []error
	start := time.Now()
	err := safe.Call(func() (err error) {
		errs, err = commit(ctx, pool, steps)
		return err
	})
	telemetry.Committed(start, len(steps), err)
	outcomes := make([]outcome, len(steps))
	for i := range outcomes {
		if outcomes[i].transaction = err; err == nil {
			outcomes[i].own = errs[i]
		}
	}
	return outcomes
}

// committer commits one batch after another. It never waits to fill one: batches
// grow by themselves while the one before is being committed.
type committer struct {
	pool     *pgxpool.Pool
	waiting  chan request
	stopping chan struct{}
	stopped  chan struct{}
}

type request struct {
	step *Step
	done chan outcome
}

func startCommitter(pool *pgxpool.Pool) *committer {
	c := &committer{pool: pool, waiting: make(chan request, 4*maxBatch), stopping: make(chan struct{}), stopped: make(chan struct{})}
	go c.run()
	return c
}

func (c *committer) stop() {
	close(c.stopping)
	<-c.stopped
}

func (c *committer) submit(step *Step) outcome {
	r := request{step, make(chan outcome, 1)}
	select {
	case c.waiting <- r:
	case <-c.stopped:
	}
	select {
	case got := <-r.done:
		return got
	case <-c.stopped:
		if len(r.done) > 0 {
			return <-r.done
		}
		return outcome{own: errClosed}
	}
}

func (c *committer) run() {
	defer close(c.stopped)
	var next []request
	for {
		if len(next) == 0 {
			select {
			case r := <-c.waiting:
				next = append(next, r)
			case <-c.stopping:
				return
			}
		}
		for range len(c.waiting) {
			next = append(next, <-c.waiting)
		}
		var batch []request
		batch, next = pick(next)
		steps := make([]*Step, len(batch))
		for i, r := range batch {
			steps[i] = r.step
		}
		for i, got := range commitAll(c.pool, steps...) {
			batch[i].done <- got
		}
	}
}

// pick takes a batch from the front of the line. Of the steps that want one lock
// it takes the first: the next must read what that one writes.
func pick(line []request) (batch, rest []request) {
	taken := make(map[int64]bool, min(len(line), maxBatch))
	for i, r := range line {
		switch {
		case len(batch) == maxBatch:
			return batch, append(rest, line[i:]...)
		case r.step.Lock != 0 && taken[r.step.Lock]:
			rest = append(rest, r)
		default:
			taken[r.step.Lock] = true
			batch = append(batch, r)
		}
	}
	return batch, rest
}
