package mcpservers

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/prosahq/prosa/internal/mcpclient"
)

const (
	// stdioIdle is how long a stdio server runs after its last call.
	stdioIdle = 10 * time.Minute
	// maxVisits bounds the short-lived processes that list and test stdio servers.
	maxVisits = 4
	// plainPath lets a launcher find its interpreter when the operator sets no PATH.
	plainPath = "/usr/local/bin:/usr/bin:/bin"
)

func (s *Store) declaration(r *record) (declaration, error) {
	for _, server := range s.Stdio.offeredTo(r.tenant) {
		if server.Name == r.Stdio {
			return server, nil
		}
	}
	return declaration{}, &mcpclient.Error{Step: mcpclient.StepAddress, Message: fmt.Sprintf("the operator does not offer this tenant a stdio server named %.200q", r.Stdio)}
}

// command gives the server a new directory of its own, for the caller to remove.
func (d declaration) command(ctx context.Context) (*mcpclient.Command, error) {
	home, err := os.MkdirTemp("", "prosa-stdio-")
	if err != nil {
		return nil, &mcpclient.Error{Step: mcpclient.StepConnect, Message: ours(ctx, "make a stdio server's directory", err).Error()}
	}
	env := map[string]string{"PATH": plainPath, "HOME": home, "TMPDIR": home}
	maps.Copy(env, d.Env)
	return &mcpclient.Command{Path: d.Command, Args: d.Args, Env: env, Dir: home}, nil
}

func (s *Store) visitStdio(ctx context.Context, r *record, config mcpclient.Config, fn func(mcpclient.Config) error) error {
	declared, err := s.declaration(r)
	if err != nil {
		return err
	}
	if err := s.processes.visits.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.processes.visits.Release(1)
	if config.Command, err = declared.command(ctx); err != nil {
		return err
	}
	defer os.RemoveAll(config.Command.Dir)
	return fn(config)
}

// process is one tenant's stdio server on this replica, running or not.
type process struct {
	store  *Store
	record *record

	mu      sync.Mutex
	current *run
	retired bool
}

// run is a process from its start to its stop.
type run struct {
	declared declaration
	client   *mcpclient.Client
	stop     func()

	// These are guarded by the process's mutex.
	calls int
	idle  *time.Timer
}

func (p *process) call(ctx context.Context, call mcpclient.Call) (mcpclient.Result, error) {
	current, err := p.enter(ctx)
	if err != nil {
		return mcpclient.Result{}, err
	}
	defer p.leave(current)
	return current.client.CallTool(ctx, call)
}

// enter returns the run for a call, replacing one that the operator has changed or withdrawn.
func (p *process) enter(ctx context.Context) (*run, error) {
	declared, err := p.store.declaration(p.record)
	p.mu.Lock()
	defer p.mu.Unlock()
	if was := p.current; was != nil && (err != nil || !was.declared.runsAs(declared)) {
		p.dismiss()
	}
	if err == nil && p.current == nil {
		p.current, err = p.start(ctx, declared)
	}
	if err != nil {
		return nil, err
	}
	p.current.calls++
	p.current.idle.Stop()
	return p.current, nil
}

func (d declaration) runsAs(other declaration) bool {
	return d.Command == other.Command && slices.Equal(d.Args, other.Args) && maps.Equal(d.Env, other.Env)
}

func (p *process) start(ctx context.Context, declared declaration) (_ *run, err error) {
	config := p.store.clientConfig(p.record)
	if config.Command, err = declared.command(ctx); err != nil {
		return nil, err
	}
	started := &run{declared: declared, client: mcpclient.New(config)}
	started.stop = sync.OnceFunc(func() {
		started.client.Close()
		_ = os.RemoveAll(config.Command.Dir)
		p.store.processes.running.Delete(started)
	})
	started.idle = time.AfterFunc(stdioIdle, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.current == started && started.calls == 0 {
			p.dismiss()
		}
	})
	p.store.processes.running.Store(started, nil)
	return started, nil
}

func (p *process) leave(current *run) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch current.calls--; {
	case current.calls > 0:
	case current != p.current:
		go current.stop()
	case p.retired:
		p.dismiss()
	default:
		current.idle.Reset(stdioIdle)
	}
}

// dismiss stops the current run, once its calls have ended.
func (p *process) dismiss() {
	if p.current != nil && p.current.calls == 0 {
		p.current.idle.Stop()
		go p.current.stop()
	}
	p.current = nil
}

// retire keeps the server from running except during a call.
func (p *process) retire() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.retired = true
	p.dismiss()
}

// processes are the stdio servers of one replica.
type processes struct {
	visits  *semaphore.Weighted
	running sync.Map // of *run
}

func newProcesses() *processes { return &processes{visits: semaphore.NewWeighted(maxVisits)} }

func (p *processes) close() {
	var stopping sync.WaitGroup
	for key := range p.running.Range {
		if started, ok := key.(*run); ok {
			stopping.Go(started.stop)
		}
	}
	stopping.Wait()
}
