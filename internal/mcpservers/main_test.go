package mcpservers_test

import (
	"fmt"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/mcpservers"
)

type object = apptest.JSON

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == stdioArgument {
		serveStdio()
		return
	}
	apptest.Main(m)
}

func loopback() *egress.Guard {
	return egress.New([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")})
}

// replica is the same shop in another process, which shares only the database.
func (s *shop) replica() *shop {
	s.t.Helper()
	other := *s
	var err error
	other.db, err = db.Open(s.t.Context(), s.db.AcrossTenants().Config().ConnString())
	s.must(err)
	s.t.Cleanup(other.db.Close)
	other.store = mcpservers.NewStore(other.db, s.box, loopback())
	s.t.Cleanup(other.store.Close)
	return &other
}

func (s *shop) get() mcpservers.Server {
	s.t.Helper()
	server, err := s.store.Get(s.t.Context(), s.tenant, s.server)
	s.must(err)
	return server
}

func (s *shop) number(query string) (n int) {
	s.t.Helper()
	s.must(s.db.AcrossTenants().QueryRow(s.t.Context(), query).Scan(&n))
	return n
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// want compares values as they print.
func want(t *testing.T, got any, printed string) {
	t.Helper()
	if fmt.Sprint(got) != printed {
		t.Errorf("got %.1000v, want %s", fmt.Sprint(got), printed)
	}
}

// wantIn also checks that got shows no credential: all of these tests' start with "secret-".
func wantIn(t *testing.T, got any, parts ...string) {
	t.Helper()
	text := fmt.Sprint(got)
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %.1500s", part, text)
		}
	}
	if strings.Contains(text, "secret-") {
		t.Errorf("a secret shows in %.1500s", text)
	}
}
