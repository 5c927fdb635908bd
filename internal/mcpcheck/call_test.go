package mcpcheck_test

import (
	"context"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/mcpcheck"
	"github.com/prosahq/prosa/internal/mcpclient"
)

const withKeys = `{"total":55,"atalia":{"send":{"type":"text","text":"Reservado"},"tags":["vip"]}}`

var book = &mcpclient.Tool{Name: "book", InputSchema: []byte(`{"type":"object","properties":{"day":{"type":"integer"}}}`)}

// stub is a tool that always gives the same answer.
type stub struct {
	result mcpclient.Result
	err    error
	calls  []mcpclient.Call
}

func returning(kind, text string) *stub {
	return &stub{result: mcpclient.Result{Text: []string{text}, Types: []string{kind}}}
}

func (s *stub) preview(t *testing.T, arguments string, options mcpcheck.Options) mcpcheck.Preview {
	return mcpcheck.Call(t.Context(), func(_ context.Context, call mcpclient.Call) (mcpclient.Result, error) {
		s.calls = append(s.calls, call)
		return s.result, s.err
	}, book, []byte(arguments), options)
}

func (s *stub) context(call int) gjson.Result {
	return gjson.ParseBytes(s.calls[call].Meta["prosa/context"])
}

func TestACallIsPreviewedAsASimulation(t *testing.T) {
	t.Parallel()
	tool := returning("text", withKeys)
	got := tool.preview(t, `{"day":3}`, mcpcheck.Options{ContactPhone: "5531900000001"})
	if !got.OK || got.Result.Text[0] != withKeys || !strings.HasPrefix(got.ForModel, `{"total":55}`) ||
		got.Effects.Send[0].Text != "Reservado" || got.Effects.AddTags[0] != "vip" {
		t.Errorf("got %+v", got)
	}
	if len(tool.calls) != 1 || string(tool.calls[0].Arguments) != `{"day":3}` {
		t.Fatalf("got calls %+v", tool.calls)
	}
	about := tool.context(0)
	if about.Get("mode").Str != "simulation" || about.Get("contact.phone").Str != "5531900000001" {
		t.Errorf("got context %s", about)
	}
	tool.preview(t, "", mcpcheck.Options{})
	for _, field := range []string{"tenant_id", "conversation_id", "agent_id", "contact.id", "idempotency_key"} {
		if about.Get(field).Str == tool.context(1).Get(field).Str {
			t.Errorf("two calls share a %s: %s", field, about)
		}
	}
}

func TestBadArgumentsNeverReachTheTool(t *testing.T) {
	t.Parallel()
	for arguments, want := range map[string]string{`{"day":"Monday"}`: "day", `{day:3}`: "not valid JSON", `[3]`: "object"} {
		tool := returning("text", "")
		got := tool.preview(t, arguments, mcpcheck.Options{})
		if got.OK || got.Sent || got.Step != mcpcheck.StepArguments || !strings.Contains(got.Error, want) || len(tool.calls) != 0 {
			t.Errorf("%s: got %+v", arguments, got)
		}
	}
}

func TestAnInvalidElementIsAFault(t *testing.T) {
	t.Parallel()
	got := returning("text", `{"atalia":{"send":{"type":"buttons","text":"Quando?","buttons":[{"id":"a","title":"Amanhã de manhã, bem cedo"}]}}}`).
		preview(t, "", mcpcheck.Options{})
	if got.OK || len(got.Effects.Send) != 0 || len(got.Problems) != 1 || got.Problems[0].Path != "send.buttons[0].title" {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyATechnicalFailureIsAFault(t *testing.T) {
	t.Parallel()
	tool := returning("text", `{"success":false,"message":"Fully booked"}`)
	if got := tool.preview(t, "", mcpcheck.Options{}); !got.OK || !got.Failed {
		t.Errorf("success false: got %+v", got)
	}
	tool.result.IsError = true
	if got := tool.preview(t, "", mcpcheck.Options{}); got.OK || !got.Failed {
		t.Errorf("isError: got %+v", got)
	}
}

func TestKeysCountOnlyWhereATurnWouldReadThem(t *testing.T) {
	t.Parallel()
	tool := returning("text", withKeys)
	got := tool.preview(t, "", mcpcheck.Options{ThirdParty: true, ContactPhone: "5531900000001"})
	if !got.Effects.IsZero() || got.Ignored == "" || tool.context(0).Get("contact").Exists() {
		t.Errorf("a third party: got %+v after %s", got, tool.context(0))
	}
	if got := returning("resource", withKeys).preview(t, "", mcpcheck.Options{}); !got.Effects.IsZero() {
		t.Errorf("an embedded file: got %+v", got)
	}
}

func TestALostAnswerIsReportedAndNotRepeated(t *testing.T) {
	t.Parallel()
	tool := &stub{err: &mcpclient.Error{Step: mcpclient.StepCall, Status: 502, Message: "HTTP 502", Sent: true}}
	got := tool.preview(t, "", mcpcheck.Options{})
	if got.OK || !got.Sent || got.Step != mcpclient.StepCall || got.Hint == "" || got.Result != nil || len(tool.calls) != 1 {
		t.Errorf("got %+v after %d calls", got, len(tool.calls))
	}
}
