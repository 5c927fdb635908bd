package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Step names the point at which an operation failed.
type Step string

// The steps, in the order in which they happen.
const (
	StepDNS        Step = "dns"
	StepAddress    Step = "address" // the URL is invalid, or the guard refused it
	StepConnect    Step = "connect" // also starting a stdio server
	StepTLS        Step = "tls"
	StepAuth       Step = "auth"
	StepInitialize Step = "initialize"
	StepList       Step = "list"
	StepCall       Step = "call"
)

const maxMessageBytes = 1200

// Error is the type of every error that a [Client] returns. errors.Is finds
// context.DeadlineExceeded in a time-out and context.Canceled in a
// cancellation; errors.As finds the errors of the guard and of [Config.Token].
type Error struct {
	Step Step `json:"step"`
	// Status is the HTTP status, when that was not a success.
	Status int `json:"status,omitzero"`
	// Code is the JSON-RPC error code, when the server gave one.
	Code int `json:"code,omitzero"`
	// Message names the cause, with the secrets of the Config masked.
	Message string `json:"message"`
	// Sent is true when the tool may have run, so that its outcome is unknown.
	// When it is false the tool did not run, and the call is safe to repeat.
	Sent bool `json:"sent,omitzero"`
	// Challenge is set when the server answered 401 or 403.
	Challenge *Challenge `json:"challenge,omitzero"`
	// RetryAfter is how long the server asked us to stay away, if it did.
	RetryAfter time.Duration `json:"-"`

	cause       error
	supported   []text // the versions offered by a server that refused ours
	sessionGone bool   // a new handshake may help
	unprocessed bool   // another connection may help
}

// Challenge is a server's WWW-Authenticate answer, from which OAuth starts.
// Any field may be empty.
type Challenge struct {
	// Error is "invalid_token" or "insufficient_scope", for example.
	Error string `json:"error,omitzero"`
	// Scopes are those that the server wants.
	Scopes []string `json:"scopes,omitzero"`
	// ResourceMetadata is the URL of the protected resource metadata.
	ResourceMetadata string `json:"resource_metadata,omitzero"`
}

func (e *Error) Error() string { return string(e.Step) + ": " + e.Message }

func (e *Error) Unwrap() error { return e.cause }

// LogValue leaves out the message, in which a server may quote a call's arguments.
func (e *Error) LogValue() slog.Value {
	return slog.StringValue(fmt.Sprintf("MCP server: failed at %s (HTTP %d, code %d)", e.Step, e.Status, e.Code))
}

// NeedsSignIn reports whether new credentials or wider consent would help.
func (e *Error) NeedsSignIn() bool {
	return e.Challenge != nil && (e.Status == http.StatusUnauthorized || e.Challenge.Error == "insufficient_scope")
}

// refusesOpening reports whether the server understood an opening request and
// said no, so that the other era's is worth a try.
func (e *Error) refusesOpening() bool {
	if e.Step == StepAuth || e.Status == http.StatusTooManyRequests {
		return false
	}
	return e.Code != 0 || e.Status/100 == 4
}

func errClosed() *Error {
	return &Error{Step: StepConnect, Message: "the client is closed"}
}

// interrupted is the error for a context that has ended.
func interrupted(ctx context.Context, sent bool) *Error {
	err := &Error{Message: "cancelled before the server answered", Sent: sent, cause: ctx.Err()}
	if errors.Is(err.cause, context.DeadlineExceeded) {
		err.Message = "timed out waiting for the server"
	}
	return err
}

// badReply is the error for a request that arrived and got no usable answer.
func badReply(format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), Sent: true}
}

func tooLarge(limit int64) *Error {
	return badReply("the reply is too large: the size limit is %d bytes", limit)
}

// containsAny reports whether s holds one of the lower-case phrases, in any case.
func containsAny(s string, phrases ...string) bool {
	s = strings.ToLower(s)
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(s, p) })
}
