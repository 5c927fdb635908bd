package pages

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
)

var (
	//go:embed page.html
	layoutSource string
	//go:embed page.css
	style string

	layout = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(layoutSource)) })

	// policy gives a page an origin of its own, so that it could not reach the panel's even if it held a script.
	policy = sync.OnceValue(func() string {
		digest := sha256.Sum256([]byte(style))
		return "sandbox; default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) +
			"'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	})
)

// words are what the platform itself says to a customer.
type words struct{ Language, Date, Open, Until, Gone, AskAgain string }

func wordsIn(locale string) words {
	if strings.HasPrefix(locale, "en") {
		return words{"en", "January 2, 2006", "Open", "This link works until", "This page is not available", "It may have expired. Ask for a new link in the conversation."}
	}
	return words{"pt-BR", "02/01/2006", "Abrir", "Este link funciona até", "Esta página não está disponível", "Ela pode ter expirado. Peça um novo link na conversa."}
}

type view struct {
	Words                               words
	Style                               template.CSS
	Business, Title, Published, Expires string
	Body                                template.HTML
}

const sqlLive = `
SELECT t.name, t.locale, p.title, p.html, p.created_at AT TIME ZONE t.time_zone, p.expires_at AT TIME ZONE t.time_zone
FROM pages p JOIN tenants t ON t.id = p.tenant_id WHERE p.token = $1 AND NOT p.revoked AND p.expires_at > now()`

// ServeHTTP shows the page, of any tenant, that has the request's PathValue("token").
// One that is expired or revoked looks like one that never was.
func (s *Store) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var (
		page               = view{Style: template.CSS(style)} //nolint:gosec // our own file
		locale             = r.Header.Get("Accept-Language")
		published, expires time.Time
		status             = http.StatusOK
	)
	err := s.db.AcrossTenants().QueryRow(r.Context(), sqlLive, db.Text(r.PathValue("token"))).
		Scan(&page.Business, &locale, &page.Title, (*string)(&page.Body), &published, &expires)
	switch page.Words = wordsIn(locale); {
	case err == nil:
		page.Published, page.Expires = published.Format(page.Words.Date), expires.Format(page.Words.Date)
	case errors.Is(err, pgx.ErrNoRows):
		status = http.StatusNotFound
	default:
		slog.ErrorContext(r.Context(), "a page could not be read", "error", err)
		status = http.StatusServiceUnavailable
	}
	for name, value := range map[string]string{
		"Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": policy(), "X-Content-Type-Options": "nosniff",
		"Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex, nofollow, noarchive", "Cache-Control": "no-store",
	} {
		w.Header().Set(name, value)
	}
	w.WriteHeader(status)
	_ = layout().Execute(w, page) // fails only if the reader has gone
}
