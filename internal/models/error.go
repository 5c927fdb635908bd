package models

import (
	"fmt"
	"log/slog"
)

// Kind tells the caller what a failure means.
type Kind string

// The kinds of failure.
const (
	// Unavailable: down, slow, unreachable or rate-limited, even after retries.
	Unavailable Kind = "unavailable"
	// Auth: the key is wrong or lacks a permission.
	Auth Kind = "auth"
	// Quota: the account has no credit left.
	Quota Kind = "quota"
	// BadRequest: the request or the provider's settings must change.
	BadRequest Kind = "bad_request"
	// ContextTooLong: the request may pass with less history.
	ContextTooLong Kind = "context_too_long"
	// Refused: the model or a content filter declined to answer.
	Refused Kind = "refused"
	// Truncated: the answer was cut short, so none of it is returned.
	Truncated Kind = "truncated"
)

// Error is every failure of a Client, except that a cancelled context is
// returned as it is.
type Error struct {
	Kind Kind
	// Status is the HTTP status of the provider's error, or zero.
	Status int
	// Message names the cause and holds no secret.
	Message string
	// Usage is what the failed request still cost.
	Usage Usage

	cause error
}

func (e *Error) Error() string {
	if e.Status == 0 {
		return e.Message
	}
	return fmt.Sprintf("the model provider answered %d: %s", e.Status, e.Message)
}

// Unwrap gives context.DeadlineExceeded or an *egress.RefusedError, when one was the cause.
func (e *Error) Unwrap() error { return e.cause }

// LogValue leaves out the message, in which a provider may quote the prompt.
func (e *Error) LogValue() slog.Value {
	return slog.StringValue(fmt.Sprintf("model provider: %s (HTTP %d)", e.Kind, e.Status))
}
