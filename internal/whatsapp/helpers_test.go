package whatsapp_test

import (
	"errors"
	"flag"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/whatsapp"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

func TestMain(m *testing.M) {
	// Properties are repeatable unless the command line gives another seed.
	if err := errors.Join(flag.Set("rapid.seed", "7"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var (
	shop    = whatsapptest.Number{ID: "1101", WABAID: "2201", Token: "secret-token", AppSecret: "app-secret", DisplayNumber: "+55 41 3000-1000", VerifiedName: "Floricultura Ipê"}
	number  = whatsapp.Number{ID: shop.ID, WABAID: shop.WABAID, Token: shop.Token}
	joana   = whatsapp.Customer{Phone: "554188887777", UserID: "BR.77", Name: "Joana"}
	chat    = whatsapptest.Chat{Number: shop, Customer: whatsapptest.Customer(joana)}
	hello   = whatsapp.Outgoing{To: joana, Element: elements.Text("Olá"), CallbackData: "out-1"}
	pixCode = withChecksum("00020126360014br.gov.bcb.pix0114a_b_c@ipe.test520400005303986540530.005802BR5910FLORES IPE6008CURITIBA62070503***6304")
)

func withChecksum(payload string) string { return payload + elements.Checksum(payload) }

// connect starts a stand-in, and fails the test if it sees a request that Meta would refuse.
func connect(t *testing.T) (*whatsapp.Client, *whatsapptest.Server) {
	t.Helper()
	meta := whatsapptest.New(shop)
	server := httptest.NewServer(meta)
	t.Cleanup(func() {
		meta.Close()
		server.Close()
		equal(t, meta.Faults(), nil)
	})
	return whatsapp.NewClient(server.Client(), server.URL+"/"), meta
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %#v\nwant %#v", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failure(t *testing.T, err error, action whatsapp.Action, words string) whatsapp.Error {
	t.Helper()
	e, ok := errors.AsType[*whatsapp.Error](err)
	if !ok || e.Action != action || !strings.Contains(e.Error(), words) || strings.Contains(e.Error(), shop.Token) {
		t.Fatalf("got %#v, want %s saying %q", err, action, words)
	}
	return *e
}

func element(t *testing.T, source string) elements.Element {
	t.Helper()
	e, problems := elements.Parse([]byte(source), "send", elements.PixSettings{})
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return e
}
