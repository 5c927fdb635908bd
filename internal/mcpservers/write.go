package mcpservers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

const (
	sqlInsertServer = `
WITH server AS (
	INSERT INTO mcp_servers (tenant_id, id, name, url, auth, header_names, secrets,
		third_party, enabled, timeout_ms, max_result_bytes, max_concurrent_calls, stdio, pack)
	VALUES ($1, $2, $3, $4, $5::text::jsonb, $6, $7, $8, $9, $10, $11, $12, $13, $14)
)
INSERT INTO mcp_states (tenant_id, server_id) VALUES ($1, $2)`

	sqlUpdateServer = `
UPDATE mcp_servers SET name = $3, url = $4, auth = $5::text::jsonb, header_names = $6, secrets = $7,
	third_party = $8, enabled = $9, timeout_ms = $10, max_result_bytes = $11, max_concurrent_calls = $12
WHERE tenant_id = $1 AND id = $2`

	sqlCountServers = `SELECT count(*) FROM mcp_servers WHERE tenant_id = $1`
)

// values are the arguments that sqlInsertServer and sqlUpdateServer share.
func (s *Store) values(r *record) []any {
	return []any{r.tenant, r.ID, r.Name, r.URL, db.JSON{Value: r.Auth}, r.HeaderNames, s.seal(r.secrets, r.place()),
		r.ThirdParty, r.Enabled, r.TimeoutMS, r.MaxResultBytes, r.MaxConcurrentCalls}
}

// Create adds a server with its tools, and refuses one that cannot be listed.
// One that a person must sign in to has no tools until then.
func (s *Store) Create(ctx context.Context, tenant id.Tenant, in Input) (Server, error) {
	p, err := s.Prepare(ctx, tenant, in)
	if err != nil {
		return Server{}, err
	}
	if err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error { return s.Insert(ctx, tx, p) }); err != nil {
		return Server{}, err
	}
	if p.Auth.Grant == GrantClientCredentials {
		done, err := s.AddAccount(ctx, tenant, p.ID, AccountInput{})
		if done.ListError != "" {
			err = fault.Invalid("url", "%s", done.ListError)
		}
		if err != nil {
			return Server{}, errors.Join(err, s.Delete(context.WithoutCancel(ctx), tenant, p.ID))
		}
	}
	return s.Get(ctx, tenant, p.ID)
}

// Prepared is a new server that has been checked and listed, and is not yet saved.
type Prepared struct {
	record
	listed *listing
}

// Server gives it with its tools.
func (p *Prepared) Server() Server {
	return Server{Summary: p.Summary, Tools: cmp.Or(p.listed, &listing{}).tools}
}

// Prepare is the part of Create that uses the network. It saves nothing.
func (s *Store) Prepare(ctx context.Context, tenant id.Tenant, in Input) (*Prepared, error) {
	r, err := newRecord(tenant, in)
	if err != nil {
		return nil, err
	}
	var listed *listing
	if r.Auth.Type == AuthOAuth {
		err = s.checkURL(ctx, r.secrets.URL)
	} else {
		listed, err = s.list(ctx, &r, nil)
	}
	if err != nil {
		return nil, r.cannotList(err)
	}
	return &Prepared{r, listed}, nil
}

// Insert saves a prepared server in the caller's transaction.
func (s *Store) Insert(ctx context.Context, tx pgx.Tx, p *Prepared) error {
	_, err := tx.Exec(ctx, sqlInsertServer, append(s.values(&p.record), p.Stdio, p.Pack)...)
	if db.Violates(err, "mcp_servers_stdio") {
		return fault.Conflict("the stdio server %q is already registered", p.Stdio)
	}
	if err != nil {
		return fmt.Errorf("insert MCP server: %w", err)
	}
	// The new revision has locked the tenant, so this count misses nobody.
	var count int
	if err := tx.QueryRow(ctx, sqlCountServers, p.tenant).Scan(&count); err != nil {
		return fmt.Errorf("count MCP servers: %w", err)
	}
	if count > maxServers {
		return fault.Conflict("a tenant can have at most %d MCP servers", maxServers)
	}
	if p.listed == nil {
		return nil
	}
	return storeTools(ctx, tx, &p.record, p.listed)
}

func (s *Store) checkURL(ctx context.Context, address string) error {
	if err := s.guard.CheckURL(ctx, strings.TrimSpace(address)); err != nil {
		return fault.Invalid("url", "%v", err)
	}
	return nil
}

// Update changes a server's settings without contacting it, so that one that is
// down can still be mended or disabled. Its tools stay as they were synced.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, server id.Server, patch Patch) (Server, error) {
	if patch.URL != nil {
		if err := s.checkURL(ctx, *patch.URL); err != nil {
			return Server{}, err
		}
	}
	err := s.change(ctx, tenant, server, func(tx pgx.Tx, _ Server, r *record) error {
		before := *r
		if err := r.apply(patch); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, sqlUpdateServer, s.values(r)...); err != nil {
			return fmt.Errorf("update MCP server: %w", err)
		}
		return dropOutdatedGrants(ctx, tx, &before, r, patch)
	})
	if err != nil {
		return Server{}, err
	}
	return s.Get(ctx, tenant, server)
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
