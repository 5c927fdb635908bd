package app

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prosahq/prosa/internal/alerts"
	"github.com/prosahq/prosa/internal/contacts"
	"github.com/prosahq/prosa/internal/conversions"
	"github.com/prosahq/prosa/internal/httpapi"
	"github.com/prosahq/prosa/internal/intake"
	"github.com/prosahq/prosa/internal/overview"
	"github.com/prosahq/prosa/internal/quickreplies"
	"github.com/prosahq/prosa/internal/reports"
	"github.com/prosahq/prosa/internal/search"
	"github.com/prosahq/prosa/internal/turns"
)

// shutdownWait is how long a stopping API lets requests finish.
const shutdownWait = 15 * time.Second

// Handler serves the API and Meta's webhooks.
func (a *App) Handler() http.Handler {
	return httpapi.New(httpapi.Services{
		Tenants:        a.tenants,
		Limits:         a.limits(),
		Accounts:       a.accounts,
		Audit:          a.audit,
		Providers:      a.providers,
		MCPServers:     a.servers,
		Agents:         a.agents,
		Channels:       a.channels,
		Inbox:          a.inbox,
		Contacts:       &contacts.Store{DB: a.db},
		Privacy:        a.privacy,
		QuickReplies:   &quickreplies.Store{DB: a.db},
		Search:         &search.Store{DB: a.db},
		Traces:         &turns.Traces{DB: a.db, Inbox: a.inbox},
		Conversions:    conversions.NewStore(a.db, a.channels, a.graph),
		Reports:        reports.NewStore(a.db),
		Outreach:       a.outreach,
		Templates:      a.templates,
		Media:          a.media,
		Knowledge:      a.knowledge,
		Alerts:         alerts.NewStore(a.db),
		Webhooks:       a.webhooks,
		Live:           a.live,
		Copilot:        a.copilot,
		Assistants:     a.assistants(),
		Approvals:      a.approvals,
		Simulator:      a.simulator,
		Versions:       a.tests.Versions,
		Tests:          &a.tests.Store,
		AgentTests:     a.tests,
		Packs:          a.packs,
		Overview:       &overview.Service{DB: a.db, Reports: reports.NewStore(a.db)},
		Catalog:        a.catalog,
		Agenda:         a.agenda,
		Memory:         a.memory,
		WebSearch:      a.webSearch,
		Images:         a.images,
		Pages:          a.pages,
		OperatorToken:  a.config.OperatorToken,
		PublicURL:      a.config.PublicURL,
		TrustedProxies: a.config.TrustedProxies,
		Ready:          a.db.AcrossTenants().Ping,
		Webhook:        intake.New(a.channels, a.inbox),
	})
}

// Serve runs the API until ctx ends and the stop delay has passed, and then lets requests finish.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           leaving(ctx, a.Handler()),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	server.RegisterOnShutdown(a.live.Close)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	slog.InfoContext(ctx, "the API is listening", "address", listener.Addr().String(), "docs", a.config.PublicURL+"/docs")
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	time.Sleep(a.config.StopDelay)
	finishing, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownWait)
	defer cancel()
	if server.Shutdown(finishing) != nil {
		return server.Close()
	}
	return nil
}

// leaving turns load balancers and kept-alive connections away once ctx has ended, and serves whatever still comes.
func leaving(ctx context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ctx.Err() != nil {
			if w.Header().Set("Connection", "close"); r.URL.Path == "/readyz" {
				http.Error(w, "stopping", http.StatusServiceUnavailable)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}
