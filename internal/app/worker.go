package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/dispatch"
	"github.com/prosahq/prosa/internal/jobs"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/outbox"
	"github.com/prosahq/prosa/internal/turns"
)

// Work runs the worker until ctx ends, and then lets turns under way finish.
func (a *App) Work(ctx context.Context) error {
	loader := &agents.Loader{Agents: a.agents, Providers: a.providers, Servers: a.servers}
	runner := &turns.Runner{DB: a.db, Inbox: a.inbox, Graph: a.graph, Setups: turns.NewSetups(a.db, a.tenants, a.channels, loader)}
	running := context.WithoutCancel(ctx)
	dispatcher, err := dispatch.Start(running, runner, &outbox.Sender{Graph: a.graph, Templates: a.templates})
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
	jobs.Every[jobs.Forget](work, 6*time.Hour, func(ctx context.Context) error {
		return errors.Join(a.inbox.ForgetReceipts(ctx), a.outreach.ForgetRequests(ctx))
	})
	jobs.Every[jobs.CheckServers](work, mcpservers.CheckInterval, a.servers.CheckDue)

	queue, err := work.Client(a.db)
	if err == nil {
		err = queue.Start(running)
	}
	if err != nil {
		return fmt.Errorf("start River: %w", err)
	}
	slog.InfoContext(ctx, "the worker is running")
	<-ctx.Done()
	stopping, cancel := context.WithTimeout(running, 5*time.Second)
	defer cancel()
	_ = queue.StopAndCancel(stopping) // a job that is cut short runs again
	return nil
}
