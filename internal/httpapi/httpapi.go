// Package httpapi serves Prosa over HTTP: the API under /api/v1, its reference,
// the health checks and the door for webhooks. Handlers only adapt; the feature
// packages decide, and their types are the bodies.
package httpapi

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-chi/chi/v5"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/pages"
	"github.com/prosahq/prosa/internal/telemetry"
	"github.com/prosahq/prosa/web"
)

const (
	prefix         = "/api/v1"
	webhookPattern = "/webhooks/whatsapp/{channel}"
	readyTimeout   = 3 * time.Second
)

// huma takes these settings only as globals.
func init() { //nolint:gochecknoinits // they must be set once, before any API is built
	huma.NewError = newProblem
	huma.DefaultArrayNullable = false
	huma.ValidateStrictCasing = true
}

// api is what resources are registered on.
type api struct {
	Services
	huma       huma.API
	browsers   browsers
	allowances allowances
	// guards has each route's check of a caller, by the route's name.
	guards map[string]func(accounts.Caller) error
}

// New returns the handler for everything that the API process serves.
func New(services Services) http.Handler {
	router := chi.NewRouter()
	router.Use(telemetry.Requests(webhookPattern), recoverPanics)
	router.NotFound(web.Handler(func(w http.ResponseWriter, _ *http.Request) {
		writeProblem(w, problemOf(http.StatusNotFound, "no such address; /docs lists them"))
	}))
	router.MethodNotAllowed(refuseMethod(router))

	router.Handle(webhookPattern, services.Webhook)
	router.Get("/healthz", sayOK)
	router.Get("/readyz", whenReady(services.Ready))

	a := &api{Services: services, huma: humachi.New(router, config(services.PublicURL)), guards: map[string]func(accounts.Caller) error{}}
	a.browsers = newBrowsers(services.PublicURL, services.TrustedProxies)
	a.allowances = newAllowances()
	a.register()
	a.mountOAuth(router)
	a.mountLinks(router)
	router.HandleFunc(mcpPath, a.serveMCP)
	a.mountCalendars(router)
	router.Get(pages.Path+"{token}", a.Pages.ServeHTTP)
	router.Head(pages.Path+"{token}", a.Pages.ServeHTTP)
	admitNull(a.huma.OpenAPI().Components.Schemas)
	spec := sync.OnceValues(func() ([]byte, error) { return json.Marshal(a.huma.OpenAPI()) })
	router.Get(prefix+"/openapi.json", func(w http.ResponseWriter, r *http.Request) {
		document, err := spec()
		if err != nil {
			writeProblem(w, explain(r.Context(), "openapi", err))
			return
		}
		serve("application/json", document)(w, r)
	})
	mountDocs(router)
	return router
}

func config(publicURL string) huma.Config {
	return huma.Config{
		OpenAPI: &huma.OpenAPI{
			OpenAPI: "3.1.0",
			Info: &huma.Info{Title: "Prosa API", Version: "1", Description: "Set up AI agents that answer your customers on WhatsApp by calling your MCP server.\n\n" +
				"Send JSON, with `Authorization: Bearer` and a key. Errors are RFC 9457 problems whose `errors` name the fields at fault. " +
				"Lists come in pages: pass `next_cursor` back as `cursor` until it is null. " +
				"`PATCH` changes only the fields that it names, and `null` clears a nullable one. Secrets are never shown again."},
			Servers: []*huma.Server{{URL: strings.TrimRight(publicURL, "/")}},
			Components: &huma.Components{
				Schemas:         newRegistry(),
				SecuritySchemes: securitySchemes,
			},
		},
		Formats: map[string]huma.Format{"application/json": jsonFormat, "json": jsonFormat},
	}
}

func sayOK(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) }

func whenReady(ready func(context.Context) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
		defer cancel()
		if err := ready(ctx); err != nil {
			slog.WarnContext(ctx, "not ready", "error", err)
			writeProblem(w, problemOf(http.StatusServiceUnavailable, "not ready; the log says why"))
			return
		}
		sayOK(w, r)
	}
}

func refuseMethod(router chi.Routes) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			if router.Match(chi.NewRouteContext(), method, r.URL.Path) {
				allowed = append(allowed, method)
			}
		}
		methods := strings.Join(allowed, ", ")
		w.Header().Set("Allow", methods)
		writeProblem(w, problemOf(http.StatusMethodNotAllowed, "this address takes only "+methods))
	}
}

func serve(contentType string, content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_, _ = w.Write(content)
	}
}
