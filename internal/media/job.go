package media

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/safe"
)

const (
	// maxAttempts spreads tries over about four days, of the seven that Meta keeps a file.
	maxAttempts = 18
	// parallelJobs leaves most of River's workers to other jobs.
	parallelJobs = 32
	lookEvery    = 50 * time.Millisecond
)

// Job asks for a message's file to be downloaded and transcribed.
type Job struct {
	Tenant  id.Tenant  `json:"tenant"`
	Message id.Message `json:"message"`
}

// Kind implements [river.JobArgs].
func (Job) Kind() string { return "fetch_media" }

// InsertOpts implements [river.JobArgsWithInsertOpts].
func (Job) InsertOpts() river.InsertOpts { return river.InsertOpts{MaxAttempts: maxAttempts} }

const sqlExpect = `
INSERT INTO files (tenant_id, id, message_id, channel_id, media_id, kind, mime, name) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`

// Track is [inbox.Store.MediaChanged]: it has a new message's file fetched, and erases a deleted one's.
func Track(c *inbox.Change, m *inbox.Message) {
	if m.State == inbox.Deleted {
		c.Exec(`DELETE FROM files WHERE tenant_id = $1 AND message_id = $2`, c.Tenant, m.ID)
		return
	}
	about := m.Content.Media
	c.Exec(sqlExpect, c.Tenant, id.New[id.File](), m.ID, c.Channel, about.ID, string(m.Content.Kind), db.Text(about.MIME), db.Text(about.Filename))
	c.Job(Job{c.Tenant, m.ID})
}

// Work does a Job.
func (f *Fetcher) Work(ctx context.Context, job *river.Job[Job]) error {
	if !f.jobs.TryAcquire(1) {
		return river.JobSnooze(time.Second)
	}
	defer f.jobs.Release(1)
	err := f.fetch(ctx, job.Args, job.Attempt >= job.MaxAttempts)
	if errors.Is(err, errClaimed) {
		return river.JobSnooze(claimFor)
	}
	return err
}

// Await returns when a message's file is downloaded and transcribed, when that has
// failed, or when waiting ends. It does the work itself unless someone alive is at
// it, and goes on with it for as long as ctx lasts, so that nothing is paid for twice.
func (f *Fetcher) Await(ctx, waiting context.Context, tenant id.Tenant, message id.Message) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		for pause := lookEvery; waiting.Err() == nil; pause = min(pause+lookEvery/2, 5*lookEvery) {
			err := safe.Call(func() error { return f.fetch(ctx, Job{tenant, message}, false) })
			if !errors.Is(err, errClaimed) {
				if err != nil && ctx.Err() == nil {
					slog.WarnContext(ctx, "a turn goes on without a file", "message", message, "error", err)
				}
				return
			}
			time.Sleep(pause)
		}
	}()
	select {
	case <-done:
	case <-waiting.Done():
	}
}
