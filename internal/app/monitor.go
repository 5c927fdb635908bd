package app

import (
	"context"

	"github.com/prosahq/prosa/internal/telemetry/monitor"
	"github.com/prosahq/prosa/internal/telemetry/otlp"
)

// startMonitor turns on the traces and the private listener that config asks for.
func startMonitor(ctx context.Context, config Config, roles Roles) (_ *monitor.Monitor, stop func(), err error) {
	stopTraces, err := otlp.Start(ctx, config.Traces, roles.service())
	if err != nil {
		return nil, nil, err
	}
	started, err := monitor.Start(ctx, config.Monitor)
	if err != nil {
		stopTraces()
		return nil, nil, err
	}
	return started, func() {
		stopTraces()
		started.Close()
	}, nil
}

// service is the process's name in traces.
func (r Roles) service() string {
	switch {
	case r.Worker == nil:
		return "prosa-api"
	case r.API == nil:
		return "prosa-worker"
	}
	return "prosa"
}
