package httpapi

import (
	_ "embed"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/prosahq/prosa/docs"
)

// The reference is a page that draws the OpenAPI document in the browser.
var (
	//go:embed reference/index.html
	referencePage []byte
	//go:embed reference/reference.css
	referenceStyle []byte
	//go:embed reference/reference.js
	referenceScript []byte
)

func mountDocs(router chi.Router) {
	router.Get("/docs", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'")
		serve("text/html; charset=utf-8", referencePage)(w, r)
	})
	router.Get("/schemas/result-keys.json", serve("application/schema+json", docs.ResultKeysSchema))
	router.Get("/docs/reference.css", serve("text/css; charset=utf-8", referenceStyle))
	router.Get("/docs/reference.js", serve("text/javascript; charset=utf-8", referenceScript))
}
