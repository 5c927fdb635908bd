package app_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/elements"
)

func TestMain(m *testing.M) { apptest.Main(m) }

type object = apptest.JSON

var (
	says    = apptest.Says
	calls   = apptest.Calls
	returns = apptest.Returns
)

// pix is an element that charges R$ 55,00.
var pix, pixCode = func() (element, code string) {
	code = "000201" + "26380014br.gov.bcb.pix0116pix@loja.example" + "52040000" + "5303986" + "540555.00" + "5802BR" +
		"5906AURORA" + "6005BETIM" + "62070503***" + "6304"
	code += elements.Checksum(code)
	return fmt.Sprintf(`{"type":"pix","text":"Your order","code":%q,"amount":55,"reference":"ped-42"}`, code), code
}()

// sending is a result that sends a text. more is other members of atalia, each after a comma.
func sending(text, more string) apptest.Result {
	return returns(fmt.Sprintf(`{"atalia":{"send":{"type":"text","text":%q}%s}}`, text, more))
}

// wantJSON compares what a gjson path gives with want, whatever the order of keys.
func wantJSON(t *testing.T, in gjson.Result, path, want string) {
	t.Helper()
	var gotValue, wantValue any
	if err := json.Unmarshal([]byte(want), &wantValue); err != nil {
		t.Fatal(err)
	}
	got := in.Get(path).Raw
	if _ = json.Unmarshal([]byte(got), &gotValue); !reflect.DeepEqual(gotValue, wantValue) {
		t.Errorf("%s is %s, want %s, in %.3000s", path, got, want, in.Raw)
	}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %.2000q", part, text)
		}
	}
}

func wantNotIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("found %q in %.2000q", part, text)
		}
	}
}

// waitState waits until exactly n messages are in a state.
func waitState(t *testing.T, app *apptest.App, n int, state string) {
	t.Helper()
	app.Until("a message is "+state, func() bool { return app.Count("messages WHERE state = $1", state) == n })
}
