package jobs_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/riverqueue/river"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/jobs"
	"github.com/prosahq/prosa/internal/privacy"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *db.DB {
	t.Helper()
	database, err := db.Open(t.Context(), dbtest.URL(t))
	must(t, err)
	t.Cleanup(database.Close)
	return database
}

func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// hang has the jobs of a kind never end, and counts them.
func hang[Args river.JobArgs](work *jobs.Work) (begun *atomic.Int32) {
	begun = new(atomic.Int32)
	jobs.Handle(work, func(ctx context.Context, _ *river.Job[Args]) error {
		begun.Add(1)
		<-ctx.Done()
		return nil
	})
	return begun
}

type ordinary struct{}

func (ordinary) Kind() string { return "ordinary" }

func TestJobsThatHangHoldBackNoOtherQueue(t *testing.T) {
	t.Parallel()
	var ticks atomic.Int32
	work := jobs.NewWork()
	erasures, others := hang[privacy.LogsJob](work), hang[ordinary](work)
	jobs.Every[jobs.Forget](work, 100*time.Millisecond, func(context.Context) error {
		ticks.Add(1)
		return nil
	})
	client, err := work.Start(t.Context(), open(t))
	must(t, err)
	defer client.StopAndCancel(t.Context()) //nolint:errcheck // the test is over
	flood := func(args river.JobArgs) {
		_, err := client.InsertMany(t.Context(), slices.Repeat([]river.InsertManyParams{{Args: args}}, 150))
		must(t, err)
	}

	flood(privacy.LogsJob{})
	until(t, "erasures have begun", func() bool { return erasures.Load() > 0 })
	flood(ordinary{})
	until(t, "other jobs fill their queue", func() bool { return others.Load() == 100 })
	before := ticks.Load()
	until(t, "periodic jobs go on", func() bool { return ticks.Load() > before+1 })
}

func TestStartOutlastsALostConnection(t *testing.T) {
	t.Parallel()
	database, work := open(t), jobs.NewWork()
	hang[ordinary](work)
	tx, err := database.AcrossTenants().Begin(t.Context())
	must(t, err)
	defer tx.Rollback(t.Context())
	_, err = tx.Exec(t.Context(), `LOCK river_queue`)
	must(t, err)
	started := make(chan error)
	go func() {
		client, err := work.Start(t.Context(), database)
		if err == nil {
			err = client.Stop(t.Context())
		}
		started <- err
	}()
	until(t, "the start is cut off", func() bool {
		cut, err := tx.Exec(t.Context(), `
SELECT pg_terminate_backend(pid) FROM pg_locks
WHERE relation = 'river_queue'::regclass AND mode = 'RowExclusiveLock' AND NOT granted
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
		must(t, err)
		return cut.RowsAffected() > 0
	})
	must(t, tx.Commit(t.Context()))
	must(t, <-started)
}
