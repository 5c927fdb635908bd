package httpapi

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/safe"
)

const (
	problemType = "application/problem+json"
	maxCauses   = 20
	// statusCallerGone is nginx's status for a request that nobody waits for any more.
	statusCallerGone = 499
)

// problem is an error as RFC 9457 has it. Unlike huma's own, it has no place
// for the value at fault: bodies hold secrets.
type problem struct {
	Title  string         `json:"title" example:"Unprocessable Entity"`
	Status int            `json:"status" example:"422"`
	Detail string         `json:"detail,omitzero" doc:"What went wrong, for a person to read."`
	Errors []problemCause `json:"errors,omitzero" doc:"The inputs at fault, 20 at most."`
}

type problemCause struct {
	Location string `json:"location" example:"body.tools[2].name"`
	Message  string `json:"message"`
}

func (p *problem) Error() string           { return p.Detail }
func (p *problem) GetStatus() int          { return p.Status }
func (*problem) ContentType(string) string { return problemType }

func problemOf(status int, detail string) *problem {
	return &problem{Title: http.StatusText(status), Status: status, Detail: detail}
}

var statuses = map[fault.Kind]int{
	fault.KindInvalid:      http.StatusUnprocessableEntity,
	fault.KindNotFound:     http.StatusNotFound,
	fault.KindConflict:     http.StatusConflict,
	fault.KindUnauthorized: http.StatusUnauthorized,
	fault.KindForbidden:    http.StatusForbidden,
	fault.KindThrottled:    http.StatusTooManyRequests,
}

// explain turns a handler's error into its reply. An error that is not the
// caller's to mend is logged, and the caller learns nothing of it.
func explain(ctx context.Context, operation string, err error) *problem {
	if ready, ok := errors.AsType[*problem](err); ok {
		return ready
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		p := problemOf(statuses[refusal.Kind], refusal.Error())
		if refusal.Field != "" {
			p.Errors = []problemCause{{locate(refusal.Field), refusal.Message}}
		}
		return p
	}
	switch {
	case ctx.Err() != nil:
		return problemOf(statusCallerGone, "the request was cancelled")
	case errors.Is(err, channels.ErrMetaUnavailable):
		return problemOf(http.StatusBadGateway, err.Error())
	case unstorable(err):
		return problemOf(http.StatusUnprocessableEntity, badText)
	case db.Unavailable(err):
		slog.WarnContext(ctx, "database unavailable", "operation", operation, "error", err)
		return problemOf(http.StatusServiceUnavailable, "the database is unavailable; try again shortly")
	}
	slog.ErrorContext(ctx, "request failed", "operation", operation, "error", err)
	return problemOf(http.StatusInternalServerError, "")
}

// locate places a fault's field, which is in the body unless it says otherwise.
func locate(field string) string {
	switch {
	case field == "cursor":
		return "query.cursor"
	case strings.HasPrefix(field, "query."), strings.HasPrefix(field, "header."):
		return field
	}
	return "body." + field
}

// unstorable reports whether PostgreSQL refused text, as it does a NUL that came in a query string.
func unstorable(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (refusal.Code == "22021" || refusal.Code == "22P05")
}

// newProblem words the refusals that huma makes before a handler runs.
func newProblem(status int, detail string, errs ...error) huma.StatusError {
	switch status {
	case http.StatusRequestEntityTooLarge:
		_, limit, _ := strings.Cut(detail, "limit=") // each route has its own
		return problemOf(status, "the body is over the limit of "+limit)
	case http.StatusUnsupportedMediaType:
		return problemOf(status, "send the body as Content-Type: application/json")
	}
	p := problemOf(status, detail)
	for _, err := range errs[:min(len(errs), maxCauses)] {
		if found, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			p.Errors = append(p.Errors, causeOf(found))
		}
	}
	if len(p.Errors) > 0 {
		p.Detail = strings.TrimPrefix(p.Errors[0].Location, "body.") + ": " + p.Errors[0].Message
	}
	return p
}

func causeOf(detail *huma.ErrorDetail) problemCause {
	location, message := detail.Location, detail.Message
	switch before, after, _ := strings.Cut(message, ": "); {
	case strings.HasPrefix(message, "body"): // from decode, of whose error huma keeps only the text
		location, message = before, after
	case strings.HasPrefix(message, "expected string to be"), before == "invalid value":
		message = before // the rest is a parser's complaint, which quotes the value
	}
	return problemCause{fmt.Sprintf("%.200s", location), fmt.Sprintf("%.300s", message)}
}

func writeProblem(w http.ResponseWriter, p *problem) {
	w.Header().Set("Content-Type", problemType)
	w.WriteHeader(p.Status)
	_ = encode(w, p) // fails only if the caller has gone
}

func recoverPanics(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			switch caught := recover(); caught {
			case nil:
			case http.ErrAbortHandler:
				panic(caught)
			default:
				slog.ErrorContext(r.Context(), "request panicked", "route", r.Pattern, "error", safe.Panic(caught))
				writeProblem(w, problemOf(http.StatusInternalServerError, ""))
			}
		}()
		next.ServeHTTP(w, r)
	})
}
