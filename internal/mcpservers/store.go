package mcpservers

import (
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
)

// Store keeps every tenant's servers. A process needs only one, which holds its
// MCP sessions and stdio processes. Set its exported fields before using it.
type Store struct {
	// PublicURL is where browsers and authorization servers reach the API.
	PublicURL string
	// Stdio is nil when the operator offers no stdio server.
	Stdio *StdioFile

	db        *db.DB
	box       *secrets.Box
	guard     *egress.Guard
	clients   *clients
	processes *processes
	// background counts the writes that outlive the call that started them.
	background sync.WaitGroup
}

// NewStore returns a Store that reaches servers only through guard.
func NewStore(database *db.DB, box *secrets.Box, guard *egress.Guard) *Store {
	return &Store{db: database, box: box, guard: guard, clients: newClients(), processes: newProcesses()}
}

// Close stops the stdio servers, and waits for rotated tokens to be stored.
func (s *Store) Close() {
	s.processes.close()
	s.background.Wait()
}

const (
	summaryColumns = `id, name, url, stdio, auth, header_names, third_party, enabled,
	timeout_ms, max_result_bytes, max_concurrent_calls, tool_count, synced_at, pack, created_at,
	era, drift IS NOT NULL, checked_at, last_error, last_error_at,
	CASE WHEN auth->>'type' = 'oauth' AND NOT EXISTS (
		SELECT FROM mcp_accounts a WHERE a.tenant_id = $1 AND a.server_id = s.id AND a.problem = ''
	) THEN 'needs_sign_in' WHEN failing THEN 'failing' ELSE 'healthy' END`
	fromServers = ` FROM mcp_servers s JOIN mcp_states t ON t.tenant_id = $1 AND t.server_id = s.id WHERE s.tenant_id = $1`

	sqlSelectServer = `SELECT ` + summaryColumns + `, secrets, tools, drift` + fromServers + ` AND id = $2`
	sqlLockServer   = `SELECT FROM mcp_servers WHERE tenant_id = $1 AND id = $2 FOR NO KEY UPDATE`
)

func (s *Summary) columns() []any {
	return []any{&s.ID, &s.Name, &s.URL, &s.Stdio, db.JSON{Value: &s.Auth}, &s.HeaderNames, &s.ThirdParty, &s.Enabled,
		&s.TimeoutMS, &s.MaxResultBytes, &s.MaxConcurrentCalls, &s.ToolCount, db.Time(&s.SyncedAt), &s.Pack, &s.CreatedAt,
		&s.Era, &s.Drifted, db.Time(&s.CheckedAt), &s.Health.LastError, db.Time(&s.Health.LastErrorAt), &s.Health.State}
}

func selectServer(ctx context.Context, tx pgx.Tx, tenant id.Tenant, server id.Server) (found Server, sealed []byte, _ error) {
	err := tx.QueryRow(ctx, sqlSelectServer, tenant, server).
		Scan(append(found.columns(), &sealed, db.JSON{Value: &found.Tools}, db.JSON{Value: &found.Drift})...)
	if errors.Is(err, pgx.ErrNoRows) {
		return Server{}, nil, fault.NotFound("MCP server")
	}
	if err != nil {
		return Server{}, nil, fmt.Errorf("query MCP server: %w", err)
	}
	if found.Accounts = []Account{}; found.Auth.Type == AuthOAuth {
		found.Accounts, err = selectAccounts(ctx, tx, tenant, server)
	}
	if err == nil && found.Drift != nil {
		err = found.Drift.findAgents(ctx, tx, tenant, server)
	}
	return found, sealed, err
}

// Get returns a server with its tools, accounts and drift.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, server id.Server) (found Server, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		found, _, err = selectServer(ctx, tx, tenant, server)
		return err
	})
	return found, err
}

// read is Get with the server's secrets.
func (s *Store) read(ctx context.Context, tenant id.Tenant, server id.Server) (found Server, r *record, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		found, r, err = s.readIn(ctx, tx, tenant, server)
		return err
	})
	return found, r, err
}

func (s *Store) readIn(ctx context.Context, tx pgx.Tx, tenant id.Tenant, server id.Server) (Server, *record, error) {
	found, sealed, err := selectServer(ctx, tx, tenant, server)
	if err != nil {
		return Server{}, nil, err
	}
	r := &record{Summary: found.Summary, tenant: tenant}
	if err := s.unseal(sealed, r.place(), &r.secrets); err != nil {
		return Server{}, nil, fmt.Errorf("MCP server %s: %w", server, err)
	}
	return found, r, nil
}

// change runs fn while nothing else changes the server or its set of accounts.
func (s *Store) change(ctx context.Context, tenant id.Tenant, server id.Server, fn func(pgx.Tx, Server, *record) error) error {
	return s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, sqlLockServer, tenant, server); err != nil {
			return fmt.Errorf("lock MCP server: %w", err)
		}
		found, r, err := s.readIn(ctx, tx, tenant, server)
		if err != nil {
			return err
		}
		return fn(tx, found, r)
	})
}

// exec runs one statement, whose first parameter is the tenant, and counts its rows.
func (s *Store) exec(ctx context.Context, tenant id.Tenant, sql string, args ...any) (rows int64, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		done, err := tx.Exec(ctx, sql, append([]any{tenant}, args...)...)
		rows = done.RowsAffected()
		return err
	})
	return rows, err
}

func (s *Store) seal(value any, place string) []byte {
	plain, _ := json.Marshal(value, lenient) // only strings, flags and times
	return s.box.Seal(plain, place)
}

func (s *Store) unseal(sealed []byte, place string, into any) error {
	plain, err := s.box.Open(sealed, place)
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, into)
}

// place is what the server's secrets are sealed to.
func (r *record) place() string { return "mcp_servers/" + r.tenant.String() + "/" + r.ID.String() }

const sqlListServers = `
SELECT ` + summaryColumns + fromServers + `
AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3`

// List returns the tenant's servers, oldest first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, page db.Page) (db.List[Summary], error) {
	return db.Listing[Summary, id.Server]{
		SQL: sqlListServers,
		Scan: func(row pgx.CollectableRow) (server Summary, err error) {
			err = row.Scan(server.columns()...)
			return server, err
		},
		Key: func(s Summary) id.Server { return s.ID },
	}.Read(ctx, s.db, tenant, page)
}
