package app

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/caarlos0/env/v11"
	"golang.org/x/sync/errgroup"

	"github.com/prosahq/prosa/internal/telemetry/logs"
)

// Roles are what a process does: [App.Serve], [App.Work] or both. Each binary
// names its own, so that the linker leaves out the code of the other.
type Roles struct {
	API    func(*App, context.Context, net.Listener) error
	Worker func(*App, context.Context) error
}

// Main is the whole of a production process: it reads the environment, runs until
// it is told to stop, and exits.
func Main(roles Roles) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	go paceCollector(ctx)
	config, err := ConfigFrom(env.ToMap(os.Environ()))
	if err == nil {
		slog.SetDefault(logs.New(os.Stderr, config.LogLevel))
		err = Run(ctx, config, roles)
	}
	if err != nil && ctx.Err() == nil {
		fmt.Fprintln(os.Stderr, "prosa:", err)
		os.Exit(1)
	}
}

// Run plays roles until ctx ends.
func Run(ctx context.Context, config Config, roles Roles) error {
	var listener net.Listener
	if roles.API != nil {
		err := config.checkForAPI()
		if err != nil {
			return err
		}
		if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", config.Addr); err != nil {
			return fmt.Errorf("PROSA_ADDR: %w", err)
		}
		defer listener.Close()
		if config.PublicURL == "" {
			config.PublicURL = "http://" + listener.Addr().String()
		}
	}
	config.PublicURL = strings.TrimRight(config.PublicURL, "/")
	monitor, stopMonitor, err := startMonitor(ctx, config, roles)
	if err != nil {
		return err
	}
	defer stopMonitor()
	app, err := Open(ctx, config)
	if err != nil {
		return err
	}
	defer app.Close()
	if roles.Worker == nil {
		app.db.RestBetweenCommits()
	}
	defer monitor.Watch(ctx, app.db, config.PublicURL)()

	group, ctx := errgroup.WithContext(ctx)
	if roles.API != nil {
		group.Go(func() error { return roles.API(app, ctx, listener) })
	}
	if roles.Worker != nil {
		group.Go(func() error { return roles.Worker(app, ctx) })
	}
	return group.Wait()
}
