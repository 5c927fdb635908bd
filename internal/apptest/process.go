package apptest

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/prosahq/prosa/internal/app"
)

// childVariable turns the test binary into the Role that it names.
const childVariable = "PROSA_APPTEST_ROLE"

// Role is what a Process does.
type Role string

// The roles.
const (
	RoleAPI    Role = "API"
	RoleWorker Role = "worker"
)

// Process is an API or a worker in a child process.
type Process struct {
	app     *App
	process *os.Process
	// Wait waits for it to end, and gives an error unless it ended cleanly.
	Wait func() error
	// Started reports whether it has finished starting.
	Started func() bool
}

// startWatch looks in a process's log for the line that ends its start.
type startWatch struct{ seen atomic.Bool }

func (w *startWatch) Write(lines []byte) (int, error) {
	if bytes.Contains(lines, []byte("the worker is running")) || bytes.Contains(lines, []byte("the API is listening")) {
		w.seen.Store(true)
	}
	return len(lines), nil
}

// StartProcess starts a worker that a test can kill.
func (a *App) StartProcess() *Process {
	a.t.Helper()
	return a.Spawn(RoleWorker)
}

// Spawn starts a process with the App's environment, and over it settings such as "PROSA_ADDR=…".
func (a *App) Spawn(role Role, settings ...string) *Process {
	a.t.Helper()
	self, err := os.Executable()
	must(a.t, err)
	child := exec.Command(self)
	started := &startWatch{}
	child.Env, child.Stderr = []string{childVariable + "=" + string(role)}, io.MultiWriter(a.t.Output(), started)
	for name, value := range a.environment {
		child.Env = append(child.Env, name+"="+value)
	}
	child.Env = append(child.Env, settings...)
	_, err = child.StdinPipe()
	must(a.t, err)
	must(a.t, child.Start())
	p := &Process{app: a, process: child.Process, Wait: sync.OnceValue(child.Wait), Started: started.seen.Load}
	a.t.Cleanup(p.Kill)
	return p
}

// Kill ends the process with no chance to clean up. Any goroutine may call it.
func (p *Process) Kill() {
	_ = p.process.Kill() // it may have ended already
	_ = p.Wait()
}

// Stop sends SIGTERM, and wants a clean exit.
func (p *Process) Stop() {
	p.app.t.Helper()
	p.Signal(syscall.SIGTERM)
	must(p.app.t, p.Wait())
}

// Signal signals a process that must still be running. Any goroutine may call it.
func (p *Process) Signal(signal os.Signal) {
	if err := p.process.Signal(signal); err != nil {
		p.app.t.Errorf("apptest: %v", err)
	}
}

func runChild() {
	go func() { // the input ends if the test binary dies first
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	role := Role(os.Getenv(childVariable))
	roles := app.Roles{Worker: (*app.App).Work}
	if role == RoleAPI {
		roles = app.Roles{API: (*app.App).Serve}
	}
	app.Main(roles)
}
