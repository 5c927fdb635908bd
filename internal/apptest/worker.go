package apptest

import "github.com/prosahq/prosa/internal/app"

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
