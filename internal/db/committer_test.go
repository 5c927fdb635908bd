package db_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/id"
)

// counters is a table for steps to work on. Each row remembers the transaction that last wrote it.
type counters struct {
	*db.DB
	t      *testing.T
	url    string
	tenant id.Tenant
}

func newCounters(t *testing.T) *counters {
	c := &counters{t: t, url: dbtest.URL(t), tenant: id.New[id.Tenant]()}
	c.DB = open(t, c.url)
	_, err := c.AcrossTenants().Exec(t.Context(), `
CREATE TABLE counters (key bigint PRIMARY KEY, tenant_id uuid NOT NULL, value int NOT NULL CHECK (value > 0), tx xid8 NOT NULL);
CALL isolate('counters');
GRANT ALL ON counters TO PUBLIC`)
	must(t, err)
	return c
}

const sqlRead db.Bulk = `SELECT s.n, value FROM unnest($1::bigint[]) WITH ORDINALITY AS s (key, n) JOIN counters USING (key)`

const sqlWrite db.Bulk = `
INSERT INTO counters SELECT *, pg_current_xact_id() FROM unnest($1::bigint[], $2::uuid[], $3::int[])
ON CONFLICT (key) DO UPDATE SET value = excluded.value, tx = excluded.tx`

// add reads a counter and writes it back, so it loses counts unless the lock works.
func (c *counters) add(key int64, amount int) db.Step {
	var value int
	tenant := c.tenant
	return db.Step{
		Tenant: tenant,
		Lock:   key,
		Read: func(q *db.Queue) {
			value = 0
			q.Ask(sqlRead, func(row pgx.Rows) error { return row.Scan(nil, &value) }, key)
		},
		Write: func(q *db.Queue) error {
			q.Add(sqlWrite, key, tenant, value+amount)
			return nil
		},
	}
}

// then calls after once step has queued its writes.
func then(step db.Step, after func(*db.Queue) error) db.Step {
	write := step.Write
	step.Write = func(q *db.Queue) error { return errors.Join(write(q), after(q)) }
	return step
}

// together has the committer find all the steps waiting at once, and gives a channel for each one's error.
func (c *counters) together(steps ...db.Step) []chan error {
	busy, release := make(chan struct{}), make(chan struct{})
	go func() {
		_ = c.Share(context.Background(), db.Step{Write: func(*db.Queue) error {
			close(busy)
			<-release
			return nil
		}})
	}()
	<-busy
	defer close(release)
	results := make([]chan error, len(steps))
	for i, step := range steps {
		results[i] = make(chan error, 1)
		go func() { results[i] <- c.Share(c.t.Context(), step) }()
		for c.Waiting() <= i {
			runtime.Gosched()
		}
	}
	return results
}

func (c *counters) succeed(results ...chan error) {
	c.t.Helper()
	for _, result := range results {
		must(c.t, <-result)
	}
}

func (c *counters) want(values ...int) {
	c.t.Helper()
	rows, _ := c.AcrossTenants().Query(c.t.Context(), `SELECT value FROM counters ORDER BY key`)
	got, err := pgx.CollectRows(rows, pgx.RowTo[int])
	if must(c.t, err); !slices.Equal(got, values) {
		c.t.Errorf("the counters are %v, want %v", got, values)
	}
}

func TestWaitingStepsShareATransactionAndEachReadsItsOwnRows(t *testing.T) {
	t.Parallel()
	c := newCounters(t)
	must(t, c.Share(t.Context(), c.add(2, 20)))
	must(t, c.Share(t.Context(), c.add(3, 30)))
	steps := []db.Step{c.add(3, 3), c.add(1, 1), c.add(2, 2)}
	c.tenant = id.New[id.Tenant]()
	c.succeed(c.together(append(steps, c.add(4, 4))...)...)
	c.want(1, 22, 33, 4)
	if n := number(t, c.DB, `SELECT count(DISTINCT tx) FROM counters`); n != 1 {
		t.Errorf("%d transactions", n)
	}
}

func TestMoreStepsThanABatchHoldsAreAllCommitted(t *testing.T) {
	t.Parallel()
	c := newCounters(t)
	var steps []db.Step
	for key := range int64(600) {
		steps = append(steps, c.add(key+1, 1))
	}
	c.succeed(c.together(steps...)...)
	c.want(slices.Repeat([]int{1}, 600)...)
}

type failingCollector struct{}

func (failingCollector) Collect(context.Context, pgx.Tx, []any) error { return errors.New("no room") }

