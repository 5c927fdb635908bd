package mcpservers

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/mcpclient"
)

const (
	// writeTime bounds a write that goes on after its caller has left.
	writeTime = 5 * time.Second
	// healthPause keeps a server that fails every other call from causing a write for each.
	healthPause = 500 * time.Millisecond
)

// State sums up how a server or an account is doing.
type State string

// The states.
const (
	Healthy     State = "healthy"
	Failing     State = "failing"
	NeedsSignIn State = "needs_sign_in"
	SignedIn    State = "signed_in"
)

// Health is how a server did when it was last called or listed.
type Health struct {
	State       State     `json:"state" enum:"healthy,failing,needs_sign_in" doc:"A tool's own error leaves a server healthy. needs_sign_in means that no account is signed in."`
	LastError   string    `json:"last_error,omitzero" doc:"Kept after the server has recovered."`
	LastErrorAt time.Time `json:"last_error_at,omitzero" doc:"When that error began."`
}

const (
	// The early check notices a recovery that no process has reason to report.
	sqlServerFails = `
UPDATE mcp_states
SET failing = true, failing_since = CASE WHEN failing THEN coalesce(failing_since, now()) ELSE now() END, failed_at = now(),
    last_error = $3, last_error_at = CASE WHEN failing AND last_error = $3 THEN last_error_at ELSE now() END,
    check_at = least(check_at, now() + interval '10 minutes')
WHERE tenant_id = $1 AND server_id = $2`

	sqlServerRecovers = `UPDATE mcp_states SET failing = false WHERE tenant_id = $1 AND server_id = $2 AND failing`
)

// storeHealth notes a failure, or with nil a recovery.
func (s *Store) storeHealth(ctx context.Context, r *record, failure *mcpclient.Error) {
	var err error
	if failure == nil {
		_, err = s.exec(ctx, r.tenant, sqlServerRecovers, r.ID)
	} else {
		slog.WarnContext(ctx, "an MCP server failed", "tenant", r.tenant, "server", r.ID, "error", failure)
		_, err = s.exec(ctx, r.tenant, sqlServerFails, r.ID, db.Text(failure.Error()))
	}
	if err != nil {
		slog.WarnContext(ctx, "cannot store an MCP server's health", "server", r.ID, "error", err)
	}
}

// healthWriter stores changes of health without holding up the call that saw them.
type healthWriter struct {
	store  *Store
	record *record

	mu sync.Mutex
	// unsaved is the newest failure, or a recovery, or the one and then the other.
	unsaved []*mcpclient.Error
	writing bool
}

func (w *healthWriter) report(failure *mcpclient.Error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if failure != nil {
		w.unsaved = nil
	}
	w.unsaved = append(w.unsaved, failure)
	if !w.writing {
		w.writing = true
		w.store.background.Go(w.write)
	}
}

func (w *healthWriter) write() {
	for changes := w.next(); len(changes) > 0; changes = w.next() {
		ctx, cancel := context.WithTimeout(context.Background(), writeTime)
		for _, failure := range changes {
			w.store.storeHealth(ctx, w.record, failure)
		}
		cancel()
		time.Sleep(healthPause)
	}
}

func (w *healthWriter) next() (changes []*mcpclient.Error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	changes, w.unsaved, w.writing = w.unsaved, nil, len(w.unsaved) > 0
	return changes
}
