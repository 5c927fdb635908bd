package mcpservers

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
)

// Store keeps every tenant's servers. A process needs only one, which holds its MCP sessions.
type Store struct {
	db      *db.DB
	box     *secrets.Box
	guard   *egress.Guard
	clients *clients
}

// NewStore returns a Store that reaches servers only through guard.
func NewStore(database *db.DB, box *secrets.Box, guard *egress.Guard) *Store {
	return &Store{db: database, box: box, guard: guard, clients: newClients()}
}

const (
	summaryColumns = `id, name, url, auth_type, auth_header, header_names, third_party, enabled,
	timeout_ms, max_result_bytes, tool_count, synced_at, created_at`
	serverColumns = summaryColumns + `, secrets, tools`

	sqlSelectServer = `SELECT ` + serverColumns + ` FROM mcp_servers WHERE tenant_id = $1 AND id = $2`
	sqlLockServer   = sqlSelectServer + ` FOR NO KEY UPDATE`
)

func (s *Summary) columns() []any {
	return []any{&s.ID, &s.Name, &s.URL, &s.Auth.Type, &s.Auth.Header, &s.HeaderNames, &s.ThirdParty, &s.Enabled,
		&s.TimeoutMS, &s.MaxResultBytes, &s.ToolCount, &s.SyncedAt, &s.CreatedAt}
}

// selectServer runs a statement that returns serverColumns.
func selectServer(ctx context.Context, tx pgx.Tx, sql string, args ...any) (server Server, sealed []byte, _ error) {
	err := tx.QueryRow(ctx, sql, args...).Scan(append(server.columns(), &sealed, db.JSON{Value: &server.Tools})...)
	if errors.Is(err, pgx.ErrNoRows) {
		return Server{}, nil, fault.NotFound("MCP server")
	}
	if err != nil {
		return Server{}, nil, fmt.Errorf("query MCP server: %w", err)
	}
	return server, sealed, nil
}

func (s *Store) read(ctx context.Context, tenant id.Tenant, server id.Server) (found Server, sealed []byte, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		found, sealed, err = selectServer(ctx, tx, sqlSelectServer, tenant, server)
		return err
	})
	return found, sealed, err
}

// Get returns a server and its tools.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, server id.Server) (Server, error) {
	found, _, err := s.read(ctx, tenant, server)
	return found, err
}

const sqlListServers = `
SELECT ` + summaryColumns + ` FROM mcp_servers
WHERE tenant_id = $1 AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3`

// List returns the tenant's servers, oldest first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, page db.Page) (db.List[Summary], error) {
	var after id.Server
	if err := page.After(&after); err != nil {
		return db.List[Summary]{}, err
	}
	var servers []Summary
	err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) (err error) {
		rows, _ := tx.Query(ctx, sqlListServers, tenant, after, page.Fetch())
		servers, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (server Summary, err error) {
			err = row.Scan(server.columns()...)
			return server, err
		})
		return err
	})
	if err != nil {
		return db.List[Summary]{}, fmt.Errorf("list MCP servers: %w", err)
	}
	return db.NewList(servers, page, func(server Summary) id.Server { return server.ID }), nil
}

const (
	sqlInsertServer = `
INSERT INTO mcp_servers (tenant_id, id, name, url, auth_type, auth_header, header_names, secrets,
	third_party, enabled, timeout_ms, max_result_bytes)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`

	sqlUpdateServer = `
UPDATE mcp_servers SET name = $3, url = $4, auth_type = $5, auth_header = $6, header_names = $7, secrets = $8,
	third_party = $9, enabled = $10, timeout_ms = $11, max_result_bytes = $12
WHERE tenant_id = $1 AND id = $2 RETURNING ` + serverColumns

	sqlCountServers = `SELECT count(*) FROM mcp_servers WHERE tenant_id = $1`
)

// values are the arguments of sqlInsertServer and sqlUpdateServer.
func (s *Store) values(tenant id.Tenant, r *record) []any {
	plain, _ := json.Marshal(r.secrets, lenient) // only strings
	return []any{tenant, r.ID, r.Name, r.URL, r.Auth.Type, r.Auth.Header, r.HeaderNames, s.box.Seal(plain, sealedAt(tenant, r.ID)),
		r.ThirdParty, r.Enabled, r.TimeoutMS, r.MaxResultBytes}
}

func (s *Store) open(tenant id.Tenant, server Summary, sealed []byte) (record, error) {
	r := record{Summary: server}
	plain, err := s.box.Open(sealed, sealedAt(tenant, server.ID))
	if err == nil {
		err = json.Unmarshal(plain, &r.secrets)
	}
	if err != nil {
		return record{}, fmt.Errorf("MCP server %s: %w", server.ID, err)
	}
	return r, nil
}

func sealedAt(tenant id.Tenant, server id.Server) string {
	return "mcp_servers/" + tenant.String() + "/" + server.String()
}

// Create adds a server with its tools. One that cannot be listed is refused.
func (s *Store) Create(ctx context.Context, tenant id.Tenant, in Input) (created Server, err error) {
	r, err := newRecord(in)
	if err != nil {
		return Server{}, err
	}
	tools, err := s.mustList(ctx, &r)
	if err != nil {
		return Server{}, err
	}
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, sqlInsertServer, s.values(tenant, &r)...); err != nil {
			return fmt.Errorf("insert MCP server: %w", err)
		}
		// The new revision has locked the tenant, so this count misses nobody.
		var count int
		if err := tx.QueryRow(ctx, sqlCountServers, tenant).Scan(&count); err != nil {
			return fmt.Errorf("count MCP servers: %w", err)
		}
		if count > maxServers {
			return fault.Conflict("a tenant can have at most %d MCP servers", maxServers)
		}
		created, err = storeTools(ctx, tx, tenant, r.ID, tools)
		return err
	})
	return created, err
}

// Update changes a server's settings without contacting it, so that one that is
// down can still be mended or disabled. Its tools stay as they were synced.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, server id.Server, patch Patch) (updated Server, err error) {
	if patch.URL != nil {
		if err := s.guard.CheckURL(ctx, strings.TrimSpace(*patch.URL)); err != nil {
			return Server{}, fault.Invalid("url", "%v", err)
		}
	}
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		found, sealed, err := selectServer(ctx, tx, sqlLockServer, tenant, server)
		if err != nil {
			return err
		}
		r, err := s.open(tenant, found.Summary, sealed)
		if err != nil {
			return err
		}
		if err := r.apply(patch); err != nil {
			return err
		}
		updated, _, err = selectServer(ctx, tx, sqlUpdateServer, s.values(tenant, &r)...)
		return err
	})
	return updated, err
}

const sqlDeleteServer = `DELETE FROM mcp_servers WHERE tenant_id = $1 AND id = $2`

// Delete removes a server, unless an agent uses it.
func (s *Store) Delete(ctx context.Context, tenant id.Tenant, server id.Server) error {
	err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		deleted, err := tx.Exec(ctx, sqlDeleteServer, tenant, server)
		if err != nil {
			return fmt.Errorf("delete MCP server: %w", err)
		}
		if deleted.RowsAffected() == 0 {
			return fault.NotFound("MCP server")
		}
		agents, err := agentsUsing(ctx, tx, tenant, server)
		if len(agents) == 0 {
			return err
		}
		names := make([]string, len(agents))
		for i, agent := range agents {
			names[i] = strconv.Quote(agent.Name)
		}
		return fault.Conflict("agents use this server; remove its tools from them first: %s", strings.Join(names, ", "))
	})
	if err == nil {
		s.clients.forget(server)
	}
	return err
}
