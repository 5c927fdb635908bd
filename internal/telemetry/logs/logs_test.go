package logs_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/safe"
	"github.com/prosahq/prosa/internal/telemetry/logs"
	"github.com/prosahq/prosa/internal/whatsapp"
)

func logged(err any) string {
	var out bytes.Buffer
	logs.New(&out, slog.LevelDebug).Debug("failed", "error", err)
	return gjson.Get(out.String(), "error").Str
}

func TestErrorsKeepTheirCauseAndLoseTheirData(t *testing.T) {
	t.Parallel()
	const private = "PRIVATE"
	_, notNumber := strconv.Atoi(private)
	refused := &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}
	for _, c := range []struct {
		err  any
		want string
	}{
		{fmt.Errorf("think: %w", &models.Error{Kind: models.Auth, Status: 401, Message: private}), "think: model provider: auth (HTTP 401)"},
		{&mcpclient.Error{Step: mcpclient.StepCall, Code: -32602, Message: private}, "MCP server: failed at call (HTTP 0, code -32602)"},
		{errors.Join(context.DeadlineExceeded, &whatsapp.Error{Code: 100, Action: whatsapp.Permanent, Message: private}), "deadline exceeded\nWhatsApp: permanent (HTTP 0, code 100)"},
		{&pgconn.PgError{Code: "22P02", Message: "invalid input: " + private, Routine: "string_to_uuid"}, "SQLSTATE 22P02 in string_to_uuid"},
		{&pgconn.PgError{Code: "42601", Message: "syntax error in tsquery: " + private}, "SQLSTATE 42601"},
		{&pgconn.PgError{Code: "23505", Message: `violates "one_each"`, Detail: private}, `violates "one_each"`},
		{&url.Error{Op: "Post", URL: "https://ana:" + private + "@chat.example/" + private + "?key=" + private, Err: refused}, "Post https://chat.example…: dial tcp: connection refused"},
		{fmt.Errorf("unable to encode %#v into text: %w", []byte(private), context.Canceled), "unable to encode []byte… into text: context canceled"},
		{fmt.Errorf(`read name="%s"`, `@" `+private), "read name=…"},
		{fmt.Errorf("read %q: %w", "context canceled "+private, context.Canceled), "context canceled"},
		{fmt.Errorf(`cut short: "%s`, private), "cut short: …"},
		{fmt.Errorf("no contact 5531980000001 or %s@shop.example", private), "no contact … or …"},
		{&textproto.Error{Code: 550, Msg: "spam: https://prosa.example/reset/" + private}, "550"},
		{notNumber, "strconv.NumError: invalid syntax"},
		{json.Unmarshal([]byte(private), new(int)), "json.SyntaxError"},
		{fault.Invalid("name", "%s is taken", private), "refused"},
		{safe.Call(func() error { panic(private) }), "logs_test.go"},
		{safe.Call(func() error { return []error{}[len(t.Name())] }), "index out of range"},
		{`River's text: "` + private + `"`, "River's text: …"},
	} {
		if got := logged(c.err); !strings.Contains(got, c.want) || strings.Contains(got, private) {
			t.Errorf("got %q, want %q in it and nothing private", got, c.want)
		}
	}
}

func TestQuotedTextNeverShows(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		piece := rapid.SampledFrom([]string{`"`, "{", "}", "\n", " ", "@", "://", `\`, "x", "$1", "context canceled", "PRIVATE"})
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "text"), "")
		for _, format := range []string{`read "%s": %w`, `read %q: %w`, `read %#v: %w`, `read name=%q: %w`} {
			if got := logged(fmt.Errorf(format, text, context.Canceled)); strings.Contains(got, "PRIVATE") {
				t.Fatalf("logged %q", got)
			}
		}
	})
}

func TestAnOutageWritesFewLines(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		log := logs.New(&out, slog.LevelInfo)
		for i := range 5000 {
			log.With("n", i).Error("the database is away")
			log.Debug("unwanted")
		}
		log.Warn("something else")
		for i := range 5000 {
			log.Warn(fmt.Sprint("a library's line ", i))
		}
		time.Sleep(11 * time.Second)
		synctest.Wait()
		log.Error("the database is away")
		for path, want := range map[string]int64{
			`..#(msg=="the database is away")#|#`:     11,
			`..#(like=="the database is away").count`: 4990,
			`..#(msg=="something else")#|#`:           1,
			`..#`:                                     122,
		} {
			if got := gjson.Get(out.String(), path).Int(); got != want {
				t.Errorf("%s is %d, want %d", path, got, want)
			}
		}
	})
}
