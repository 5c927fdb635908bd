package dbtest

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/localpg"
	"github.com/prosahq/prosa/migrations"
)

const ownerRole = "prosa_test"

// Both last as long as the test binary, so neither takes a test's context.
var (
	sharedServer   = sync.OnceValues(func() (*server, error) { return connect(context.Background()) })
	sharedTemplate = sync.OnceValues(func() (string, error) {
		s, err := sharedServer()
		if err != nil {
			return "", err
		}
		return s.template(context.Background())
	})
)

type server struct {
	url   *url.URL // a superuser's
	owner *url.Userinfo
	admin *pgxpool.Pool
}

func connect(ctx context.Context) (*server, error) {
	rawURL := os.Getenv("PROSA_TEST_DATABASE_URL")
	if rawURL == "" {
		local, err := localpg.StartTemp(ctx)
		if err != nil {
			return nil, err
		}
		rawURL = local.URL()
	}
	u, err := url.Parse(rawURL)
	if err != nil || u.Scheme == "" {
		return nil, errors.New("PROSA_TEST_DATABASE_URL must be a postgres:// URL")
	}
	admin, err := pgxpool.New(ctx, rawURL)
	if err != nil {
		return nil, err
	}

	// Test binaries that share a server must agree on the owner's password.
	secret, _ := u.User.Password()
	password := fmt.Sprintf("%x", sha256.Sum256([]byte(secret)))
	s := &server{url: u, owner: url.UserPassword(ownerRole, password), admin: admin}
	return s, s.exclusively(ctx, func() error {
		_, err := admin.Exec(ctx, fmt.Sprintf(`
			DO $$ BEGIN CREATE ROLE %[1]s; EXCEPTION WHEN duplicate_object THEN NULL; END $$;
			ALTER ROLE %[1]s LOGIN CREATEROLE PASSWORD '%[2]s'`, ownerRole, password))
		return err
	})
}

// exclusively takes turns with the other test binaries on the same server.
func (s *server) exclusively(ctx context.Context, do func() error) error {
	conn, err := pgx.ConnectConfig(ctx, s.admin.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtext('prosa'), hashtext('dbtest'))"); err != nil {
		return err
	}
	return do()
}

// template returns the name of a database with the current schema, and makes
// it unless an earlier run has.
func (s *server) template(ctx context.Context) (string, error) {
	name, err := templateName()
	if err != nil {
		return "", err
	}
	return name, s.exclusively(ctx, func() error {
		var exists bool
		err := s.admin.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", name).Scan(&exists)
		if err != nil || exists {
			return err
		}
		// It gets its name last, so that a failed migration leaves no template.
		const draft = "prosa_template_draft"
		if err := s.drop(ctx, draft); err != nil {
			return err
		}
		if err := s.create(ctx, draft, "template0"); err != nil {
			return err
		}
		if err := db.Migrate(ctx, s.urlOf(s.owner, draft)); err != nil {
			return err
		}
		_, err = s.admin.Exec(ctx, "ALTER DATABASE "+draft+" RENAME TO "+name)
		return err
	})
}

// templateName changes whenever our migrations or River's do.
func templateName() (string, error) {
	hash := sha256.New()
	for _, files := range []fs.FS{migrations.FS, riverpgxv5.New(nil).GetMigrationFS(riverdriver.MigrationLineMain)} {
		err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(files, path)
			hash.Write([]byte(path))
			hash.Write(content)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("prosa_template_%x", hash.Sum(nil)[:8]), nil
}

func (s *server) create(ctx context.Context, name, template string) error {
	_, err := s.admin.Exec(ctx, "CREATE DATABASE "+name+" OWNER "+ownerRole+" TEMPLATE "+template)
	return err
}

func (s *server) drop(ctx context.Context, name string) error {
	_, err := s.admin.Exec(ctx, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)")
	return err
}

func (s *server) urlOf(user *url.Userinfo, database string) string {
	u := *s.url
	u.User, u.Path = user, "/"+database
	return u.String()
}
