package bench

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/prosahq/prosa/internal/localpg"
	"github.com/prosahq/prosa/migrations"
)

// stack is a running Prosa, and the world around it.
type stack struct {
	Options
	saved
	dir   string
	began time.Time
	// alive ends with the first thing that goes wrong, which is given to fail.
	alive context.Context
	fail  context.CancelCauseFunc

	db          *pgxpool.Pool
	postmaster  int
	api, worker *exec.Cmd
	operator    string
	meta        poster

	// tenants are by number, and customers by number and phone.
	tenants, customers sync.Map
	serial, events     atomic.Int64
}

// saved is what a later run needs to use a kept database.
type saved struct {
	SecretKey string
	// WorldPort is in the addresses of the tenants' models and servers.
	WorldPort string
	Seeded    []*tenant
}

// withStack runs fn against a Prosa whose data is in dir.
func withStack(ctx context.Context, o Options, dir string, fn func(context.Context, *stack) error) error {
	s := &stack{Options: o, dir: dir, began: time.Now(), operator: rand.Text()}
	s.serial.Store(time.Now().UnixMicro()) // above any of an earlier run
	ctx, s.fail = context.WithCancelCause(ctx)
	s.alive = ctx
	defer s.fail(nil)

	postgres, err := localpg.Start(ctx, dir)
	if err != nil {
		return err
	}
	defer postgres.Stop() //nolint:errcheck // the figures stand
	if s.db, err = pgxpool.New(ctx, postgres.URL()); err != nil {
		return err
	}
	defer s.db.Close()
	if err := s.db.QueryRow(ctx, `SELECT split_part(pg_read_file('postmaster.pid'), E'\n', 1)::int`).Scan(&s.postmaster); err != nil {
		return err
	}
	if err := s.load(ctx); err != nil {
		return err
	}
	if err := s.catchUp(ctx); err != nil {
		return err
	}
	world, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+s.WorldPort)
	if err != nil {
		return err
	}
	defer world.Close()
	go serve(world, s.answer)

	port, err := localpg.FreePort(ctx)
	if err != nil {
		return err
	}
	s.meta = poster{addr: "127.0.0.1:" + port, idle: make(chan *wire, 4096)}
	defer s.meta.hangUp()
	var running sync.WaitGroup
	defer running.Wait()
	defer s.fail(nil)
	if s.api, err = s.launch(ctx, &running, "api", postgres.URL()); err != nil {
		return err
	}
	if s.worker, err = s.launch(ctx, &running, "worker", postgres.URL()); err != nil {
		return err
	}
	if err = s.waitReady(ctx); err == nil {
		err = fn(ctx, s)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (s *stack) load(ctx context.Context) (err error) {
	text, err := os.ReadFile(filepath.Join(s.dir, "bench.json"))
	if !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, json.Unmarshal(text, &s.saved))
	}
	s.SecretKey = base64.StdEncoding.EncodeToString([]byte(rand.Text() + rand.Text())[:32])
	if s.WorldPort, err = localpg.FreePort(ctx); err != nil {
		return err
	}
	return s.save()
}

func (s *stack) save() error {
	text, err := json.Marshal(s.saved)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.dir, "bench.json"), text, 0o600)
}

// catchUp migrates a kept database. Unlike the product it takes migrations out of order, as merged branches bring them.
func (s *stack) catchUp(ctx context.Context) error {
	var kept bool
	if err := s.db.QueryRow(ctx, `SELECT to_regclass('tenants') IS NOT NULL`).Scan(&kept); err != nil || !kept {
		return err
	}
	handle := stdlib.OpenDBFromPool(s.db)
	defer handle.Close()
	schema, err := goose.NewProvider(goose.DialectPostgres, handle, migrations.FS, goose.WithAllowOutofOrder(true))
	if err == nil {
		_, err = schema.Up(ctx)
	}
	return err
}

// launch runs one of the product's processes until ctx ends. It inherits the environment, so that settings can be tried.
func (s *stack) launch(ctx context.Context, running *sync.WaitGroup, name, databaseURL string) (*exec.Cmd, error) {
	log, err := os.Create(filepath.Join(s.dir, name+".log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, filepath.Join(s.Binaries, name))
	cmd.Env = append(os.Environ(), "DATABASE_URL="+databaseURL, "PROSA_ADDR="+s.meta.addr, "PROSA_PUBLIC_URL=http://"+s.meta.addr,
		"PROSA_SECRET_KEY="+s.SecretKey, "PROSA_OPERATOR_TOKEN="+s.operator, "PROSA_GRAPH_URL="+s.worldURL("graph"), "PROSA_EGRESS_ALLOW=127.0.0.1/32",
		"PROSA_STOP_DELAY=0s")
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 5*time.Second
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	running.Go(func() {
		err := cmd.Wait()
		text, _ := os.ReadFile(log.Name())
		s.fail(fmt.Errorf("the %s ended (%v):\n%s", name, err, text[max(len(text)-2000, 0):]))
	})
	return cmd, nil
}

func (s *stack) worldURL(path string) string { return "http://127.0.0.1:" + s.WorldPort + "/" + path }

// waitReady gives up with the last reason, such as a kept database whose migrations have since been rewritten.
func (s *stack) waitReady(ctx context.Context) (err error) {
	for giveUp := time.Now().Add(patience / 2); time.Now().Before(giveUp) && ctx.Err() == nil; sleep(ctx, 50*time.Millisecond) {
		if _, err = s.call(ctx, s.operator, http.MethodGet, "/tenants", nil); err != nil {
			continue
		}
		if err = s.db.QueryRow(ctx, `SELECT NULL FROM workers WHERE seen_at > $1`, s.began).Scan(nil); err == nil {
			return nil
		}
	}
	return fmt.Errorf("wait for the API and the worker, whose logs are in %s: %w", s.dir, err)
}

// drain waits until Prosa has nothing left to do, so that a repeated reply would have been seen.
func (s *stack) drain(ctx context.Context) error {
	for giveUp := time.Now().Add(patience); time.Now().Before(giveUp); sleep(ctx, 50*time.Millisecond) {
		var busy bool
		if err := s.db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM work)`).Scan(&busy); err != nil || !busy {
			return err
		}
	}
	return fmt.Errorf("work was still left after %v", patience)
}

// print gives a run's line, once its work is done and unless something went wrong.
func (s *stack) print(ctx context.Context, name, format string, args ...any) error {
	if err := s.drain(ctx); err != nil {
		return err
	}
	_, err := fmt.Fprintf(s.Out, "%-30s "+format+"\n", append([]any{name}, args...)...)
	return err
}
