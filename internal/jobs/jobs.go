// Package jobs is Prosa's use of River. Rows hold the truth and a job is only a
// nudge: running one twice or late is harmless, and a sweep makes up for a lost one.
package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/inbox"
)

// Client is River's client on pgx.
type Client = river.Client[pgx.Tx]

const (
	// queueNudges keeps nudges from waiting behind slower jobs, and queuePeriodic keeps
	// what serves all tenants, such as budgets, from waiting behind the jobs of one.
	queueNudges   = "nudges"
	queuePeriodic = "periodic"
	// QueueErasures does its jobs one at a time. Each is slow, and they come by the thousand.
	QueueErasures = "erasures"
)

func config() *river.Config {
	return &river.Config{
		// River drops an insert's notification inside the cooldown, and that job waits for the poll.
		FetchCooldown:     time.Millisecond,
		FetchPollInterval: 250 * time.Millisecond,
		Logger:            slog.New(warnings{slog.Default().Handler()}),
	}
}

// warnings leaves out River's account of starting and stopping.
type warnings struct{ slog.Handler }

func (warnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

// Inserter inserts jobs in the transactions of steps. It is a [db.Collector] of
// [inbox.Ref], to be nudged, and of [river.JobArgs].
type Inserter struct{ client *Client }

// NewInserter returns an Inserter.
func NewInserter() (*Inserter, error) {
	client, err := river.NewClient(riverpgxv5.New(nil), config())
	return &Inserter{client}, err
}

// Collect implements [db.Collector]. All the conversations of a commit share one nudge.
func (i *Inserter) Collect(ctx context.Context, tx pgx.Tx, items []any) error {
	var (
		nudge Nudge
		jobs  []river.InsertManyParams
	)
	for _, item := range items {
		switch item := item.(type) {
		case inbox.Ref:
			nudge.Conversations = append(nudge.Conversations, item)
		case river.JobArgs:
			jobs = append(jobs, river.InsertManyParams{Args: item})
		default:
			return fmt.Errorf("%T is not a job", item)
		}
	}
	if len(nudge.Conversations) > 0 {
		jobs = append(jobs, river.InsertManyParams{Args: nudge})
	}
	_, err := i.client.InsertManyTx(ctx, tx, jobs)
	return err
}

// Work is what a worker process does for River.
type Work struct {
	workers  *river.Workers
	periodic []*river.PeriodicJob
}

// NewWork returns Work with nothing to do yet.
func NewWork() *Work { return &Work{workers: river.NewWorkers()} }

// Handle has fn do the jobs of one kind.
func Handle[Args river.JobArgs](w *Work, fn func(context.Context, *river.Job[Args]) error) {
	river.AddWorker(w.workers, river.WorkFunc(fn))
}

// Every has one of the workers call fn at each interval. Args names the job.
func Every[Args river.JobArgs](w *Work, interval time.Duration, fn func(context.Context) error) {
	Handle(w, func(ctx context.Context, _ *river.Job[Args]) error { return fn(ctx) })
	w.periodic = append(w.periodic, river.NewPeriodicJob(river.PeriodicInterval(interval), func() (river.JobArgs, *river.InsertOpts) {
		var args Args
		return args, &river.InsertOpts{Queue: queuePeriodic, MaxAttempts: 1}
	}, &river.PeriodicJobOpts{RunOnStart: true}))
}

// Start begins the work, which lasts until the client is stopped. River gives up on a start that
// meets a lost connection or a frozen process, so it is tried again until ctx ends.
func (w *Work) Start(ctx context.Context, database *db.DB) (*Client, error) {
	for {
		client, err := w.client(database)
		if err != nil {
			return nil, err
		}
		if err = client.Start(context.WithoutCancel(ctx)); err == nil {
			return client, nil
		}
		slog.WarnContext(ctx, "River did not start, and is tried every second", "error", err)
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return nil, err
		}
	}
}

func (w *Work) client(database *db.DB) (*Client, error) {
	settings := config()
	settings.Workers, settings.PeriodicJobs = w.workers, w.periodic
	settings.ErrorHandler = failures{}
	settings.Queues = map[string]river.QueueConfig{
		queueNudges:        {MaxWorkers: 1000},
		queuePeriodic:      {MaxWorkers: 100, FetchCooldown: 20 * time.Millisecond, FetchPollInterval: 2 * time.Second},
		QueueErasures:      {MaxWorkers: 1, FetchPollInterval: 5 * time.Second},
		inbox.AheadQueue:   {MaxWorkers: 1000, FetchCooldown: 20 * time.Millisecond, FetchPollInterval: time.Second},
		river.QueueDefault: {MaxWorkers: 100, FetchCooldown: 20 * time.Millisecond, FetchPollInterval: time.Second},
	}
	settings.JobTimeout, settings.RescueStuckJobsAfter = 5*time.Minute, 6*time.Minute
	settings.CompletedJobRetentionPeriod = time.Minute
	return river.NewClient(riverpgxv5.New(database.AcrossTenants()), settings)
}
