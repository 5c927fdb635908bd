package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/prosahq/prosa/internal/alerts"
	"github.com/prosahq/prosa/internal/conversions"
	"github.com/prosahq/prosa/internal/dispatch"
	"github.com/prosahq/prosa/internal/followups"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/jobs"
	"github.com/prosahq/prosa/internal/limits"
	"github.com/prosahq/prosa/internal/live"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/media"
	"github.com/prosahq/prosa/internal/outbox"
	"github.com/prosahq/prosa/internal/privacy"
	"github.com/prosahq/prosa/internal/reports"
	"github.com/prosahq/prosa/internal/search"
	"github.com/prosahq/prosa/internal/webhooks"
)

// Work runs the worker until ctx ends, and then lets turns under way finish.
func (a *App) Work(ctx context.Context) error {
	running := context.WithoutCancel(ctx)
	dispatcher, err := dispatch.Start(running, a.runner, &outbox.Sender{Graph: a.graph, Templates: a.templates})
	if err != nil {
		return err
	}
	defer dispatcher.Stop()

	work := jobs.NewWork()
	jobs.Handle(work, func(_ context.Context, job *river.Job[jobs.Nudge]) error {
		for _, ref := range job.Args.Conversations {
			dispatcher.Wake(ref)
		}
		return nil
	})
	jobs.Handle(work, a.templates.Work)
	jobs.Handle(work, conversions.NewStore(a.db, a.channels, a.graph).Announce)
	jobs.Every[followups.Job](work, followups.Interval, (&followups.Sweeper{DB: a.db, Inbox: a.inbox}).Sweep)
	jobs.Handle(work, a.copilot.Work)
	jobs.Handle(work, a.privacy.EraseLogs)
	jobs.Every[privacy.PurgeJob](work, privacy.Interval, a.privacy.Purge)
	jobs.Every[privacy.ExpireJob](work, privacy.Interval, a.privacy.Expire)
	consents := a.assistants()
	jobs.Every[jobs.ExpireApprovals](work, 5*time.Second, func(ctx context.Context) error {
		return errors.Join(a.approvals.Expire(ctx), consents.Tend(ctx))
	})
	jobs.Handle(work, a.runner.Media.Work)
	jobs.Every[media.SweepJob](work, media.SweepInterval, a.media.Sweep)
	jobs.Every[jobs.Forget](work, 6*time.Hour, func(ctx context.Context) error {
		return errors.Join(a.accounts.Forget(ctx), a.audit.Forget(ctx), consents.Forget(ctx), a.inbox.ForgetReceipts(ctx), a.outreach.ForgetRequests(ctx), a.simulator.Forget(ctx), a.pages.Forget(ctx))
	})
	jobs.Every[limits.Job](work, limits.Interval, a.limits().Enforce)
	jobs.Every[inbox.TendJob](work, 5*time.Second, a.inbox.Tend)
	jobs.Every[search.IndexJob](work, search.IndexInterval, (&search.Store{DB: a.db}).Index)
	jobs.Every[reports.CloseJob](work, reports.CloseInterval, reports.NewStore(a.db).CloseDays)
	jobs.Every[jobs.CheckServers](work, mcpservers.CheckInterval, a.servers.CheckDue)
	jobs.Every[alerts.TendJob](work, alerts.TendInterval, func(ctx context.Context) error {
		return errors.Join(alerts.NewStore(a.db).Tend(ctx), webhooks.PublishAlerts(ctx, a.db))
	})
	jobs.Every[webhooks.PruneJob](work, webhooks.PruneInterval, a.webhooks.Prune)
	jobs.Every[live.PruneJob](work, live.PruneInterval, a.live.Prune)

	queue, err := work.Start(ctx, a.db)
	if err != nil {
		return fmt.Errorf("start River: %w", err)
	}
	slog.InfoContext(ctx, "the worker is running")
	var polling sync.WaitGroup
	defer polling.Wait()
	polling.Go(func() { a.knowledge.Ingest(ctx) })
	polling.Go(func() { a.tests.Work(ctx) })
	a.webhooks.Deliver(ctx) // until ctx ends
	stopping, cancel := context.WithTimeout(running, 5*time.Second)
	defer cancel()
	_ = queue.StopAndCancel(stopping) // a job that is cut short runs again
	return nil
}
