package db

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/prosahq/prosa/internal/safe"
	"github.com/prosahq/prosa/internal/telemetry"
)

const (
	// maxWaiting is how many steps can join the line during one commit. More wait for the next.
	maxWaiting = 1 << 14
	// maxRest is the most that resting adds to a step's wait.
	maxRest = 20 * time.Millisecond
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

// RestBetweenCommits has the committer rest, after a commit that steps shared, for as long as
// that took. It suits a process in which each request has one step: under load its batches
// double, which halves what commits cost, and a step that comes alone waits for nothing.
func (d *DB) RestBetweenCommits() { d.committer.rests.Store(true) }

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
		} else if err := d.quotas.within(ctx, step.Tenant, func() error {
			got = commitAll(d.tenant, step)[0]
			return nil
		}); err != nil {
			return err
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

// committer commits one batch after another, on a connection that nothing else can take.
// Batches grow by themselves while the one before is being committed.
type committer struct {
	pool     *pgxpool.Pool
	waiting  chan request
	stopping chan struct{}
	stopped  chan struct{}
	rests    atomic.Bool
}

func startCommitter(pool *pgxpool.Pool) *committer {
	c := &committer{pool: pool, waiting: make(chan request, maxWaiting), stopping: make(chan struct{}), stopped: make(chan struct{})}
	go c.run()
	return c
}

func (c *committer) stop() {
	close(c.stopping)
	<-c.stopped
	c.pool.Close()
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
	line := newLine()
	for {
		if len(line.turns) == 0 {
			select {
			case r := <-c.waiting:
				line.add(r)
			case <-c.stopping:
				return
			}
		}
		for range len(c.waiting) {
			line.add(<-c.waiting)
		}
		batch := line.take()
		steps := make([]*Step, len(batch))
		for i, r := range batch {
			steps[i] = r.step
		}
		began := time.Now()
		for i, got := range commitAll(c.pool, steps...) {
			line.finish(batch[i])
			batch[i].done <- got
		}
		if len(batch) > 1 && len(line.turns) == 0 && c.rests.Load() {
			time.Sleep(min(time.Since(began), maxRest))
		}
	}
}
