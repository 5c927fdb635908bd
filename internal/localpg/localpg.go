// Package localpg runs a private PostgreSQL for the demo and for tests, from
// installed binaries if there are any and otherwise from a download.
//
// The server listens on a free loopback port, asks for a generated password,
// and stops when this process ends, however it ends.
package localpg

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"

	"github.com/gofrs/flock"
)

// Server is a running PostgreSQL.
type Server struct {
	url  string
	stop func() error
}

// URL connects as the superuser. Its port changes from one start to the next.
func (s *Server) URL() string { return s.url }

// Stop shuts the server down and waits for it. It may be called more than once.
func (s *Server) Stop() error { return s.stop() }

// DefaultDir returns where the current user's data of that name belongs:
// under XDG_DATA_HOME, or else under ~/.local/share.
func DefaultDir(name string) (string, error) {
	if base := os.Getenv("XDG_DATA_HOME"); base != "" {
		return filepath.Join(base, name), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("choose a data directory: %w", err)
	}
	return filepath.Join(home, ".local", "share", name), nil
}

// Start runs the server whose data is kept in dataDir, creating it if need be.
// The caller may keep files of its own there; ours are named postgres*. Only one
// process can use a directory at a time. The context bounds only the start, so
// that the database outlasts a graceful shutdown of its clients.
func Start(ctx context.Context, dataDir string) (*Server, error) {
	return start(ctx, dataDir, false)
}

// StartTemp runs a server for tests. It trades durability for speed, and its
// data is deleted when it stops.
func StartTemp(ctx context.Context) (*Server, error) {
	dir, err := os.MkdirTemp("", "prosa-postgres-")
	if err != nil {
		return nil, fmt.Errorf("start PostgreSQL: %w", err)
	}
	return start(ctx, dir, true)
}

// cluster is a directory that holds one server's files.
type cluster struct {
	dir      string
	temp     bool
	password string
}

func start(ctx context.Context, dir string, temp bool) (_ *Server, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("start PostgreSQL in %s: %w", dir, err)
		}
	}()
	c := &cluster{temp: temp}
	if c.dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	release, err := c.lock()
	if err != nil {
		return nil, err
	}
	if err := c.loadPassword(); err != nil {
		return nil, errors.Join(err, release())
	}
	url, stop, err := c.run(ctx)
	if err != nil {
		return nil, errors.Join(err, release())
	}
	return &Server{url: url, stop: sync.OnceValue(func() error { return errors.Join(stop(), release()) })}, nil
}

func (c *cluster) dataDir() string      { return filepath.Join(c.dir, "postgres") }
func (c *cluster) passwordFile() string { return filepath.Join(c.dir, "postgres.password") }

// lock claims the directory until release is called or this process ends.
func (c *cluster) lock() (release func() error, err error) {
	if c.temp {
		return func() error { return os.RemoveAll(c.dir) }, nil
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(c.dir, "postgres.lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = errors.New("another process is using this directory; stop it or choose another directory")
	}
	return lock.Unlock, err
}

func (c *cluster) loadPassword() error {
	if _, err := os.Stat(c.dataDir()); errors.Is(err, fs.ErrNotExist) {
		c.password = rand.Text()
		return os.WriteFile(c.passwordFile(), []byte(c.password), 0o600)
	}
	password, err := os.ReadFile(c.passwordFile())
	c.password = string(password)
	return err
}

func (c *cluster) settings() map[string]string {
	if !c.temp {
		return nil
	}
	return map[string]string{
		"fsync":            "off",
		"full_page_writes": "off",
		"wal_level":        "minimal",
		"max_wal_senders":  "0",
		"autovacuum":       "off",
		// A test runs on each core, and each may open several pools.
		"max_connections": strconv.Itoa(200 + 30*runtime.NumCPU()),
	}
}
