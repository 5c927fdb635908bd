// Package fault holds the errors that are the caller's to mend. Their text is
// shown to the caller; any other error is ours, and is only logged.
package fault

import (
	"errors"
	"fmt"
	"log/slog"
)

// Kind says what the caller can do about an Error.
type Kind int

// The kinds of Error.
const (
	KindInvalid Kind = iota + 1
	KindNotFound
	KindConflict
	KindUnauthorized
	KindForbidden
	KindThrottled
)

// Error is a refusal with its cause.
type Error struct {
	Kind Kind
	// Field is the path of the input at fault, such as "tools[2].name", if there is one.
	Field   string
	Message string
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Message
	}
	return e.Field + ": " + e.Message
}

// LogValue leaves out a message that may repeat the caller's input.
func (e *Error) LogValue() slog.Value {
	if e.Kind == KindNotFound {
		return slog.StringValue(e.Message)
	}
	return slog.StringValue("refused")
}

// Invalid refuses the value of a field.
func Invalid(field, format string, args ...any) error {
	return &Error{Kind: KindInvalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

// NotFound says that the tenant has no such object, whether or not another tenant does.
func NotFound(what string) error {
	return &Error{Kind: KindNotFound, Message: "no such " + what}
}

// Conflict refuses a change that the present state does not allow.
func Conflict(format string, args ...any) error {
	return &Error{Kind: KindConflict, Message: fmt.Sprintf(format, args...)}
}

// Is reports whether err is an Error of the given kind.
func Is(err error, kind Kind) bool {
	found, ok := errors.AsType[*Error](err)
	return ok && found.Kind == kind
}
