package apptest

import (
	"io"
	"os"
	"os/exec"
	"sync"

	"github.com/prosahq/prosa/internal/app"
)

// childVariable turns the test binary into a worker.
const childVariable = "PROSA_APPTEST_WORKER"

// Worker is a worker inside the test's process.
type Worker struct{ stop func() }

// StartWorker starts another worker, which shares only the database with the rest.
func (a *App) StartWorker() *Worker {
	a.t.Helper()
	return a.work(a.open())
}

func (a *App) work(opened *app.App) *Worker { return &Worker{stop: a.background(opened.Work)} }

// Stop stops the worker as SIGTERM would, and returns when it has gone.
func (w *Worker) Stop() { w.stop() }

// Process is a worker in a child process.
type Process struct {
	app     *App
	process *os.Process
	wait    func() error
}

// StartProcess starts a worker that a test can kill.
func (a *App) StartProcess() *Process {
	a.t.Helper()
	self, err := os.Executable()
	must(a.t, err)
	child := exec.Command(self)
	child.Env, child.Stderr = []string{childVariable + "=1"}, a.t.Output()
	for name, value := range a.environment {
		child.Env = append(child.Env, name+"="+value)
	}
	_, err = child.StdinPipe()
	must(a.t, err)
	must(a.t, child.Start())
	p := &Process{app: a, process: child.Process, wait: sync.OnceValue(child.Wait)}
	a.t.Cleanup(p.Kill)
	return p
}

// Kill ends the process with no chance to clean up.
func (p *Process) Kill() {
	_ = p.process.Kill() // it may have ended already
	_ = p.wait()
}

func runChild() {
	go func() { // the input ends if the test binary dies first
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	app.Main(app.Roles{Worker: true})
}
