// Package web serves the panel from the bundle in dist, which `npm run build` makes.
package web

import (
	"embed"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzhttp"
)

//go:embed all:dist
var bundle embed.FS

// Inline styles are allowed because Mantine writes its theme that way. They can fetch nothing from another host.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; connect-src 'self'; " +
	"img-src 'self' data: blob:; media-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// reserved are the first segments of addresses that are never a screen.
var reserved = []string{"api", "assets", "docs", "oauth", "schemas", "webhooks"}

// Handler serves the bundle's files, and its page to a browser that asks for any
// other address of the panel's. The rest goes to notFound. Files are compressed
// as they are sent, so that an idle panel holds no memory.
func Handler(notFound http.HandlerFunc) http.HandlerFunc {
	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, found := fileFor(r)
		if !found {
			notFound(w, r)
			return
		}
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-cache")
		if path.Dir(name) == "dist/assets" { // each is named by its hash
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		http.ServeFileFS(w, r, bundle, name)
	}))
}

func fileFor(r *http.Request) (name string, found bool) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return "", false
	}
	if file, err := fs.Stat(bundle, "dist"+r.URL.Path); err == nil && !file.IsDir() {
		return "dist" + r.URL.Path, true
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	wantsPage := r.URL.Path == "/" || strings.Contains(r.Header.Get("Accept"), "text/html")
	return "dist/index.html", wantsPage && !slices.Contains(reserved, first)
}
