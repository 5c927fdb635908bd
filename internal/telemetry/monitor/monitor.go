// Package monitor is what a process offers its operator: a private listener with
// metrics, probes and profiles, and alerts about the installation.
package monitor

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/prosahq/prosa/internal/db"
)

// queryTimeout bounds each look at the database, well inside a scrape's usual ten seconds.
const queryTimeout = 4 * time.Second

// Config says what is offered. Each part is off unless it is set.
type Config struct {
	Addr     string `env:"PROSA_METRICS_ADDR"`
	AlertURL string `env:"PROSA_ALERT_URL"`
}

// Monitor watches one process.
type Monitor struct {
	config Config
	server *http.Server
	// db is nil while the process is starting or stopping.
	db atomic.Pointer[db.DB]
}

// Start begins to listen. Call it before the database is opened, so that a process
// that waits for a migration is seen to be alive.
func Start(ctx context.Context, config Config) (*Monitor, error) {
	if parsed, err := url.Parse(config.AlertURL); config.AlertURL != "" && (err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https") {
		return nil, errors.New("PROSA_ALERT_URL must be an address such as https://chat.example/hooks/prosa")
	}
	m := &Monitor{config: config}
	m.server = &http.Server{Handler: m.handler(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	if config.Addr == "" {
		return m, nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", config.Addr)
	if err != nil {
		return nil, fmt.Errorf("PROSA_METRICS_ADDR: %w", err)
	}
	metrics.ExposeMetadata(true)
	go m.server.Serve(listener) //nolint:errcheck // it returns only at Close
	slog.InfoContext(ctx, "metrics and probes are served", "address", listener.Addr().String())
	return m, nil
}

// Watch has the process count as ready, and sends alerts, until ctx ends or stop is
// called. Call stop before closing database. installation names it in alerts.
func (m *Monitor) Watch(ctx context.Context, database *db.DB, installation string) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	m.db.Store(database)
	var watching sync.WaitGroup
	watching.Go(func() {
		<-ctx.Done()
		m.db.Store(nil)
	})
	if m.config.AlertURL != "" {
		watching.Go(func() { newAlerter(database, m.config.AlertURL, installation).run(ctx) })
	}
	return func() {
		cancel()
		watching.Wait()
	}
}

// Close stops listening.
func (m *Monitor) Close() { _ = m.server.Close() }

func (m *Monitor) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", m.serveMetrics)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", m.serveReady)
	mux.HandleFunc("/debug/pprof/", pprof.Index)
	mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
	return mux
}

func (m *Monitor) serveReady(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), queryTimeout)
	defer cancel()
	if database := m.db.Load(); database == nil {
		http.Error(w, "starting or stopping", http.StatusServiceUnavailable)
	} else if err := database.AcrossTenants().Ping(ctx); err != nil {
		slog.WarnContext(ctx, "not ready", "error", err)
		http.Error(w, "PostgreSQL cannot be reached", http.StatusServiceUnavailable)
	} else {
		fmt.Fprintln(w, "ok")
	}
}

func (m *Monitor) serveMetrics(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	if database := m.db.Load(); database != nil {
		gauges(r.Context(), database).WritePrometheus(w)
	}
	metrics.WritePrometheus(w, true)
	metrics.WriteFDMetrics(w)
}
