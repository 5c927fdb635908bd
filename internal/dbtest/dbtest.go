// Package dbtest gives each test a database of its own on a real PostgreSQL.
//
// It needs no set-up: the first use starts a private server, which ends with the
// test binary. To use another, set PROSA_TEST_DATABASE_URL to a superuser's
// postgres:// URL. Databases are dropped when their tests end.
package dbtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/db"
)

// URL returns a new, migrated database. Its user owns it, has CREATEROLE and
// is no superuser, as on managed PostgreSQL.
func URL(t testing.TB) string {
	t.Helper()
	s, template := must(t, sharedServer), must(t, sharedTemplate)
	return s.newDatabase(t, s.owner, template)
}

// EmptyURL is like [URL], but the database is not migrated.
func EmptyURL(t testing.TB) string {
	t.Helper()
	s := must(t, sharedServer)
	return s.newDatabase(t, s.owner, "template0")
}

// SuperuserURL is like [URL], but a superuser migrated the database and connects to it.
func SuperuserURL(t testing.TB) string {
	t.Helper()
	s := must(t, sharedServer)
	databaseURL := s.newDatabase(t, s.url.User, "template0")
	if err := db.Migrate(t.Context(), databaseURL); err != nil {
		t.Fatalf("dbtest: %v", err)
	}
	return databaseURL
}

func (s *server) newDatabase(t testing.TB, user *url.Userinfo, template string) string {
	t.Helper()
	name := "prosa_test_" + strings.ToLower(rand.Text())
	if err := s.create(t.Context(), name, template); err != nil {
		t.Fatalf("dbtest: create database: %v", err)
	}
	t.Cleanup(func() {
		if err := s.drop(context.Background(), name); err != nil {
			t.Errorf("dbtest: drop database: %v", err)
		}
	})
	return s.urlOf(user, name)
}

func must[T any](t testing.TB, get func() (T, error)) T {
	t.Helper()
	value, err := get()
	if err != nil {
		t.Fatalf("dbtest: %v", err)
	}
	return value
}
