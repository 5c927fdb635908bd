package logs

import (
	"fmt"
	"log/slog"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// plainSpoken are the packages whose errors put any data that they repeat in quotes or braces.
var plainSpoken = []string{
	"context", "crypto/tls", "crypto/x509", "errors", "fmt", "internal/poll", "io/fs", "net", "net/http", "net/textproto", "os", "runtime", "syscall",
	"github.com/jackc/pgx/v5", "github.com/jackc/pgx/v5/pgconn", "github.com/minio/minio-go/v7", "github.com/wneessen/go-mail",
	"github.com/prosahq/prosa/internal/egress",
}

// describe words an error with nothing that came from a customer or a tenant's system.
// Anyone who is sent a customer's text may quote it in a refusal, so each error in the
// chain shows only what its type is known to keep clean, and an unknown type only its
// name. An error of ours says what may be shown by being a [slog.LogValuer].
func describe(err error) string {
	var causes []error
	switch err := err.(type) { //nolint:errorlint // each link of the chain is judged alone
	case slog.LogValuer:
		return err.LogValue().String()
	case *pgconn.PgError:
		return describePostgres(err)
	case *url.Error:
		return err.Op + " " + blank(err.URL) + ": " + describe(err.Err)
	case interface{ Unwrap() error }:
		if cause := err.Unwrap(); cause != nil {
			causes = []error{cause}
		}
	case interface{ Unwrap() []error }:
		causes = err.Unwrap()
	}
	kind := reflect.TypeOf(err)
	if kind == nil {
		return "<nil>"
	} else if kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	if slices.Contains(plainSpoken, kind.PkgPath()) {
		if text, ok := reword(err.Error(), causes); ok {
			return text
		}
	}
	parts := []string{kind.String()}
	for _, cause := range causes {
		parts = append(parts, describe(cause))
	}
	return strings.Join(parts, ": ")
}

// reword replaces each cause in an error's text, if it finds each once. A second
// could be within quoted data, which a cut there would expose.
func reword(text string, causes []error) (_ string, ok bool) {
	var out strings.Builder
	for _, cause := range causes {
		before, after, found := strings.Cut(text, cause.Error())
		if !found || strings.Contains(after, cause.Error()) {
			return "", false
		}
		out.WriteString(blank(before) + describe(cause))
		text = after
	}
	return out.String() + blank(text), true
}

// describePostgres keeps the messages that name only the schema or the server's state.
func describePostgres(err *pgconn.PgError) string {
	const syntaxError = "42601" // also of a text search, which it quotes
	for _, class := range []string{"08", "23", "25", "28", "3D", "40", "42", "53", "55", "57"} {
		if strings.HasPrefix(err.Code, class) && err.Code != syntaxError {
			return fmt.Sprintf("PostgreSQL: %s (SQLSTATE %s)", err.Message, err.Code)
		}
	}
	return fmt.Sprintf("PostgreSQL: SQLSTATE %s in %s", err.Code, err.Routine)
}

var (
	// quoted matches all from the first quote or brace to the last, since what is inside may have its own.
	quoted = regexp.MustCompile(`(?s)["{](?:.*["}]|.*)`)
	// address matches a URL, whose host it captures; a mail address; and a phone number.
	address = regexp.MustCompile(`(\w+://)(?:[^\s/]*@)?([^\s/?#]*)\S*|\S+@\S+|\b\d{10,15}\b`)
)

// blank takes quotes first: an address could swallow the one that opens.
func blank(text string) string {
	return address.ReplaceAllString(quoted.ReplaceAllString(text, "…"), "$1$2…")
}