func TestStepFailsAlone(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*db.Queue) error{
		"refuses":               func(*db.Queue) error { return errors.New("no") },
		"panics":                func(*db.Queue) error { panic("a bug") },
		"breaks a rule":         func(q *db.Queue) error { q.Exec(`UPDATE counters SET value = 0 WHERE key = 2`); return nil },
		"cannot be encoded":     func(q *db.Queue) error { q.Add(sqlWrite, struct{}{}, nil, 1); return nil },
		"lacks an argument":     func(q *db.Queue) error { q.Add(sqlWrite, 9); return nil },
		"panics while it scans": func(q *db.Queue) error { q.Query(`SELECT 1`, func(pgx.Rows) error { panic("a bug") }); return nil },
		"its collector fails":   func(q *db.Queue) error { q.Give(failingCollector{}, 1); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCounters(t)
			results := c.together(c.add(1, 1), then(c.add(2, 2), spoil), c.add(3, 3))
			if err := <-results[1]; err == nil || db.Unavailable(err) {
				t.Errorf("got %v", err)
			}
			c.succeed(results[0], results[2])
			must(t, c.Share(t.Context(), c.add(4, 4)))
			c.want(1, 3, 4)
		})
	}
}

func TestStepThatWaitsOnALockLetsTheRestThrough(t *testing.T) {
	t.Parallel()
	c := newCounters(t)
	blocker, err := c.AcrossTenants().Begin(t.Context())
	must(t, err)
	defer blocker.Rollback(context.Background())
	_, err = blocker.Exec(t.Context(), `SELECT pg_advisory_xact_lock(2)`)
	must(t, err)

	results := c.together(c.add(1, 1), c.add(2, 2), c.add(3, 3))
	c.succeed(results[0], results[2])
	must(t, c.Share(t.Context(), c.add(4, 4)))
	c.want(1, 3, 4)
	must(t, blocker.Commit(t.Context()))
	c.succeed(results[1])
	c.want(1, 2, 3, 4)
}

func TestStepsWithOneLockRunInTheOrderTheyCame(t *testing.T) {
	t.Parallel()
	c := newCounters(t)
	var (
		steps []db.Step
		order []int
	)
	for i := range 5 {
		steps = append(steps, then(c.add(1, 1), func(*db.Queue) error {
			order = append(order, i)
			return nil
		}), c.add(2, 10))
	}
	c.succeed(c.together(steps...)...)
	c.want(5, 50)
	if !slices.IsSorted(order) {
		t.Errorf("they ran in the order %v", order)
	}
}

func TestTwoCommittersNeitherDeadlockNorLoseCounts(t *testing.T) {
	t.Parallel()
	c := newCounters(t)
	other := *c
	other.DB = open(t, c.url)
	var racing sync.WaitGroup
	for committer, keys := range map[*counters][]int64{c: {1, 2, 3, 4, 5, 6}, &other: {6, 5, 4, 3, 2, 1}} {
		racing.Go(func() {
			for range 50 {
				var steps []db.Step
				for _, key := range keys {
					steps = append(steps, committer.add(key, 1))
				}
				for _, result := range committer.together(steps...) {
					if err := <-result; err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
	racing.Wait()
	c.want(100, 100, 100, 100, 100, 100)
}

func TestConnectionLostInMidTransactionIsSurvived(t *testing.T) {
	t.Parallel()
	c := newCounters(t)
	sever := sync.OnceValue(func() error {
		_, err := c.AcrossTenants().Exec(t.Context(), `
SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'`)
		return err
	})
	runs := 0
	c.succeed(c.together(c.add(1, 1), then(c.add(2, 2), func(*db.Queue) error {
		runs++
		return sever()
	}))...)
	c.want(1, 2)
	if runs != 2 {
		t.Errorf("the step ran %d times", runs)
	}
}

func TestCallerThatGivesUpStillLearnsOfItsCommit(t *testing.T) {
	t.Parallel()
	c := newCounters(t)
	ctx, cancel := context.WithCancel(t.Context())
	must(t, c.Share(ctx, then(c.add(1, 1), func(*db.Queue) error {
		cancel()
		return nil
	})))
	if err := c.Share(ctx, c.add(1, 1)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	c.want(1)
}

func TestClosedDatabaseRefusesSteps(t *testing.T) {
	t.Parallel()
	database, err := db.Open(t.Context(), dbtest.URL(t))
	must(t, err)
	database.Close()
	if err := database.Share(t.Context(), db.Step{}); err == nil || db.Unavailable(err) {
		t.Errorf("got %v", err)
	}
}

func TestAFloodLeavesRoomForOtherTenants(t *testing.T) {
	t.Parallel()
	c := newCounters(t)
	var steps []db.Step
	for key := range int64(600) {
		steps = append(steps, c.add(key+1, 1), c.add(2000, 1))
	}
	steps = append(steps, c.add(3000, 1))
	c.tenant = id.New[id.Tenant]()
	c.succeed(c.together(append(steps, c.add(4000, 1))...)...)
	if before := number(t, c.DB, `SELECT count(*) FROM counters WHERE tx < (SELECT tx FROM counters WHERE key = 4000)`); before > 0 {
		t.Errorf("the other tenant waited for %d of the flood's steps", before)
	}
	if n := number(t, c.DB, `SELECT count(*) FROM counters WHERE tx < (SELECT tx FROM counters WHERE key = 3000) AND key = 2000`); n > 0 {
		t.Error("one conversation's flood held back the tenant's others")
	}
}
