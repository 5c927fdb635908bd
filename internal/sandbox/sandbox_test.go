package sandbox

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/dbtest"
)

func start(t *testing.T, options Options) *Sandbox {
	t.Helper()
	s, err := Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func TestStartsWithItsPortTakenAndItsSecretsLost(t *testing.T) {
	t.Parallel()
	taken := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(taken.Close)
	database := dbtest.URL(t)
	for range 2 {
		s := start(t, Options{Dir: t.TempDir(), DatabaseURL: database, Port: taken.Listener.Addr().(*net.TCPAddr).Port})
		answer, err := s.Say(t.Context(), "Quero pagar")
		if err != nil || len(answer.Turns) != 1 || strings.Join(answer.Conversation.Tags, ",") != "pix-enviado" {
			t.Fatalf("got %+v, %v", answer, err)
		}
		if err := s.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRefusesTheDatabaseOfARealTenant(t *testing.T) {
	t.Parallel()
	database := dbtest.URL(t)
	s := start(t, Options{Dir: t.TempDir(), DatabaseURL: database})
	if err := s.api.call(t.Context(), http.MethodPatch, "/tenant", object{"name": "Padaria"}, nil); err != nil {
		t.Fatal(err)
	}
	if _, err := Start(t.Context(), Options{Dir: t.TempDir(), DatabaseURL: database}); err == nil || !strings.Contains(err.Error(), "another Prosa") {
		t.Errorf("got %v, want an error that says the database is in use", err)
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := Start(t.Context(), Options{Dir: t.TempDir(), DatabaseURL: database}); err == nil || !strings.Contains(err.Error(), "Padaria") {
		t.Errorf("got %v, want an error that names the tenant", err)
	}
}
